import { expect, test } from "vitest";
import { parseArgv, parseShell } from "../../../src/classify/shell/parse.js";

const lines = (source: string) => parseShell(source).commands.map(({ program, args }) => [program, ...args]);

test("quotes are resolved, and unknown variables kept", () => {
  expect(lines(`/usr/bin/Git.exe commit -m "it's "'done' $FLAGS`)).toEqual([
    ["git", "commit", "-m", "it's done", "$FLAGS"],
  ]);
});

test("a wrapper keeps only its own arguments", () => {
  expect(parseShell("sudo -u bob ssh -p 22 example.com 'ls -l'").commands).toMatchObject([
    { program: "sudo", args: ["-u", "bob"], via: [], text: "sudo -u bob ssh -p 22 example.com 'ls -l'" },
    { program: "ssh", args: ["-p", "22", "example.com"], via: ["sudo", "-u", "bob"] },
    { program: "ls", args: ["-l"], via: ["sudo", "-u", "bob", "ssh", "-p", "22", "example.com"] },
  ]);
});

test.each([
  ['K=~/key; cat "$K.pub"', ["cat", "~/key.pub"]],
  ['for f in a b; do cat "$f/x"; done', ["cat", "a/x", "b/x"]],
  ["cat x.{a,b{1,2}}", ["cat", "x.a", "x.b1", "x.b2"]],
  ["cat '{a,b}' $(echo c d)", ["cat", "{a,b}", "c", "d"]],
  ["type C:\\Users\\bob\\a.txt", ["type", "C:\\Users\\bob\\a.txt"]],
  ["type %USERPROFILE%\\.config\\a", ["type", "%USERPROFILE%\\.config\\a"]],
  ["cat ~\\.config\\a", ["cat", "~\\.config\\a"]],
])("%j runs %j", (source, words) => {
  expect(lines(source).at(-1)).toEqual(words);
});

test("cd lasts as long as its shell", () => {
  const { commands } = parseShell("ls; cd a; (cd b; ls); cd c | cat; ls; cd /d; ls");
  const folders = commands.filter(({ program }) => program === "ls").map(({ folder }) => folder);
  expect(folders).toEqual([undefined, "a/b", "a", "/d"]);
});

test("redirections name files, not descriptors or heredocs", () => {
  expect(parseShell("sort < a >> b 2>&1 <<< c").commands[0]?.redirects).toEqual([
    { writes: false, path: "a" },
    { writes: true, keepsContent: true, path: "b" },
  ]);
  expect(parseShell("{ ls; } > a").commands[0]).toMatchObject({ program: "", redirects: [{ path: "a" }] });
});

test("an interpreter carries the code of its heredoc", () => {
  expect(parseShell("python3 - <<'EOF'\nprint(1)\nEOF").commands).toMatchObject([{ code: "print(1)\n" }]);
});

test("SQL for a database client is parsed", () => {
  expect(parseShell("psql -U app -c 'SELECT * FROM users'").statements).toMatchObject([{ tables: ["users"] }]);
  const beforeDownload = "{ echo 'DROP TABLE users;'; curl https://example.com/a.sql; } | psql";
  expect(parseShell(beforeDownload).statements).toMatchObject([{ tables: ["users"] }]);
});

test("an error inside a substitution or an inner script is noticed", () => {
  expect(parseShell("ls -l").understood).toBe(true);
  expect(parseShell("echo $(ls | )").understood).toBe(false);
  expect(parseShell(`sh -c "ls 'a"`).understood).toBe(false);
});

test("an argument list is not split or expanded, unless it starts a shell", () => {
  expect(parseArgv(["echo", "a; b", "$(c)"]).commands).toMatchObject([{ args: ["a; b", "$(c)"] }]);
  expect(parseArgv(["sh", "-c", "a; b"]).commands.map(({ program }) => program)).toEqual(["sh", "a", "b"]);
});

test("a function is read at each call, and a trap at the end", () => {
  const printed = (source) => lines(source).flatMap(([program, ...args]) => (program === "echo" ? args : []));
  expect(printed("say() { echo $1$n; }; n=1; say a; n=2; say b")).toEqual(["a1", "b2"]);
  expect(printed("n=1; trap 'echo $n' EXIT; echo first; n=2")).toEqual(["first", "2"]);
  expect(printed("unused() { echo $1; }")).toEqual(["$1"]);
});

test("functions, arrays and traps cannot multiply the work past the budget", () => {
  const repeated = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join("\n");
  const scripts = [
    `${repeated(60, (at) => `f${at}() { f${at + 1}; f${at + 1}; }`)}\nf0`,
    `f() { ${repeated(2000, () => 'a="$@"')}; }; f ${"a ".repeat(2000)}`,
    repeated(5000, () => "a+=(x)"),
    repeated(1000, (at) => `v${at}=a; trap : EXIT`),
  ];
  for (const script of scripts) expect(parseShell(script).exceedsLimits).toBe(true);
  expect(parseShell(`log() { echo "$@"; }\n${repeated(2000, (at) => `log step ${at}`)}`).understood).toBe(true);
});
