import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { editClientFile, readClientFile } from "../../src/clients/client-file.js";
import { makeHome } from "./home.js";

const guard = { command: "C:\\node", args: ["run"], env: { A: "b" } };

function edit(name, text, key, remove, add = { guard }) {
  return editClientFile(readClientFile(makeHome({ [name]: text }).path(name)), [{ path: [key], remove, add }]);
}

describe("JSON", () => {
  test("only the moved entries change, and every comment stays", () => {
    const text = `// Mine
{
\t"site": "https://example.com", /* unrelated */
\t"servers": { // all of them
\t\t"a": {
\t\t\t"command": "a", // pinned
\t\t},
\t\t// "old": {},
\t\t"b": { "command": "b" }, // stays
\t\t"c": { "command": "c" }
\t},
}`;
    expect(edit("a.json", text, "servers", ["a", "c"], { guard: { command: "g" } })).toBe(`// Mine
{
\t"site": "https://example.com", /* unrelated */
\t"servers": { // all of them
\t\t"guard": {
\t\t\t"command": "g"
\t\t},
\t\t// pinned
\t\t// "old": {},
\t\t"b": { "command": "b" } // stays
\t},
}`);
  });

  test("any layout can be edited, and loses no comment", () => {
    const gap = fc.constantFrom("", " ", "\n", "\r\n  ", "/*c*/", " //c\n", "\n  //c\n  ");
    const member = fc.record({ gaps: fc.array(gap, { minLength: 5, maxLength: 5 }), isRemoved: fc.boolean() });
    const home = makeHome();
    const property = fc.property(
      fc.array(member, { maxLength: 4 }),
      fc.boolean(),
      fc.boolean(),
      gap,
      (members, isTrailing, isAdding, last) => {
        const body = members
          .map(({ gaps: [a, b, c, d, e] }, at) => `${a}"s${at}"${b}:${c}{${d}"u":"a//b,"}${e}`)
          .join(",");
        const text = `{"servers":{${body}${isTrailing && body ? "," : ""}${last}}}`;
        home.write("a.json", text);
        const remove = members.flatMap(({ isRemoved }, at) => (isRemoved ? [`s${at}`] : []));
        const change = { path: ["servers"], remove, add: isAdding ? { guard } : {} };
        const edited = editClientFile(readClientFile(home.path("a.json")), [change]);
        expect(edited.match(/\/[/*]c/g)?.length).toBe(text.match(/\/[/*]c/g)?.length);
        if (!isTrailing) expect(() => JSON.parse(edited.replace(/\/\*c\*\/|\/\/c/g, ""))).not.toThrow();
      },
    );
    fc.assert(property, { seed: 24, numRuns: 500 });
  });

  test("a repeated key that makes the edit ambiguous is refused", () => {
    expect(() => edit("a.json", '{"servers":{"a":1},"servers":{"a":2}}', "servers", ["a"])).toThrow("repeated key");
  });
});

describe("TOML", () => {
  test("only the moved tables change, and every comment stays", () => {
    const text = `# Servers
[mcp_servers.a]
args = [
  "é😀", # why
]

[mcp_servers.a.env]
A = "# no comment"

# Stays
[mcp_servers.ab]
command = "b"
`;
    expect(edit("a.toml", text, "mcp_servers", ["a"])).toBe(`# Servers
[mcp_servers.guard]
command = "C:\\\\node"
args = ["run"]
env = {A = "b"}
# why

# Stays
[mcp_servers.ab]
command = "b"
`);
  });

  test.each([
    '[mcp_servers]\na = { command = "a" } # note\nb = { command = "b" }\n\n[other]\nx = 1979-05-27',
    '# note\nmcp_servers.a.command = "a"\nmcp_servers.b.command = "b"\nmodel = "m"',
    '# note\nmcp_servers = { a = { command = "a" }, b = { command = "b" } }\n',
    '[mcp_servers."a"] # note\ncommand = """\n[a]\n"""\n[x]\n[ mcp_servers . a . env ]\nA = "1"',
    '[mcp_servers.a] # note\ncommand = "a"\n\n[mcp_servers]\nb = { command = "b" }\n',
  ])("%j can be edited", (text) => {
    expect(edit("a.toml", text, "mcp_servers", ["a"])).toContain("# note");
  });
});

test("YAML keeps its comments and its style of list", () => {
  const text = "# Top\nextensions:\n  # First\n  a:\n    cmd: a # why\n  b:\n    args:\n    - x # stays\n";
  expect(edit("a.yaml", text, "extensions", ["a"], { guard: { cmd: "g" } })).toBe(
    "# Top\nextensions:\n  # First\n  # why\n  guard:\n    cmd: g\n  b:\n    args:\n    - x # stays\n",
  );
});

test.each([
  ["a.json", '{\n  "s": {\n    "a": {\n      "x": 1 // c\n    },\n    "b": {}\n  }\n}\n'],
  ["a.toml", "# c\n[s.a]\nx = [\n  1, # d\n]\n\n[s.b]\nx = 2\n"],
  ["a.yaml", "# c\ns:\n  a:\n    x: 1 # d\n  b:\n    x: 2\n"],
])("%s keeps its byte order mark and line ends", (name, text) => {
  const asWindows = (plain) => `\uFEFF${plain.replaceAll("\n", "\r\n")}`;
  expect(edit(name, asWindows(text), "s", ["a"])).toBe(asWindows(edit(name, text, "s", ["a"])));
});

test.each([
  ["a.json", '{\n  "key": "private" "b": 1\n}', "it is not valid JSON (line 2, column 20)"],
  ["a.toml", 'a = 1\nkey = "private\n', "it is not valid TOML (line 2, column 15)"],
  ["a.yaml", "a: 1\nkey: private: b\n", "it is not valid YAML (line 2, column 6)"],
  ["a.json", Buffer.from('\uFEFF{"a":1}', "utf16le"), "it is not UTF-8 text; save it as UTF-8"],
  ["a.json", "[".repeat(100_000), "it is nested too deeply"],
])("a bad %s is refused without being quoted (%#)", (name, content, message) => {
  expect(() => readClientFile(makeHome({ [name]: content }).path(name))).toThrow(new Error(message));
});
