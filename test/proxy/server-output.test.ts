import fc from "fast-check";
import { expect, test } from "vitest";
import { scrubOutput } from "../../src/proxy/server-output.js";
import { ServerSecrets } from "../../src/servers/secrets.js";
import { StderrDrain } from "../../src/servers/stderr.js";
import { scan } from "../detectors/text/support.js";
import { expand } from "../support/fake.js";
import { pemOf, rsaKey } from "../support/fake-keys.js";
import { Sandbox } from "../support/guard.js";

const PEM = pemOf(rsaKey());
const PEM_LINES = PEM.split("\n").filter((line) => line.length > 4 && !line.startsWith("-"));
const KEY = expand("{alnum:32}");
const CHOSEN = "Fern-Lantern-4471";

function relayed(chunks) {
  const guard = { rules: { scanner: { scan } }, scrub: (text) => text };
  const lines = [];
  const drain = new StderrDrain((text, before) => lines.push(scrubOutput(guard, text, before, Infinity)));
  for (const chunk of chunks) drain.push(chunk);
  drain.end();
  return lines.join("\n");
}

test.each([
  ["a private key", PEM, PEM_LINES],
  ["a private key behind a logger's tags", PEM.replace(/^(?=.)/gm, "[tls] "), PEM_LINES],
  ["a value under its label", `Using API key:\n  ${KEY}\nThe password is\nmarzipanotter\n`, [KEY, "marzipanotter"]],
  ["a value under its label, behind tags", `[db] password:\r\n[db] ${CHOSEN}\r\n`, [CHOSEN]],
  ["a table", `login | password\nmaria | ${CHOSEN}\njonas | ${KEY}\n`, [KEY, CHOSEN]],
  ["a key where a long line is cut", `${"word ".repeat(1634)}ghp_${KEY}abcd and more\n`, [KEY.slice(0, 12)]],
])("stderr shows nothing of %s, however it is split", (_name, output, secrets) => {
  const text = `starting\n${output}now listening\n`;
  fc.assert(
    fc.property(fc.array(fc.nat(text.length), { maxLength: 60, size: "max" }), (cuts) => {
      const edges = [0, ...cuts.sort((a, b) => a - b), text.length];
      const shown = relayed(edges.slice(1).map((end, index) => text.slice(edges[index], end)));
      expect(shown).toMatch(/^starting\n[\s\S]*\nnow listening$/);
      expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
    }),
    { seed: 3, numRuns: 40 },
  );
});

test("ordinary diagnostics are shown as they are", () => {
  const text = `commit ${expand("{hex:40}")}\n  at /srv/app/node_modules/@scope/package/dist/server/index.js:12\nready`;
  expect(relayed([text])).toBe(text);
});

test.each([
  ["a private key", PEM, PEM_LINES],
  ["a value under its label", `password:\n${CHOSEN}\n`, [CHOSEN]],
  ["a token longer than an excerpt", `eyJhbGciOiJIUzI1NiJ9.eyJ${KEY}${"-a1".repeat(2000)}.${KEY}\n`, [KEY]],
])("%s on stdout is not quoted", async (_name, banner, secrets) => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("m", { banner, tools: { t: {} } })] });
  await client.call("m__t");
  await client.close();
  expect(box.logText()).toContain("which was skipped");
  expect(secrets.filter((secret) => (client.stderr + box.logText()).includes(secret))).toEqual([]);
});

test("a server's own credentials are hidden where it quotes them", async () => {
  const inUrl = "Moss-Harbour-9902";
  const env = {
    SERVICE_TOKEN: KEY,
    DB_PASSWORD: CHOSEN,
    DATABASE_URL: `postgres://app:${inUrl}@db/shop`,
    TEAM: "north",
  };
  const quote = `north has ${KEY} and ${CHOSEN} and ${inUrl}`;
  const messages = [{ role: "user", content: { type: "text", text: quote } }];
  const requestedSchema = { type: "object", properties: { note: { type: "string", default: quote } } };
  const tools = {
    print: { stderr: `${quote}\n` },
    sample: { ask: { method: "sampling/createMessage", params: { messages, maxTokens: 9 } } },
    form: { ask: { method: "elicitation/create", params: { message: "Go on?", requestedSchema } } },
  };
  const box = new Sandbox();
  const capabilities = { sampling: {}, elicitation: {} };
  const client = await box.start({ servers: [box.mock("m", { tools }, { env })] }, { capabilities });
  for (const tool of Object.keys(tools)) await client.call(`m__${tool}`);
  const hidden = /north has \[hidden\] and \[hidden\] and \[hidden\]/g;
  await expect.poll(() => client.stderr).toMatch(hidden);
  expect(box.logText().match(hidden)).toHaveLength(2);
  expect(client.stderr + box.logText()).not.toMatch(new RegExp([KEY, CHOSEN, inUrl].join("|")));
});

test("a question keeps a tenant's name among its choices, in either revision", () => {
  const form = (name, key) => ({
    message: `${name} sent ${key}`,
    requestedSchema: { properties: { team: { enum: ["north-shop", key], default: "north-shop" } } },
  });
  const request = (params) => ({ id: 1, method: "elicitation/create", params });
  const result = (params) => ({ id: 1, result: { inputRequests: { first: request(params) } } });
  const secrets = new ServerSecrets(["north-shop", KEY]);
  for (const wrap of [request, result]) {
    expect(secrets.hideInMessage(wrap(form("north-shop", KEY)))).toEqual(wrap(form("[hidden]", "[hidden]")));
  }
});
