// A program that embeds the guard. It prints the state of its process at each step, and the result of one call.
// Usage: node host.mjs CONFIG TOOL
import fs from "node:fs";
import http from "node:http";
import https from "node:https";

const [config, tool] = process.argv.slice(2);
const patchable = () => [process.emit, process.reallyExit, process.cwd, fs.close, http.globalAgent, https.globalAgent];
const originals = patchable();
const snapshot = () => ({
  listeners: process.eventNames().map((name) => [String(name), process.listenerCount(name)]),
  agents: [http, https].map(({ globalAgent }) => [{ ...globalAgent.options }, Object.keys(globalAgent.freeSockets)]),
  unpatched: patchable().map((value, index) => value === originals[index]),
});

const before = snapshot();
const { openSession } = await import("../../dist/index.js");
const imported = snapshot();
const session = openSession({ config });
const result = await session.callTool(tool, { text: "a" });
const working = snapshot();
await session.close();
const closed = snapshot();
console.log(JSON.stringify({ before, later: { imported, working, closed }, result }));
