import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { listen } from "../../support/listen.js";
import { currentServer, legacyServer } from "./sdk-servers.mjs";

/** Serves `handle(request, response, seen)` on 127.0.0.1 until the test ends, and keeps what it was sent. */
export async function serve(handle, { port = 0, tls = undefined } = {}) {
  const requests = [];
  const listener = async (request, response) => {
    const body = await text(request).catch(() => undefined);
    // A request that was cut off, as at the end of a test, is owed no answer.
    if (body === undefined) return;
    const json = /^[{]/.test(body) ? JSON.parse(body) : undefined;
    const seen = { method: request.method, url: request.url, headers: request.headers, body, json };
    requests.push(seen);
    await handle(request, response, seen);
  };
  const listening = await listen(tls ? createTlsServer(tls, listener) : createServer(listener), port);
  const origin = `${tls ? "https" : "http"}://127.0.0.1:${listening.port}`;
  const posted = (method) => requests.filter(({ json }) => json?.method === method);
  return { origin, url: `${origin}/mcp`, requests, posted, ...listening };
}

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

/** The v1 SDK over Streamable HTTP, with sessions. */
export function legacyHandler(record?, options = {}) {
  const sessions = new Map();
  const servers = [];
  const handle = async (request, response, { json }) => {
    const id = request.headers["mcp-session-id"];
    if (id !== undefined) {
      if (sessions.has(id)) return sessions.get(id).handleRequest(request, response, json);
      return sendJson(response, 404, {
        jsonrpc: "2.0",
        id: null,
        error: { code: -32001, message: "Session not found" },
      });
    }
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (newId) => void sessions.set(newId, transport),
      ...options,
    });
    servers.push(legacyServer(record));
    await servers.at(-1).connect(transport);
    await transport.handleRequest(request, response, json);
  };
  return Object.assign(handle, { sessions, servers });
}

/** The v1 SDK over the older HTTP+SSE transport. */
export function sseHandler(record?) {
  const sessions = new Map();
  return async (request, response, { json }) => {
    const { pathname, searchParams } = new URL(request.url, "http://127.0.0.1");
    if (request.method === "GET") {
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, transport);
      // The SDK throws at a message for a stream that has closed.
      response.on("close", () => sessions.delete(transport.sessionId));
      return legacyServer(record).connect(transport);
    }
    if (pathname !== "/messages") return response.writeHead(405).end();
    const transport = sessions.get(searchParams.get("sessionId"));
    if (transport === undefined) return response.writeHead(404).end("Session not found");
    await transport.handlePostMessage(request, response, json);
  };
}

/** The v2 SDK, for both eras or for 2026-07-28 alone. */
export function currentHandler(era: "dual" | "modern", record?) {
  const handler = createMcpHandler(() => currentServer(record), { legacy: era === "dual" ? "stateless" : "reject" });
  const handle = async ({ url, method, headers }, response, { body }) => {
    const disconnect = new AbortController();
    response.on("close", () => response.writableEnded || disconnect.abort());
    const init = { method, headers, body: body || undefined, signal: disconnect.signal };
    const answer = await handler.fetch(new Request(`http://${headers.host}${url}`, init));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    await pipeline(answer.body ?? [], response).catch((error) => {
      // A client may hang up on its answer.
      if (error.code !== "ERR_STREAM_PREMATURE_CLOSE") throw error;
    });
  };
  return Object.assign(handle, { notify: handler.notify });
}

/** A bare server that lists the tool `get`, and leaves each `tools/call` to `onCall(response, message, seen)`. */
export function scriptedHandler(onCall, handshakeHeaders = {}) {
  return (_request, response, seen) => {
    const { json } = seen;
    if (json === undefined) return response.writeHead(405).end();
    if (json.method === "tools/call") return onCall(response, json, seen);
    if (json.method === "tools/list") {
      const tools = [{ name: "get", inputSchema: { type: "object" } }];
      return sendJson(response, 200, { jsonrpc: "2.0", id: json.id, result: { tools } });
    }
    if (json.method !== "initialize") return response.writeHead(202).end();
    const result = {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {} },
      serverInfo: { name: "x", version: "1" },
    };
    sendJson(response, 200, { jsonrpc: "2.0", id: json.id, result }, handshakeHeaders);
  };
}
