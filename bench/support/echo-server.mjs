// One tool that echoes, on the SDK's own servers. Usage: node echo-server.mjs stdio|stream|json|stateless
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import { McpServer as SessionServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const mode = process.argv[2];
const inputSchema = z.object({ text: z.string() });

function echoServer(Server) {
  const server = new Server({ name: "echo", version: "1" });
  server.registerTool("echo", { inputSchema }, (args) => ({ content: [{ type: "text", text: args.text }] }));
  return server;
}

async function withSessions() {
  const sessions = new Map();
  return async (request, response) => {
    const id = request.headers["mcp-session-id"] ?? randomUUID();
    if (!sessions.has(id)) {
      const options = { sessionIdGenerator: () => id, enableJsonResponse: mode === "json" };
      sessions.set(id, new StreamableHTTPServerTransport(options));
      await echoServer(SessionServer).connect(sessions.get(id));
    }
    await sessions
      .get(id)
      .handleRequest(request, response, request.method === "POST" ? await json(request) : undefined);
  };
}

async function stateless() {
  const { createMcpHandler, McpServer } = await import("@modelcontextprotocol/server");
  const handler = createMcpHandler(() => echoServer(McpServer));
  return async (request, response) => {
    const { url, method, headers } = request;
    const answer = await handler.fetch(
      new Request(`http://${headers.host}${url}`, { method, headers, body: await text(request) }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  };
}

if (mode === "stdio") await echoServer(SessionServer).connect(new StdioServerTransport());
else {
  const http = createServer(await (mode === "stateless" ? stateless() : withSessions()));
  http.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
}
