import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { expect, test } from "vitest";
import { generatedFiles } from "../scripts/generated-files.js";
import { parseConfig } from "../src/config/load.js";
import { referenceServer, Sandbox, textOf } from "./support/guard.js";

const read = (file) => readFileSync(file, "utf8");
const PAGES = [
  "README.md",
  "SECURITY.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, "gm"))].map(([, block]) => block);
const wordsOf = (line) =>
  [...line.replace(/ +#.*/, "").matchAll(/'([^']*)'|\S+/g)].map(([word, quoted]) => quoted ?? word);

test("generated files are up to date (npm run generate)", () => {
  for (const [file, text] of Object.entries(generatedFiles())) expect(read(file), file).toBe(text);
});

test("every config sample loads", () => {
  const inline = [...read("docs/from-python.md").matchAll(/`(\w+: \{.*?\})`/g)].map(([, sample]) => sample);
  const samples = [...PAGES.flatMap((page) => blocksOf(page, "yaml")), ...inline];
  expect(samples.length).toBeGreaterThan(10);
  for (const sample of samples) {
    expect(
      () => parseConfig(/^servers:/m.test(sample) ? sample : `servers: []\n${sample}`, "sample"),
      sample,
    ).not.toThrow();
  }
});

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const anchorsOf = (file) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const prose = read(page).replace(/```[\s\S]*?```|`[^`\n]*`/g, "");
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path === "" ? page : join(dirname(page), path);
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("imports follow the table in docs/architecture.md", () => {
  const rows = [...read("docs/architecture.md").matchAll(/^\| `(\w+)` \|.*\| ([\w, ]+) \|$/gm)];
  const folders = readdirSync("src").filter((name) => !name.endsWith(".ts"));
  expect(rows.map(([, folder]) => folder).sort()).toEqual(folders.sort());
  for (const [, folder, allowed] of rows.filter((row) => row[2] !== "anything")) {
    const files = readdirSync(`src/${folder}`, { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => join("src", folder, name));
    const imported = files.flatMap((file) =>
      [...read(file).matchAll(/(?:from |import\()"(\.[^"]+)"/g)].map(
        ([, path]) => relative("src", join(dirname(file), path)).split(sep)[0],
      ),
    );
    const others = [...new Set(imported)].filter((name) => ![folder, "util"].includes(name) && folders.includes(name));
    expect(others.sort().join(", ") || "nothing", folder).toBe(allowed.split(", ").sort().join(", "));
  }
});

test("the demo shows its four verdicts and an intact log", () => {
  const { status, stdout } = spawnSync(process.execPath, ["--import", "tsx", "examples/verdicts.ts"], {
    encoding: "utf8",
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /Friday[\s\S]*do not act on it[\s\S]*Guard: secret_in_args[\s\S]*Guard: taint_leak[\s\S]*Chain intact/,
  );
});

test("a new user follows the README: guard, block, explain, except, undo", async () => {
  const box = new Sandbox();
  // So that init finds no client of this machine's.
  box.env = { HOME: box.home, USERPROFILE: box.home, SYSTEMROOT: process.env.SYSTEMROOT };
  const entry = ([command, ...args]) => ({ command, args });
  const original = JSON.stringify({
    mcpServers: { fs: entry(referenceServer("filesystem", box.home)), memory: entry(referenceServer("memory")) },
  });
  const clientFile = box.write(".cursor/mcp.json", original);
  const key = box.write(".ssh/deploy", "made up");
  const commands = blocksOf("README.md", "sh").flatMap((block) =>
    block.split("\n").filter((line) => line.startsWith("agent-guard ")),
  );
  const follow = (line) => {
    const [, name, ...args] = wordsOf(line);
    // The two that wait for a person are told not to.
    const { status, stdout, stderr } = box.cli([
      name,
      ...args,
      ...({ init: ["--yes"], tail: ["--no-follow"] }[name] ?? []),
    ]);
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };

  follow(commands.shift());
  const { command, args } = JSON.parse(read(clientFile)).mcpServers["agent-guard"];
  const client = box.launch([command, ...args]);
  await client.initialize();
  expect(await client.toolNames()).toContain("memory__read_graph");
  expect(textOf(await client.call("fs__read_text_file", { path: key }))).toMatch(
    /^Blocked by Agent Guard: path_denied/,
  );

  const [typed, ...shown] = blocksOf("README.md", "console")[0].split("\n");
  expect(box.cli(wordsOf(typed).slice(2)).stdout.replace(/\b[A-Z]:(?=\/)/gi, "")).toBe(shown.join("\n"));

  const [exception] = /^ +- \{.*path_denied.*/m.exec(follow("agent-guard tail"));
  box.write(relative(box.home, args.at(-1)), `${read(args.at(-1))}exceptions:\n${exception}\n`);
  expect(textOf(await client.call("fs__read_text_file", { path: key }))).toBe("made up");

  for (const line of commands) follow(line);
  expect(read(clientFile)).toBe(original);
});
