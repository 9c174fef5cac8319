import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { repairMaskedFiles } from "../../src/guard/masked-files.js";
import { engine } from "../guard/engine.js";
import { expand } from "../support/fake.js";

const ENV = `TOKEN=${expand("ghp_{alnum:36}")}\n`;

test("a guard watches what another masks later, even if the file is away for a while", async () => {
  const { guard, box, callTo } = engine();
  const { controls, session } = engine({}, box);
  const poll = () => repairMaskedFiles({ rules: controls.rules, session }, true);
  const file = box.write("app/.env", ENV);
  poll();

  const { body } = await guard.judge({ kind: "result", call: callTo("fs__read_file", { path: file }), body: ENV });
  renameSync(file, box.path("stashed"));
  poll();
  renameSync(box.path("stashed"), file);
  poll();
  writeFileSync(file, body);

  expect([poll().length, readFileSync(file, "utf8")]).toEqual([1, ENV]);
});

test("a large file that another guard masked is read at the second poll, and repaired", async () => {
  const { guard, box, callTo } = engine();
  const { controls, session } = engine({}, box);
  const poll = (isLast) => repairMaskedFiles({ rules: controls.rules, session }, isLast);
  const text = ENV + "# a comment\n".repeat(30_000);
  const file = box.write("app/.env", text);
  const { body } = await guard.judge({ kind: "result", call: callTo("fs__read_file", { path: file }), body: text });

  poll(false);
  expect(session.maskedFiles.contents()).toEqual([]);
  poll(false);
  writeFileSync(file, body);

  expect([poll(true).length, readFileSync(file, "utf8")]).toEqual([1, text]);
});

test("a watched file is read again when a result shows a new secret in it", async () => {
  const { guard, controls, session, box, callTo } = engine();
  const file = box.write("app/.env", ENV);
  const read = (body) => guard.judge({ kind: "result", call: callTo("fs__read_file", { path: file }), body });
  await read(ENV);
  const longer = `${ENV}OTHER_TOKEN=${expand("glpat-{alnum:20}")}\n`;
  writeFileSync(file, longer);
  await read(ENV);

  writeFileSync(file, (await read(longer)).body);
  expect(readFileSync(file, "utf8")).not.toContain("glpat-");
  repairMaskedFiles({ rules: controls.rules, session }, true);
  expect(readFileSync(file, "utf8")).toBe(longer);
});
