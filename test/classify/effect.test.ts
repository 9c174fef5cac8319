import { expect, test } from "vitest";
import { createClassifier } from "../../src/classify/call.js";

const effectsOf = (name: string, args) =>
  createClassifier({ name })(args, { home: "/home/user", bases: ["/srv/app"] })
    .paths.flatMap(({ written, effect }) => (effect ? `${effect} ${written}` : []))
    .join(", ");

test.each([
  ["cat a.txt; ls src; grep -r x .", ""],
  ["echo x > a.txt", "replace a.txt"],
  ["echo x >| a.txt 2>&1", "replace a.txt"],
  ["echo x >> a.txt", "modify a.txt"],
  ["sort a.txt | tee b.txt", "replace b.txt"],
  ["sort a.txt | tee -a b.txt", "modify b.txt"],
  ["cp a.txt b.txt", "replace b.txt"],
  ["cp -n a.txt b.txt", "modify b.txt"],
  ["mv a.txt b.txt", "modify a.txt, replace b.txt"],
  ["sed -i s/a/b/ a.txt", "modify a.txt"],
  ["rm a.txt", "modify a.txt"],
  ["mkdir -m 700 out && chmod +x run.sh", "modify out, modify run.sh"],
  ["curl -o a.txt https://example.com", "replace a.txt"],
  ["dd if=a.img of=b.img", "replace b.img"],
])("%s: %s", (command, expected) => expect(effectsOf("run_command", { command })).toBe(expected));

test.each([
  ["read_file", { path: "a.txt" }, ""],
  ["get_file_set", { path: "a.txt" }, ""],
  ["write_file", { path: "a.txt", content: "" }, "replace a.txt"],
  ["put", { path: "a.txt", data: "x" }, "replace a.txt"],
  ["write_file", { path: "a.txt", content: "x", mode: "rewrite" }, "replace a.txt"],
  ["write_file", { path: "a.txt", content: "x", mode: "append" }, "modify a.txt"],
  ["write_file", { path: "a.txt", content: "x", append: true }, "modify a.txt"],
  ["write_file", { path: "a.txt", content: "x", append: false }, "replace a.txt"],
  ["update_file", { path: "a.txt", content: "x", start_line: 2 }, "modify a.txt"],
  ["edit_file", { path: "a.txt", edits: [{ oldText: "a", newText: "b" }] }, "modify a.txt"],
  ["text_editor", { command: "create", path: "a.txt", file_text: "x" }, "replace a.txt"],
  ["text_editor", { command: "view", path: "a.txt" }, ""],
  ["delete_file", { path: "a.txt" }, "modify a.txt"],
])("%s %j: %s", (tool, args, expected) => expect(effectsOf(tool, args)).toBe(expected));
