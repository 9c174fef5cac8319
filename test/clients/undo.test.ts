import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { makeHome, moveServers } from "./home.js";

const FILE = ".cursor/mcp.json";
const a = { command: "a", env: { KEY: "${env:KEY}" } };
const b = { command: "b" };

test("later edits to the file are kept, a renamed entry notwithstanding", () => {
  const { home, entry } = moveServers(FILE, { a });
  home.write(FILE, `// Mine\n${JSON.stringify({ theme: "dark", mcpServers: { safe: entry, b } }, null, 2)}`);
  expect(home.init("--undo")).toContain("Your later edits to the file are kept");
  expect(home.parse(FILE)).toEqual({ theme: "dark", mcpServers: { a, b } });
  expect(home.read(FILE)).toContain("// Mine");
});

test.each([
  [".codex/config.toml", '[mcp_servers."a b"]\ncommand = "a"\n\n[mcp_servers."a b".env]\nK = "v"\n'],
  [".continue/config.yaml", "name: Mine\nmcpServers:\n  - name: a\n    command: a\n"],
])("later edits to %s are kept", (file, text) => {
  const home = makeHome({ [file]: text });
  const before = home.parse(file);
  home.init();
  home.write(file, `# Mine\n${home.read(file)}`);
  home.init("--undo");
  expect(home.parse(file)).toEqual(before);
  expect(home.read(file)).toContain("# Mine");
});

test("the servers of two runs all come back", () => {
  const { home } = moveServers(FILE, { a });
  home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers, { b }));
  home.init();
  home.init("--undo");
  expect(home.parse(FILE)).toEqual({ mcpServers: { a, b } });
});

test("a server that was listed again keeps its newer entry", () => {
  const { home } = moveServers(FILE, { a });
  home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers, { a: b }));
  home.init("--undo");
  expect(home.parse(FILE)).toEqual({ mcpServers: { a: b } });
});

test("an edited guard config stays, and the next init uses it again", () => {
  const { home, config } = moveServers(FILE, { a });
  appendFileSync(config.file, "mode: audit-only\n");
  expect(home.init("--undo")).toContain("stays, since not all that it holds is copied back");
  expect(home.init("--undo")).toBe("Nothing to undo.\n");

  home.write(FILE, { mcpServers: { b } });
  home.init();
  expect(home.guard(FILE).config).toMatchObject({ file: config.file, mode: "audit-only", servers: [{ name: "b" }] });
  home.init("--undo");
  expect(home.parse(FILE)).toEqual({ mcpServers: { b } });
  expect(existsSync(config.file)).toBe(true);
});

test("the limits that the user put on a server outlast an undo and a second init", () => {
  const { home, config } = moveServers(FILE, { a, b });
  const limits = "roots: false\n    tools: { exclude: [erase] }";
  writeFileSync(config.file, readFileSync(config.file, "utf8").replace("roots: true", limits));
  home.init("--undo");
  home.init();
  expect(home.guard(FILE).servers).toMatchObject({
    a: { roots: false, tools: { exclude: ["erase"] } },
    b: { roots: true },
  });
});

test("--from undoes one file, and --dry-run none", () => {
  const home = makeHome({ [FILE]: { mcpServers: { a } }, ".gemini/settings.json": { mcpServers: { b } } });
  home.init();
  const moved = home.snapshot();
  expect(home.init("--undo", "--dry-run")).toMatch(/restore +a/);
  expect(home.snapshot()).toEqual(moved);

  home.init("--undo", "--from", home.path(FILE));
  expect(home.parse(FILE)).toEqual({ mcpServers: { a } });
  expect(home.guard(".gemini/settings.json").servers).toHaveProperty("b");
});

test("a file that no longer parses is not written", () => {
  const home = makeHome({ [FILE]: { mcpServers: { a } } });
  home.init("--no-hooks");
  home.write(FILE, "{ broken");
  const before = home.snapshot();
  expect(home.run(["--undo", "--yes"])).toMatchObject({ status: 1, stderr: expect.stringContaining("not valid JSON") });
  expect(home.snapshot()).toEqual(before);
});

test("what has nowhere to return to is not deleted", () => {
  const { home, config } = moveServers(FILE, { a });
  rmSync(home.path(FILE));
  expect(home.init("--undo")).toContain("no longer exists. Its original is in");
  home.write(FILE, { theme: "dark" });
  home.init("--undo");
  expect(home.parse(FILE)).toEqual({ theme: "dark" });
  expect(existsSync(config.file)).toBe(true);
});

test("a record in a later format is refused", () => {
  const home = makeHome({ ".agent-guard/init/a.json": { v: 2 } });
  expect(home.run(["--undo", "--yes"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("newer Agent Guard"),
  });
});
