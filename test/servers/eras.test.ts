import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { expand } from "../support/fake.js";
import { bundledServer, CLI, Sandbox, textOf } from "../support/guard.js";
import { enveloped } from "../support/modern.js";
import { currentHandler, legacyHandler, serve, sseHandler } from "./support/http.js";

const INFO = { name: "test", version: "1" };
const capabilities = { elicitation: { form: {} } };
const currentClient = (mode?) => [
  new Client(INFO, { capabilities, versionNegotiation: mode && { mode } }),
  StdioClientTransport,
  "elicitation/create",
];
const CLIENTS = {
  "the v1 client": () => [new LegacyClient(INFO, { capabilities }), LegacyTransport, ElicitRequestSchema],
  "the v2 client": () => currentClient(),
  "the v2 client on auto": () => currentClient("auto"),
  "the v2 client pinned to 2026-07-28": () => currentClient({ pin: "2026-07-28" }),
};
const ERAS = ["legacy", "dual", "modern"];

const child = (sandbox, era) => ({ name: era, command: bundledServer("notes", era, sandbox.path(era)) });
const recordsOf = (sandbox, era) => readFileSync(sandbox.path(era), "utf8").trim().split("\n");

async function connect(sandbox, [client, Transport, elicitation]) {
  const questions = [];
  client.setRequestHandler(elicitation, ({ params }) => {
    questions.push(params.message);
    return { action: "accept", content: { answer: "Blue" } };
  });
  onTestFinished(() => client.close());
  const args = [CLI, "run", "--config", sandbox.configFile];
  await client.connect(new Transport({ command: process.execPath, args, env: sandbox.env, stderr: "ignore" }));
  return { client, questions };
}

async function startOnce(sandbox) {
  const client = await sandbox.start();
  await client.tools();
  await client.close();
}

/** Lists, calls, is blocked and answers a question, on the server of each name. */
async function expectFullService({ client, questions }, names) {
  const { tools } = await client.listTools();
  for (const name of names) {
    const call = (tool, args) => client.callTool({ name: `${name}__${tool}`, arguments: args });
    expect(tools.map((tool) => tool.name)).toContain(`${name}__save_note`);
    expect(await call("save_note", { text: "hello" })).toMatchObject({ content: [{ type: "text", text: "hello" }] });
    const blocked = await call("save_note", { text: expand("ghp_{alnum:36}") });
    expect([blocked.isError, textOf(blocked)]).toEqual([
      true,
      expect.stringMatching(/^Blocked by Agent Guard: secret_in_args/),
    ]);
    expect(textOf(await call("ask", { question: "Which colour?" }))).toBe("Which colour? Blue");
    // The guard names the server that asks.
    expect(questions.splice(0)).toEqual([expect.stringMatching(new RegExp(`${name}.*Which colour`, "s"))]);
  }
}

describe.each(Object.entries(CLIENTS))("%s", (_name, makeClient) => {
  it("is served by a legacy, a dual-era and a modern-only child, each started once", async () => {
    const sandbox = new Sandbox();
    sandbox.configure({ servers: ERAS.map((era) => child(sandbox, era)) });
    // The probe of a first start has to start them, for their instructions.
    await startOnce(sandbox);
    for (const era of ERAS) sandbox.write(era, "");
    await expectFullService(await connect(sandbox, makeClient()), ERAS);
    for (const era of ERAS) expect(recordsOf(sandbox, era)).toEqual(["started", "save_note hello"]);
  });

  it("is served by remote servers of each kind", async () => {
    const records = [];
    const record = (line) => records.push(line);
    const handlers = {
      legacy: legacyHandler(record),
      sse: sseHandler(record),
      modern: currentHandler("modern", record),
    };
    const servers = [];
    for (const [name, handler] of Object.entries(handlers)) servers.push({ name, url: (await serve(handler)).url });
    const sandbox = new Sandbox();
    sandbox.configure({ servers });
    await expectFullService(await connect(sandbox, makeClient()), Object.keys(handlers));
    expect(records).toEqual(Array(3).fill("save_note hello"));
  });
});

it("inspects a modern server's question like any other", async () => {
  const sandbox = new Sandbox();
  sandbox.configure({ servers: [child(sandbox, "modern")] });
  const { client, questions } = await connect(sandbox, currentClient());
  const asking = client.callTool({ name: "modern__ask", arguments: { question: "Enter your GitHub password" } });
  await expect(asking).rejects.toThrow("Blocked by Agent Guard: elicitation_phishing");
  expect(questions).toEqual([]);
});

it.each(["SIGTERM", "SIGKILL"])("leaves no child, request or lock after a probe that ends with %s", async (signal) => {
  const sandbox = new Sandbox();
  const remote = await serve(legacyHandler());
  sandbox.configure({ servers: [child(sandbox, "modern"), { name: "remote", url: remote.url }] });
  await startOnce(sandbox);
  rmSync(sandbox.path("modern"));
  remote.requests.length = 0;
  const probe = sandbox.launch([process.execPath, CLI, "run"]);
  expect((await probe.request("server/discover", enveloped())).result.instructions).toContain("Keeps notes.");
  // A guard that is launched later gets its child to work, so a child of the probe would have left its mark by then.
  const control = new Sandbox();
  await (await control.start({ servers: [child(control, "modern")] })).tools();
  expect(existsSync(control.path("modern"))).toBe(true);
  probe.child.kill(signal);
  await probe.exited;
  expect([existsSync(sandbox.path("modern")), remote.requests]).toEqual([false, []]);
  expect(readdirSync(sandbox.home, { recursive: true }).filter((name) => /lock/.test(name))).toEqual([]);
});
