import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { formatTable } from "../../src/report/table.js";
import { printable } from "../../src/util/printable.js";
import { blockedCommand } from "../audit/entries.js";
import { writeLog } from "../audit/support.js";
import { CLI } from "../support/guard.js";

test.each([
  ["\u001b[2J\u009b", "\\u001b[2J\\u009b"],
  ["a\r\n\tb\u2028", "a\\r\\n\\tb\\u2028"],
  ["\u202egpj.exe\u2066\u{e0041}", "\\u202egpj.exe\\u2066\\udb40\\udc41"],
  ["é 日本 👩‍💻 C:\\temp", "é 日本 👩‍💻 C:\\temp"],
])("printable(%j)", (text, shown) => {
  expect(printable(text)).toBe(shown);
});

test("a table lines up wide and painted cells", () => {
  const rows = [
    ["日本", "a"],
    ["\u001b[31mx\u001b[39m", "b"],
    ["long one", ""],
  ];
  expect(formatTable(rows)).toBe("日本      a\n\u001b[31mx\u001b[39m         b\nlong one");
});

test.runIf(spawnSync("script", ["--version"]).status === 0)(
  "colour on a terminal, unless NO_COLOR is set",
  async () => {
    const log = await writeLog([blockedCommand("rm -r x")]);
    const onTerminal = (extra) => {
      const env = { PATH: process.env.PATH, TERM: "xterm-256color", NODE: process.execPath, CLI, LOG: log, ...extra };
      return spawnSync("script", ["-qc", '"$NODE" "$CLI" tail --no-follow --log "$LOG"', "/dev/null"], {
        env,
      }).stdout.toString();
    };
    expect(onTerminal({})).toContain("\u001b[31mblocked");
    expect(onTerminal({ NO_COLOR: "1" })).toContain("  blocked  shell__run");
  },
);
