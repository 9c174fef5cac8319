import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { builtInRuleIds, RULE_SETS } from "../../src/detectors/catalogue.js";
import { expand } from "../support/fake.js";
import { Sandbox } from "../support/guard.js";

const toolFor = (examplesAre, text) => {
  if (examplesAre === "result") return { text };
  const params = { message: text, requestedSchema: { type: "object", properties: { value: { type: "string" } } } };
  return examplesAre === "elicitation" ? { ask: { method: "elicitation/create", params } } : {};
};

test.each(RULE_SETS)(
  "$title: every example gets its verdict from the built proxy",
  async ({ rules, detections, examplesAre }) => {
    const cases = rules.flatMap(({ id, examples }) =>
      Object.entries(examples).flatMap(([kind, texts]) => texts.map((text) => ({ id, kind, text: expand(text) }))),
    );
    const isFromServer = examplesAre === "result" || examplesAre === "elicitation";
    const tools = isFromServer
      ? Object.fromEntries(cases.map(({ text }, index) => [`t${index}`, toolFor(examplesAre, text)]))
      : { t: {} };
    const box = new Sandbox();
    // Nobody is there to answer a question.
    const config = { servers: [box.mock("m", { tools })], actions: { destructive_action: "block" } };
    const client = await box.start(config, { capabilities: { elicitation: {} } });
    for (const [index, { text }] of cases.entries()) {
      await (isFromServer ? client.call(`m__t${index}`) : client.call("m__t", { [examplesAre]: text }));
    }

    const records = box
      .records(examplesAre === "result" ? "result" : "call")
      .filter(({ tool }) => examplesAre !== "elicitation" || tool === "elicitation/create");
    expect(records).toHaveLength(cases.length);
    for (const [index, { id, kind, text }] of cases.entries()) {
      const fired = records[index].detections.some(({ type, rule }) => type === detections[0] && rule === id);
      expect.soft(fired, `${id} should ${kind}: ${text.slice(0, 200)}`).toBe(kind === "match");
    }
  },
);

test("rule ids are distinct, and the catalogue knows each one that the source can raise", () => {
  const ids = builtInRuleIds();
  expect(ids.filter((id, index) => ids.indexOf(id) !== index)).toEqual([]);
  const sources = ["detectors", "taint", "guard"].flatMap((folder) =>
    readdirSync(`src/${folder}`, { recursive: true }).flatMap((name) =>
      name.endsWith(".ts") ? readFileSync(`src/${folder}/${name}`, "utf8") : [],
    ),
  );
  const raised = sources.flatMap((source) => [...source.matchAll(/\b(?:rule|id): "(\w+)"/g)].map(([, id]) => id));
  // The guard's own failures and halts are no findings, so no exception can name them.
  expect([...new Set(raised)].filter((id) => !ids.includes(id)).sort()).toEqual(["fail_closed", "kill_switch"]);
});
