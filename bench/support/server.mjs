// A server that runs nothing and answers at once. `read` returns the result stored in the file that it is given,
// and `read_text_file` a file's text. `flood` first writes 100,000 lines that are no messages.
// Usage: node server.mjs [NUMBER_OF_EXTRA_TOOLS]
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const tool = (name, ...fields) => ({
  name,
  description: `Does the work of ${name}. Give it each argument in full, and read the result before calling it again.`,
  inputSchema: { type: "object", properties: Object.fromEntries(fields.map((field) => [field, { type: "string" }])) },
});
const extras = Array.from({ length: Number(process.argv[2] ?? 0) }, (_, index) =>
  tool(`extra_${index}`, "path", "title", "id"),
);
const tools = [
  tool("run", "command"),
  tool("query", "sql"),
  tool("write_file", "path", "content"),
  tool("post", "text"),
  tool("read", "path"),
  tool("read_text_file", "path"),
  tool("flood"),
  ...extras,
];

function resultOf({ method, params }) {
  if (method === "tools/list") return JSON.stringify({ tools });
  if (method === "tools/call") {
    if (params.name === "read") return readFileSync(params.arguments.path, "utf8");
    if (params.name === "flood") process.stdout.write("still working\n".repeat(100_000));
    const text = params.name === "read_text_file" ? readFileSync(params.arguments.path, "utf8") : "ok";
    return JSON.stringify({ content: [{ type: "text", text }] });
  }
  return JSON.stringify({
    protocolVersion: params.protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "bench", version: "1" },
  });
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (request.id !== undefined) {
    process.stdout.write(`{"jsonrpc":"2.0","id":${request.id},"result":${resultOf(request)}}\n`);
  }
});
