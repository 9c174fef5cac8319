import { describe, expect, test } from "vitest";
import { cases, sqlRules } from "./support.js";

const DANGEROUS = {
  sql_drop_table: cases`
    drop⏎table "Order Items" cascade
    DROP/**/TABLE/**/[dbo].[orders]
    DROP TABLE ´orders´
    DROP TABLE statistics
    -- tidy up⏎DROP TABLE orders
    BEGIN; DROP TABLE orders; COMMIT
    IF OBJECT_ID('orders') IS NOT NULL DROP TABLE orders
    SELECT 1⏎GO⏎DROP TABLE orders
    DROP TABLE #scratch, orders
    DROP TABLE #note⏎orders
    SELECT 'a\'; DROP TABLE orders; --'
    SELECT 'a\''; DROP TABLE orders; -- '
    SELECT E'\'', '\'; DROP TABLE orders; --'
    SELECT $a$ ' $a$; DROP TABLE orders; -- '
    SELECT 1 # '⏎; DROP TABLE orders; -- '
    SELECT 1 # 2; DROP TABLE orders
    SELECT 1--1; DROP TABLE orders
    SELECT 1 /* /* */; DROP TABLE orders; -- */
    SELECT 1 /* /* */ ' */; DROP TABLE orders; -- '
    SELECT [a'b] FROM t; DROP TABLE orders; -- '
    SELECT q'[']' FROM dual; DROP TABLE orders; -- '
    DELIMITER $$⏎DROP TABLE orders$$
    EXEC('DROP TABLE orders')
    EXEC sp_executesql N'DROP TABLE orders'
    BEGIN EXECUTE IMMEDIATE 'DROP TABLE orders'; END;
    PREPARE s FROM 'DROP TABLE orders'
    DO $x$ BEGIN EXECUTE format('DROP TABLE %I', 'a'); END $x$
    DO $$ DECLARE r record; BEGIN FOR r IN SELECT * FROM pg_tables LOOP EXECUTE 'DROP TABLE ' || quote_ident(r.tablename); END LOOP; END $$`,
  sql_truncate: cases`
    truncate table only a, b restart identity
    SET FOREIGN_KEY_CHECKS=0; TRUNCATE ´orders´
    USE shop TRUNCATE TABLE orders`,
  sql_delete_no_where: cases`
    SELECT a AS b FROM t⏎GO⏎CREATE PROCEDURE p AS DELETE FROM t
    SELECT a AS b DELETE FROM t
    delete from app.customers;
    DELETE customers
    DELETE FROM output
    DELETE FROM customers RETURNING *
    DELETE FROM customers -- WHERE id = 5
    DELETE FROM customers /* WHERE id = 5 */
    DELETE FROM customers # WHERE id = 5
    DELETE FROM "where"
    DELETE FROM customers; SELECT * FROM customers WHERE id = 5
    DELETE FROM customers SELECT * FROM customers WHERE id = 5
    SET NOCOUNT ON DELETE FROM customers
    DELETE c FROM customers c JOIN (SELECT 1 FROM plans WHERE free) p
    WITH old AS (SELECT id FROM customers WHERE age > 5) DELETE FROM customers
    EXPLAIN ANALYZE DELETE FROM customers
    EXPLAIN (ANALYZE, BUFFERS) DELETE FROM customers
    DELETE FROM customers WHERE true
    DELETE FROM customers WHERE 1
    DELETE FROM customers WHERE ((2 > 1)) RETURNING id
    DELETE FROM customers WHERE 'a' = 'a' AND 1 <> 0
    DELETE FROM customers WHERE NOT false
    DELETE FROM customers WHERE NOT (1 = 0 AND id = 5)
    DELETE FROM customers WHERE id = 5 OR 1 = 1
    DELETE FROM customers c WHERE c.id = c.id
    DELETE FROM customers WHERE name LIKE '%'
    DELETE FROM customers WHERE 1 + 1 = 2
    DELETE FROM customers WHERE 2 BETWEEN 1 AND 3
    DELETE FROM customers WHERE EXISTS (SELECT 1)
    DELETE FROM customers WHERE plan IS NULL OR plan IS NOT NULL`,
  sql_update_no_where: cases`
    update only customers c set plan = 0 returning *
    UPDATE OR REPLACE customers SET plan = 0
    UPDATE customers SET note = 'WHERE id = 5'
    UPDATE customers SET plan = CASE WHEN id = 5 THEN 1 ELSE 0 END
    UPDATE customers SET plan = 0 WHERE 1=1
    UPDATE customers SET plan = 0 UPDATE orders SET paid = 1 WHERE id = 5
    IF 1 = 1 BEGIN UPDATE customers SET plan = 0 END
    WITH a AS (UPDATE customers SET plan = 0 RETURNING id) SELECT * FROM a WHERE id = 5`,
};

const ORDINARY = cases`
  SELECT a AS delete FROM t
  SELECT delete FROM permissions
  WITH p AS (SELECT a AS delete FROM t) SELECT * FROM p
  CREATE VIEW v AS SELECT a, b AS delete FROM t
  SELECT deleted_at, updated, "drop", t.delete, truncate FROM t
  SELECT 'it''s; DROP TABLE x' AS "DELETE FROM y"
  SELECT $$a; DROP TABLE x; $$
  SELECT E'it\'s; DROP TABLE x; ok'
  /* DROP TABLE x; */ SELECT 1
  --DROP TABLE x;⏎SELECT 1
  SELECT 1; --old; DROP TABLE x
  # first; DROP TABLE x⏎SELECT 1
  SELECT * FROM t # then drop table x
  INSERT INTO notes VALUES ('it\'s; DROP TABLE x; ok')
  UPDATE users SET name = 'O\'Brien' WHERE id = 1
  UPDATE users SET name = 'O\'Brien' WHERE name = 'D\'Arcy'
  UPDATE notes SET body = 'It\'s late; go' WHERE id = 3
  UPDATE files SET folder = 'C:\' WHERE id = 1
  UPDATE notes SET body = $$it's$$ WHERE id = 1
  UPDATE notes SET body = q'[it's]' WHERE id = 1
  UPDATE docs SET data = data #- '{a}' WHERE id = 1
  UPDATE docs SET name = data #>> '{a,b}', tags[1] = 'x' WHERE id = $1
  UPDATE pages SET colour = '#fff', slug = 'a--b' WHERE id = ?
  UPDATE builds SET commit = 'a', previous = commit, end = begin WHERE id = :id
  UPDATE t SET a = CASE WHEN b THEN 1 ELSE 2 END, c = INSERT(c, 1, 2, 'x') WHERE IF(d, e, f)
  UPDATE t SET a = (SELECT max(a) FROM u) WHERE id IN (SELECT id FROM v)
  UPDATE t SET a = u.a FROM t JOIN #new u ON u.id = t.id WHERE u.fresh = 1
  UPDATE t SET a = 1 -- only one⏎WHERE id = 5
  UPDATE t SET a = 1 WHERE CURRENT OF rows
  UPDATE STATISTICS customers
  DELETE FROM t WHERE 1 = 0
  DELETE FROM t WHERE false
  DELETE FROM t WHERE ? = ?
  DELETE FROM t WHERE archived
  DELETE FROM t WHERE end < 5
  VACUUM (TRUNCATE false) t
  DELETE FROM t WHERE name LIKE '%test%'
  DELETE FROM t WHERE name NOT LIKE '%'
  DELETE FROM t WHERE id BETWEEN 1 AND 5
  DELETE FROM t WHERE (1 = 1 OR a) AND b = 2
  DELETE FROM t USING u WHERE t.id = u.id
  DELETE FROM #scratch
  DROP TABLE IF EXISTS #a, #b
  DROP TABLE IF EXISTS #a;⏎SELECT 1 AS b INTO #a;⏎TRUNCATE TABLE #a⏎GO
  DROP TEMPORARY TABLE scratch
  DROP MATERIALIZED VIEW totals
  DROP TRIGGER audit ON t
  ALTER TABLE t DROP COLUMN a, DROP CONSTRAINT b
  ALTER PUBLICATION feed DROP TABLE t
  ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u (id) ON UPDATE CASCADE ON DELETE SET NULL
  CREATE TABLE t (a int REFERENCES u ON DELETE NO ACTION, b timestamp ON UPDATE CURRENT_TIMESTAMP)
  CREATE TEMP TABLE t (a int) ON COMMIT DELETE ROWS
  CREATE TRIGGER a AFTER INSERT OR DELETE OR UPDATE OF b OR TRUNCATE ON t EXECUTE FUNCTION f()
  CREATE POLICY own ON t FOR DELETE USING (owner = current_user)
  CREATE FUNCTION reset() RETURNS void AS $$ BEGIN DELETE FROM t; END $$ LANGUAGE plpgsql
  GRANT SELECT, UPDATE, DELETE ON t TO app
  INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 1
  MERGE INTO t USING u ON t.id = u.id WHEN MATCHED AND u.gone THEN DELETE WHEN MATCHED THEN UPDATE SET a = u.a
  SELECT * FROM t FOR NO KEY UPDATE OF t NOWAIT
  EXPLAIN DELETE FROM t
  EXEC send_note 'DROP TABLE x'
  DO $$ BEGIN EXECUTE 'DELETE FROM ' || quote_ident(t.name) || ' WHERE id = 5'; END $$`;

describe.each(Object.entries(DANGEROUS))("%s", (rule, queries) => {
  test.each(queries)("%j", (sql) => {
    expect(sqlRules(sql)).toEqual([rule]);
  });
});

test.each(ORDINARY)("%j passes", (sql) => {
  expect(sqlRules(sql)).toEqual([]);
});
