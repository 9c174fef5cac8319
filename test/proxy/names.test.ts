import fc from "fast-check";
import { expect, test } from "vitest";
import { exposedNames, prefixFor } from "../../src/util/exposed-names.js";
import { Sandbox, textOf } from "../support/guard.js";

test("names are always legal, short enough and distinct", () => {
  const name = fc.oneof(fc.string({ unit: "binary", minLength: 1, maxLength: 80 }), fc.stringMatching(/^[ab_.]{1,5}$/));
  const server = fc.record({ name, isPrefixed: fc.boolean(), tools: fc.uniqueArray(name) });
  fc.assert(
    fc.property(
      fc.uniqueArray(server, { selector: (each) => each.name }),
      fc.integer({ min: 20, max: 128 }),
      (servers, limit) => {
        const all = servers.map((each) => each.name);
        const items = servers.flatMap(({ name, isPrefixed, tools }) =>
          tools.map((tool) => ({ prefix: prefixFor(name, all), isPrefixed, name: tool })),
        );
        const names = exposedNames(items, limit);
        expect(names.filter((each) => !/^[\w-]+$/.test(each) || each.length > limit)).toEqual([]);
        expect(new Set(names).size).toBe(items.length);
        expect(exposedNames(items.toReversed(), limit).toReversed()).toEqual(names);
      },
    ),
    { seed: 3, numRuns: 300 },
  );
});

async function answersOf(client) {
  const names = await client.toolNames();
  return Object.fromEntries(await Promise.all(names.map(async (name) => [textOf(await client.call(name)), name])));
}

const toolsAnswering = (...names) => ({ tools: Object.fromEntries(names.map((name) => [name, { text: name }])) });

test("long names are shortened, and rules and the log use the full name", async () => {
  const box = new Sandbox();
  const [first, second] = ["a", "b"].map((letter) => "x".repeat(54) + letter);
  const client = await box.start({
    servers: [box.mock("billing-reports", toolsAnswering(first, second))],
    exceptions: [{ tool: `billing-reports__${first}`, action: "allow" }],
  });
  const exposed = await answersOf(client);
  expect([exposed[first].length, exposed[second].length]).toEqual([46, 46]);
  expect((await client.call(exposed[first], { command: "rm -rf x" })).isError).toBeUndefined();
  expect((await client.call(exposed[second], { command: "rm -rf x" })).isError).toBe(true);
  expect(box.records("call").at(-1).tool).toBe(`billing-reports__${second}`);
  await expect.poll(() => client.stderr).toContain(`exposed as ${exposed[first]}`);
});

test("illegal characters and separators inside names leave every tool callable", async () => {
  const box = new Sandbox();
  const servers = [
    box.mock("acme.docs", toolsAnswering("page.get", "page_get")),
    box.mock("a", toolsAnswering("b__c")),
    box.mock("a__b", toolsAnswering("c")),
  ];
  expect(await answersOf(await box.start({ servers }))).toEqual({
    "page.get": expect.stringMatching(/^acme_docs__page_get_\w{6}$/),
    page_get: "acme_docs__page_get",
    b__c: expect.stringMatching(/^a__b__c_\w{6}$/),
    c: expect.stringMatching(/^a__b__c_\w{6}$/),
  });
});

test("a bare name that two servers want is reported and goes to neither, even before the first list", async () => {
  const box = new Sandbox();
  const slow = { ...toolsAnswering("search"), startDelayMs: 1200 };
  const client = await box.start({
    servers: [
      box.mock("a", toolsAnswering("search", "own"), { prefix: false }),
      box.mock("b", slow, { prefix: false }),
    ],
  });
  await expect(client.call("search")).rejects.toThrow("Unknown tool");
  expect(await client.toolNames()).toEqual(["a__search", "own", "b__search"]);
  await expect.poll(() => client.stderr).toContain("clashes");
});
