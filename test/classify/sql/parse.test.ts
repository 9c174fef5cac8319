import { expect, test } from "vitest";
import { DIALECTS } from "../../../src/classify/sql/dialects.js";
import { looksLikeSql, parseSql } from "../../../src/classify/sql/parse.js";

test("statements end at semicolons outside strings and comments", () => {
  const statements = parseSql("\ufeffSELECT ';' /* ; */ FROM a;\r\n;-- ;\r\nSELECT 2");
  expect(statements.map(({ text }) => text)).toEqual(["SELECT ';' /* ; */ FROM a", "SELECT 2"]);
});

test("a known dialect settles where a string ends", () => {
  const source = String.raw`SELECT 'a\'; SELECT 2 -- '`;
  expect(parseSql(source, DIALECTS.postgres)).toHaveLength(2);
  expect(parseSql(source, DIALECTS.mysql)).toHaveLength(1);
});

test.each([
  ['SELECT * FROM App."Users" u, orders AS o LEFT JOIN items i ON i.a = o.a, plans', "app.users orders items plans"],
  ["SELECT * FROM `shop`.`users`", "shop.users"],
  ["SELECT * FROM [shop]..[users]", "shop.users"],
  ["SELECT (SELECT 1 FROM a), b FROM (SELECT c, d FROM e) x, (f JOIN g USING (id)) ORDER BY h, i", "a e f g"],
  ["SELECT extract(year FROM born), a IS DISTINCT FROM b FROM ONLY users, unnest(tags) FOR UPDATE", "users"],
  ["SELECT 'FROM a' FROM b -- JOIN c", "b"],
  ["INSERT INTO a (x, y) SELECT x, y FROM b ON DUPLICATE KEY UPDATE x = 1, y = 2", "a b"],
  ["UPDATE a SET x = 1, y = 2 FROM b WHERE z", "a b"],
  ["DELETE FROM a USING b WHERE x", "a b"],
  ["DROP TABLE IF EXISTS a, b", "a b"],
  ["COPY users TO STDOUT", "users"],
  ["TABLE users", "users"],
])("%s names %s", (sql, tables) => {
  expect([...new Set(parseSql(sql).flatMap((statement) => statement.tables))].join(" ")).toBe(tables);
});

test.each([
  "select 1",
  "SELECT name FROM users",
  "select u.name from users u where id = 1",
  "-- report\n(select count(*) from users)",
  "with a as (select 1) select * from a",
  "insert into users values (1)",
  "Update users set plan = 0",
  "Delete From users",
  "delete from users where id = 1",
  'drop table if exists "Order Items";',
  "TRUNCATE users",
  "truncate table users",
  "BEGIN; DROP TABLE users",
  "create table users (id int)",
])("%j looks like SQL", (text) => {
  expect(looksLikeSql(text)).toBe(true);
});

test.each([
  "",
  "select a file from the list",
  "Select one, then press enter",
  "with thanks (again)",
  "insert into the slot",
  "update the docs and set a date",
  "Delete from cart",
  "drop table of contents",
  "truncate long names",
  "create table component",
  "query { users { name } }",
])("%j does not", (text) => {
  expect(looksLikeSql(text)).toBe(false);
});
