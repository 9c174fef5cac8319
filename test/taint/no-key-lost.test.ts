import { createHash } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "./project.js";

const SEED = Number(process.env.SEED ?? 13);
const RUNS = Number(process.env.RUNS ?? 5);

const randomText = (bytes: number, encoding) =>
  fc.nat().map((seed) => createHash("shake256", { outputLength: bytes }).update(`${seed}`).digest(encoding));
const alphanumeric = (length: number) =>
  randomText(2 * length, "base64").map((text) => text.replace(/\W/g, "").slice(0, length));

/** Some lines of a file, and the keys in them. */
const entry = fc.oneof(
  alphanumeric(36).map((rest) => ({ text: `GITHUB_TOKEN=ghp_${rest}`, keys: [`ghp_${rest}`] })),
  alphanumeric(31).map((rest) => ({ text: `api_key: "${rest}7"`, keys: [`${rest}7`] })),
  alphanumeric(19).map((rest) => ({ text: `DB=postgres://app:${rest}7@db:5432/app`, keys: [`${rest}7`] })),
  fc
    .tuple(
      fc.integer({ min: 48, max: 700 }).chain((bytes) => randomText(bytes, "base64")),
      fc.constantFrom("\n", "\n  ", "\\n"),
    )
    .map(([body, lineEnd]) => {
      const keys = body.match(/.{1,64}/g);
      return { text: ["-----BEGIN PRIVATE KEY-----", ...keys, "-----END PRIVATE KEY-----"].join(lineEnd), keys };
    }),
  fc.constantFrom("# settings", "", "host=localhost").map((text) => ({ text, keys: [] })),
);

const NAMES = [".env", "config.yaml", "deploy/server.key"];
const road = fc.constantFrom("fs", "other", "around", "renamed");
const step = fc.record({
  name: fc.constantFrom(...NAMES),
  does: fc.constantFrom("read", "read", "peek", "edit", "indent", "rewrite", "rewrite", "clobber", "remove", "restart"),
  road,
  number: fc.integer({ min: 1, max: 12 }),
});

/** An agent that knows of each file only what it was shown. */
async function play(entries, steps) {
  const files = Object.fromEntries(
    NAMES.map((name, at) => [name, `port=0\n${entries[at].map(({ text }) => `${text}\n`).join("")}`]),
  );
  const kept = Object.fromEntries(NAMES.map((name, at) => [name, entries[at].flatMap(({ keys }) => keys)]));
  const secrets = Object.values(kept)
    .flat()
    .filter(({ length }) => length >= 12);
  const { read, call, restart, path, onDisk, stateText } = await project(files, { second: true });
  const seen = new Map<string, string>();
  const masked = new Set<string>();
  let shown = "";
  const look = async (name, options?) => {
    const text = await read(name, options);
    shown += text;
    if (text.includes("[REDACTED:")) masked.add(name);
    return text;
  };
  const send = async (tool, args) => {
    shown += JSON.stringify(await call(tool, args));
  };
  const save = async (name, content, road) => {
    if (road === "around") writeFileSync(path(name), content);
    else if (road === "renamed") [writeFileSync(path("draft"), content), renameSync(path("draft"), path(name))];
    else await send(`${road}__write_file`, { path: path(name), content });
  };

  for (const { name, does, road, number } of steps) {
    const server = road === "other" ? "other" : "fs";
    if (does === "restart") await restart();
    else if (does === "peek" || does === "clobber") {
      // A careless write through the guard, of a part of the file. Its question is declined.
      const part = await look(name, number % 2 ? { head: number } : { tail: number });
      if (does === "clobber" && masked.has(name)) await save(name, `${part}\n`, server);
    } else if (does === "read" || !seen.has(name)) seen.set(name, await look(name));
    else if (does === "edit") {
      await send(`${server}__edit_file`, {
        path: path(name),
        edits: [{ oldText: "port=", newText: `port=${number}` }],
      });
    } else if (does === "remove") {
      const oldText = seen.get(name).match(/GITHUB_TOKEN=.*/)?.[0];
      if (oldText === undefined) continue;
      await expect.poll(() => onDisk(name)).not.toContain("[REDACTED:");
      const key = onDisk(name).match(/GITHUB_TOKEN=(.*)/)[1];
      await send(`${server}__edit_file`, { path: path(name), edits: [{ oldText, newText: "# removed" }] });
      kept[name].splice(kept[name].indexOf(key), 1);
      seen.delete(name);
    } else {
      const text = seen.get(name);
      await save(name, does === "indent" ? text.replace(/^(?=.)/gm, "  ") : `# ${number}\n${text}`, road);
    }
  }
  await restart();

  for (const name of NAMES) {
    const words =
      onDisk(name)
        .replaceAll("\\n", "\n")
        .match(/[\w+/]+=*/g) ?? [];
    const keys = words.filter((word) => kept[name].includes(word));
    expect(keys, name).toEqual(kept[name]);
    expect(onDisk(name)).not.toContain("REDACTED");
  }
  const stored = stateText();
  expect(secrets.filter((secret) => shown.includes(secret) || stored.includes(secret))).toEqual([]);
}

test("no key is lost or shown, whatever is read, edited, written and restarted", {
  timeout: 60_000 * RUNS,
}, async () => {
  const contents = fc.array(fc.array(entry, { minLength: 1, maxLength: 5 }), { minLength: 3, maxLength: 3 });
  await fc.assert(fc.asyncProperty(contents, fc.array(step, { minLength: 20, maxLength: 30 }), play), {
    seed: SEED,
    numRuns: RUNS,
    endOnFailure: true,
    unbiased: true,
  });
});
