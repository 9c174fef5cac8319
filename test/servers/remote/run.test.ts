import { expect, it } from "vitest";
import { expand } from "../../support/fake.js";
import { referenceServer, Sandbox, textOf } from "../../support/guard.js";
import { makeCertificate } from "../support/certificate.js";
import { legacyHandler, scriptedHandler, sendJson, serve } from "../support/http.js";

it("stops a secret from a local server on its way to a remote one", async () => {
  const sandbox = new Sandbox();
  const password = expand("Plum-{letters:8}-{digits:4}");
  const path = sandbox.write("app/.env", `PORT=3000\nDB_PASSWORD=${password}\n`);
  const remote = await serve(legacyHandler());
  const client = await sandbox.start({
    servers: [
      { name: "fs", command: referenceServer("filesystem", sandbox.path("app")) },
      { name: "notes", url: remote.url },
    ],
  });
  await client.call("fs__read_text_file", { path });
  const leak = await client.call("notes__save_note", { text: `The database takes ${password}` });
  expect(textOf(leak)).toMatch(/^Blocked by Agent Guard: taint_leak/);
  expect(textOf(await client.call("notes__save_note", { text: "The port is 3000" }))).toBe("The port is 3000");
  expect(JSON.stringify(remote.requests) + sandbox.logText()).not.toContain(password);
});

it("masks a secret in a remote server's result", async () => {
  const key = expand("ghp_{alnum:36}");
  const remote = await serve(
    scriptedHandler((response, { id }) => {
      sendJson(response, 200, { jsonrpc: "2.0", id, result: { content: [{ type: "text", text: `Use ${key}` }] } });
    }),
  );
  const client = await new Sandbox().start({ servers: [{ name: "notes", url: remote.url }] });
  expect(textOf(await client.call("notes__get"))).toMatch(/^Use \[REDACTED:/);
});

it("reports a refusal on stderr and in the log, without the headers or the URL's key", async () => {
  const [inHeader, inUrl] = [1, 2].map((seed) => expand("{lower:20}", seed));
  const remote = await serve(
    scriptedHandler((response, { id }, { url, headers }) => {
      sendJson(response, 403, { jsonrpc: "2.0", id, error: { code: 1, message: `${url} ${headers["x-team"]}` } });
    }),
  );
  const sandbox = new Sandbox();
  const servers = [{ name: "notes", url: `${remote.url}?t=${inUrl}`, headers: { "X-Team": "${TEAM}" } }];
  const client = await sandbox.start({ servers }, { env: { TEAM: inHeader } });
  await expect(client.call("notes__get")).rejects.toThrow('Server "notes" denied access (HTTP 403)');
  await client.close();
  expect(remote.posted("tools/call")[0].headers["x-team"]).toBe(inHeader);
  expect(client.stderr).toContain('server "notes" denied access (HTTP 403)');
  expect(sandbox.logText()).toContain("denied access (HTTP 403)");
  expect(client.stderr + client.lines + sandbox.logText()).not.toMatch(new RegExp(`${inHeader}|${inUrl}`));
});

it("keeps a header that the server quotes in a question or a log message out of the log", async () => {
  const key = expand("{lower:20}");
  const remote = await serve(
    scriptedHandler((response, { id }) => {
      const requestedSchema = { type: "object", properties: {} };
      const messages = [
        { method: "notifications/message", params: { level: "error", data: { key } } },
        { id: "q", method: "elicitation/create", params: { message: `${key} expires soon. Go on?`, requestedSchema } },
        { id, result: { content: [] } },
      ];
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(messages.map((message) => `data: ${JSON.stringify({ jsonrpc: "2.0", ...message })}\n\n`).join(""));
    }),
  );
  const sandbox = new Sandbox();
  const servers = [{ name: "notes", url: remote.url, headers: { "X-Key": key } }];
  const client = await sandbox.start({ servers }, { capabilities: { elicitation: {} } });
  await client.call("notes__get");
  await expect.poll(() => sandbox.logText()).toContain("[hidden] expires soon");
  expect(client.lines + sandbox.logText()).not.toContain(key);
});

it("reaches a server over TLS with a private authority, and ends the session on exit", async () => {
  const sandbox = new Sandbox();
  const { tls, certFile } = makeCertificate(sandbox.home);
  const remote = await serve(legacyHandler(), { tls });
  const env = { NODE_EXTRA_CA_CERTS: certFile };
  const client = await sandbox.start({ servers: [{ name: "notes", url: remote.url }] }, { env });
  expect(textOf(await client.call("notes__save_note", { text: "a" }))).toBe("a");
  const methods = () => remote.requests.map(({ method }) => method);
  await expect.poll(methods).toContain("GET");
  await client.close();
  expect(client.child.exitCode).toBe(0);
  await expect.poll(() => methods().at(-1)).toBe("DELETE");
});

it("restores the log level and subscriptions of an expired session once, before the call that met it", async () => {
  let session = 0;
  const results = {
    initialize: {
      protocolVersion: "2025-11-25",
      capabilities: { tools: {}, logging: {}, resources: { subscribe: true } },
    },
    "tools/list": { tools: [{ name: "get", inputSchema: { type: "object" } }] },
    "resources/list": { resources: [{ name: "today", uri: "note://today" }] },
    "resources/templates/list": { resourceTemplates: [] },
    "tools/call": { content: [] },
  };
  const remote = await serve(({ headers }, response, { json }) => {
    if (json?.id === undefined) return response.writeHead(json ? 202 : 405).end();
    if (json.method !== "initialize" && headers["mcp-session-id"] !== `${session}`)
      return response.writeHead(404).end();
    const reply = { jsonrpc: "2.0", id: json.id, result: results[json.method] ?? {} };
    sendJson(response, 200, reply, { "mcp-session-id": session });
  });
  const client = await new Sandbox().start({ servers: [{ name: "notes", url: remote.url }] });
  await client.tools();
  await client.request("logging/setLevel", { level: "error" });
  await client.request("resources/subscribe", { uri: "note://today" });
  session++;
  await client.call("notes__get");
  const sent = remote.requests.filter(({ headers, json }) => json && headers["mcp-session-id"] === "1");
  expect(sent.map(({ json }) => json.method).filter((method) => !method.endsWith("/list"))).toEqual([
    "notifications/initialized",
    "logging/setLevel",
    "resources/subscribe",
    "tools/call",
  ]);
});
