// A scriptable MCP server that runs nothing. It appends every line it receives to a file and answers from a spec.
// Usage: node mock-server.mjs SPEC.json RECORD.jsonl. The spec's keys are described in guard.ts.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [specFile, recordFile] = process.argv.slice(2);
const spec = () => JSON.parse(readFileSync(specFile, "utf8"));
const record = (line) => appendFileSync(recordFile, `${line}\n`);
const write = (text) => process.stdout.write(text);
const send = (message) => write(`${banner}${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({
  content: [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }],
});

const waiting = new Map();
let nextId = 0;

function ask(request) {
  const id = nextId++;
  send({ id, ...request });
  return new Promise((resolve) => waiting.set(id, resolve));
}

function page(key, items = [], cursor = "0") {
  const { pageSize = items.length, stuckCursor } = spec();
  if (stuckCursor) return { [key]: items, nextCursor: "same" };
  const end = Number(cursor) + pageSize;
  return { [key]: items.slice(Number(cursor), end), nextCursor: end < items.length ? String(end) : undefined };
}

function toolList() {
  const { tools = {}, rawTools = [] } = spec();
  const named = Object.entries(tools).map(([name, tool]) => ({
    name,
    inputSchema: { type: "object" },
    ...tool.definition,
  }));
  return [...named, ...rawTools];
}

async function perform(step, { id, params }, line) {
  if (step.stderr) process.stderr.write(step.stderr.repeat(step.repeat ?? 1));
  for (const message of step.progress ?? []) {
    const progressToken = step.progressToken ?? params._meta?.progressToken;
    if (progressToken !== undefined)
      send({ method: "notifications/progress", params: { progressToken, progress: 1, message } });
  }
  for (const notification of step.notify ?? []) send(notification);
  if (step.delayMs) await sleep(step.delayMs);
  if (step.exit !== undefined) process.exit(step.exit);
  if (step.hang) return undefined;
  if (step.raw) {
    const bytes = Buffer.from(`${step.raw.replace("$ID", JSON.stringify(id))}\n`);
    if (!step.byteByByte) return void write(bytes);
    for (const byte of bytes)
      await new Promise((written) => process.stdout.write(Buffer.of(byte), () => setTimeout(written, 1)));
    return undefined;
  }
  if (step.error) return { error: step.error };
  if (step.ask) return { result: text(await ask(step.ask)) };
  if (step.env) return { result: text({ env: process.env, argv: process.argv.slice(4), cwd: process.cwd() }) };
  if (step.echo) return { result: text(step.echo === "line" ? line : params.arguments) };
  const chosen = step.by ? step.texts[params.arguments[step.by]] : step.text;
  return { result: step.result ?? text((chosen ?? "ok").repeat(step.stderr ? 1 : (step.repeat ?? 1))) };
}

async function answer(request, line) {
  const { method, params = {} } = request;
  const now = spec();
  const step = method === "tools/call" ? now.tools?.[params.name] : now.methods?.[method];
  if (step) return perform(step, request, line);
  switch (method) {
    case "initialize": {
      await sleep(now.startDelayMs ?? 0);
      while (spec().held) await sleep(10);
      const capabilities = { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true }, logging: {} };
      const serverInfo = { name: "mock", version: "1" };
      return {
        result: { protocolVersion: params.protocolVersion, capabilities, serverInfo, instructions: now.instructions },
      };
    }
    case "tools/list":
      return { result: page("tools", toolList(), params.cursor) };
    case "prompts/list":
      return { result: page("prompts", now.prompts, params.cursor) };
    case "resources/list":
      return {
        result: page(
          "resources",
          Object.keys(now.resources ?? {}).map((uri) => ({ uri, name: uri })),
          params.cursor,
        ),
      };
    case "resources/templates/list":
      return {
        result: { resourceTemplates: (now.templates ?? []).map((uriTemplate) => ({ uriTemplate, name: uriTemplate })) },
      };
    case "resources/read":
      return { result: { contents: [{ uri: params.uri, text: now.resources?.[params.uri] ?? "generated" }] } };
    case "resources/subscribe":
    case "resources/unsubscribe":
    case "logging/setLevel":
      return { result: {} };
    default:
      return { error: { code: -32601, message: "Method not found" } };
  }
}

function beStubborn(detached) {
  const script = "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)";
  record(JSON.stringify({ pid: spawn(process.execPath, ["-e", script], { stdio: "inherit", detached }).pid }));
  process.on("SIGTERM", () => {});
  setInterval(() => {}, 1000);
}

record(JSON.stringify({ pid: process.pid }));
const { stubborn, exitAtStart, banner = "" } = spec();
if (stubborn) beStubborn(stubborn === "detached");
if (exitAtStart) {
  process.stderr.write(`${exitAtStart}\n`);
  process.exit(1);
}

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    record(line);
    const message = JSON.parse(line);
    if (message.method === undefined) return waiting.get(message.id)?.(message);
    if (message.id === undefined) return;
    const reply = await answer(message, line);
    if (reply) send({ id: message.id, ...reply });
  })
  .on("close", () => stubborn || process.exit(0));
