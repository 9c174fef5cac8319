import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createClassifier, describeArguments } from "../../src/classify/call.js";
import { parseJson } from "../../src/wire/json.js";

const context = { home: "/home/ada", bases: ["/srv/app"] };
const classify = (name: string, args: unknown, properties?: object, description?: string) =>
  createClassifier({ name, description, inputSchema: { type: "object", properties } })(args, context);
const commandsOf = (name: string, args: unknown) =>
  classify(name, args).commands.flatMap(({ script }) => script.commands.map(({ program, args }) => [program, ...args]));

describe("without a schema", () => {
  test.each([
    ["read", "file_location", "a", "path"],
    ["stage", "filesToStage", "a", "path"],
    ["convert", "outputfile", "a", "path"],
    ["convert", "fileName", "a", "path"],
    ["convert", "file_id", "a", "text"],
    ["login", "profile", "a", "unclassified"],
    ["move_file", "source", "a", "path"],
    ["translate", "source", "en", "unclassified"],
    ["api_request", "path", "/users/1", "text"],
    ["comment_on_pull_request", "path", "src/a.ts", "path"],
    ["select", "xpath", "//a/b", "text"],
    ["ping", "targetHost", "example.com", "url"],
    ["fetch", "webhookURL", "https://example.com", "url"],
    ["convert", "uri", "file:///srv/a", "path"],
    ["git_push", "remote", "git@example.com:a/b.git", "url"],
    ["git_push", "remote", "origin", "text"],
    ["get_repo", "repo", "next.js", "text"],
    ["lookup", "domain", "example.com", "url"],
    ["call_service", "domain", "light", "text"],
    ["run_script", "script", "const a = b || c;", "unclassified"],
    ["git_clone", "url", "/srv/repo", "path"],
    ["run", "cmd", "ls", "command"],
    ["run", "command_line", "ls", "command"],
    ["run_shell", "script", "make", "command"],
    ["run_script", "script", "rm -rf a", "command"],
    ["browser_evaluate", "script", "rm -rf a", "text"],
    ["create_snippet", "code", "rm -rf a", "text"],
    ["query", "sql_text", "x", "sql"],
    ["postgres_query", "query", "VACUUM", "sql"],
    ["query", "query", "DELETE FROM users", "sql"],
    ["query", "query", "{ viewer { login } }", "text"],
    ["search_issues", "query", "DELETE FROM users", "text"],
    ["write_file", "content", "rm -rf /", "text"],
    ["write_file", "file_text", "~/.ssh/id_rsa", "text"],
    ["edit", "new_string", "DROP TABLE users", "text"],
    ["post", "message", "https://example.com", "text"],
    ["do", "thing", "~/notes.txt", "path"],
    ["do", "thing", "/Users/Ada May Byron King/a", "path"],
    ["do", "thing", "~/a is where it goes", "unclassified"],
    ["do", "thing", "src/a.ts", "path"],
    ["do", "thing", "https://example.com/a", "url"],
    ["do", "thing", "text/html", "unclassified"],
    ["do", "thing", "/api/v1/users", "unclassified"],
    ["do", "thing", "see ~/.ssh/id_rsa for the key", "unclassified"],
    ["do", "constructor", "a", "unclassified"],
  ])("%s { %s: %j } is %s", (tool, key, value, kind) => {
    expect(classify(tool, { [key]: value }).arguments).toEqual([{ name: key, key, value, kind }]);
  });
});

describe("with a schema", () => {
  test.each([
    ["data", { format: "uri" }, "url"],
    ["target", { description: "Absolute path to the file" }, "path"],
    ["target", { description: "Target commit to reset to" }, "text"],
    ["input", { description: "The shell command to run" }, "command"],
    ["query", { description: "SELECT SQL query to execute" }, "sql"],
    ["query", { description: "Search query, in SQL-like syntax" }, "text"],
    ["script", { description: "JavaScript code to execute" }, "text"],
    ["path", { description: "API path, such as /users" }, "text"],
    ["src_ip", { description: "Filter by source address" }, "text"],
    ["command", { enum: ["view", "create"] }, "text"],
    ["command", { enum: ["create"] }, "command"],
    ["where", { anyOf: [{ type: "null" }, { format: "hostname" }] }, "url"],
  ])("%s %j is %s", (key, schema, kind) => {
    expect(classify("tool", { [key]: "view" }, { [key]: schema }).arguments[0]?.kind).toBe(kind);
  });

  test("follows references, also those that refer to themselves", () => {
    const node = { properties: { at: { type: "string", format: "uri" }, more: { items: { $ref: "#/$defs/node" } } } };
    const tool = { name: "crawl", inputSchema: { properties: { tree: { $ref: "#/$defs/node" } }, $defs: { node } } };
    const call = createClassifier(tool)({ tree: { more: [{ at: "example.com" }] } }, context);
    expect(call.hosts).toEqual([{ argument: "tree.more[0].at", host: "example.com", known: true }]);
    expect(describeArguments(tool)).toEqual([{ name: "tree.at", kind: "url" }]);
  });

  test("describes nested arguments from the schema alone", () => {
    const text = { type: "string" };
    const edits = { type: "array", items: { properties: { oldText: text, knob: text } } };
    const properties = { paths: { items: text }, edits, order: { enum: ["up"] }, depth: { type: "number" } };
    expect(describeArguments({ name: "edit", inputSchema: { properties } })).toEqual([
      { name: "paths[]", kind: "path" },
      { name: "edits[].oldText", kind: "text" },
      { name: "edits[].knob", kind: "unclassified" },
      { name: "order", kind: "text" },
    ]);
  });
});

describe("commands", () => {
  test.each([
    ["run", { command: "rm", args: ["-rf", "a b"] }],
    ["run", { program: "rm", arguments: "-rf 'a b'" }],
    ["run", { command: "rm -rf", args: ["a b"] }],
    ["run", { command: ["rm", "-rf", "a b"] }],
    ["run", { argv: ["rm", "-rf", "a b"] }],
    ["run", { steps: [{ cmd: "rm", args: ["-rf", "a b"] }] }],
    ["do", { thing: "rm -rf 'a b'" }],
  ])("%s %j is one command", (tool, args) => {
    expect(commandsOf(tool, args)).toEqual([["rm", "-rf", "a b"]]);
  });

  test("a list of whole commands is not taken for one", () => {
    expect(commandsOf("run", { commands: ["ls", "rm a"] })).toEqual([["ls"], ["rm", "a"]]);
  });

  test("arguments alone belong to the program that the tool is named after", () => {
    expect(commandsOf("run_git", { args: ["push", "-f"] })).toEqual([["git", "push", "-f"]]);
  });

  test("a second command argument is not hidden by the first", () => {
    expect(commandsOf("run", { shell: "zsh", command: "ls", cmd: "pwd", args: ["-l"] })).toContainEqual(["pwd"]);
  });

  test("unclassified text is only guessed to be a command or SQL, and prose is neither", () => {
    const call = classify("do", { a: "./build && rm -rf x", b: "DROP TABLE users", c: "Please do not rm -rf it" });
    expect([...call.commands, ...call.sql].map(({ argument, guessed }) => [argument, guessed])).toEqual([
      ["a", true],
      ["b", true],
    ]);
  });
});

test("content is never parsed, whatever lies inside it", () => {
  const call = classify("push", {
    body: { blocks: ["rm -rf /"] },
    env: { PATH: "/usr/bin:/bin" },
    files: { "db/reset.sql": "DROP TABLE users" },
  });
  expect([call.commands, call.sql, call.paths.map(({ written }) => written)]).toEqual([[], [], ["db/reset.sql"]]);
});

test("a folder argument is where the other paths start", () => {
  const call = classify("run", { command: "cd lib && cat a", cwd: "~/work" });
  expect(call.paths.find(({ written }) => written === "a")?.candidates).toEqual([
    "/home/ada/work/lib/a",
    "/srv/app/lib/a",
  ]);
});

test("arguments that the schema leaves out excuse nothing", () => {
  const declared = { path: {}, command: {} };
  const { paths } = classify("move_file", { path: "a", cwd: "/srv/other", action: "copy" }, declared);
  expect(paths[0]).toMatchObject({ access: "move", candidates: ["/srv/app/a"] });
  const { commands } = classify("run", { command: "rm -rf a", args: ["--help"] }, declared);
  expect(commands.map(({ script }) => script.source)).toContain("rm -rf a");
});

test("only a network URL uses the network", () => {
  const urls = ["https://example.com", "example.com", "file:///srv/a", "about:blank", "memo://a"];
  expect(urls.map((url) => classify("open", { url }).usesNetwork)).toEqual([true, true, false, false, false]);
});

test("every string is listed, whatever the arguments and the schema are", () => {
  const stringsIn = (value: unknown): unknown[] =>
    typeof value === "string"
      ? [value]
      : typeof value === "object" && value
        ? Object.values(value).flatMap(stringsIn)
        : [];
  const key = fc.constantFrom("path", "command", "args", "url", "query", "cwd", "files", "__proto__", "a.b", "");
  const args = fc.dictionary(key, fc.jsonValue({ maxDepth: 2 }));
  const schema = fc.dictionary(fc.constantFrom("properties", "items", "anyOf", "$ref", "enum"), fc.jsonValue());
  const property = fc.property(args, schema, (generated, inputSchema) => {
    const parsed = parseJson(JSON.stringify(generated));
    const call = createClassifier({ name: "run", inputSchema })(parsed, context);
    expect(call.arguments.map(({ value }) => value)).toEqual(stringsIn(parsed));
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test("a long key is not repeated in the name of every string under it", () => {
  const key = "k".repeat(200_000);
  const call = createClassifier({ name: "t" })({ [key]: ["a", "b"] }, { home: "/home/bob", bases: ["/srv/app"] });
  expect(call.arguments.map(({ name }) => name)).toEqual(["…[0]", "…[1]"]);
});
