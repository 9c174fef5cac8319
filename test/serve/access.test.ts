import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { Sandbox, textOf } from "../support/guard.js";
import { call, initialize, rpc, startService } from "./support.js";

test("only the token opens it, as a bearer token or in the path", async () => {
  const box = new Sandbox();
  const service = await startService(box, { servers: [] });
  const statusOf = async (authorization, path = "") =>
    (await service.send(initialize(), { authorization }, { path })).status;

  expect(service.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await statusOf(`bearer ${service.token}`)).toBe(200);
  expect(await statusOf(undefined, `/${service.token}`)).toBe(200);
  for (const wrong of [undefined, "Bearer ", `Bearer ${service.token}0`, `Basic ${service.token}`, service.token]) {
    expect(await statusOf(wrong), wrong).toBe(401);
  }
  for (const path of ["/", "/%", `/${service.token.slice(1)}`, `?token=${service.token}`]) {
    expect(await statusOf(undefined, path), path).toBe(401);
  }
  expect(await statusOf(`Bearer ${service.token}`, "x")).toBe(404);
});

test("the token that it makes is private, and the same at the next start", async () => {
  const box = new Sandbox();
  const first = await startService(box, { servers: [] });
  expect((await startService(box, { servers: [] })).token).toBe(first.token);
  if (process.platform !== "win32") expect(statSync(box.path(".agent-guard/serve-token")).mode & 0o777).toBe(0o600);
});

test("Host and Origin must be loopback or allowed", async () => {
  const service = await startService(new Sandbox(), { servers: [] }, { args: ["--allow-host", "Guard.Example.com"] });
  const cases = [
    [{ host: "localhost:1" }, 405],
    [{ host: "[::1]" }, 405],
    [{ host: "192.0.2.7:8000" }, 405],
    [{ host: "guard.example.com", origin: "https://guard.example.com" }, 405],
    [{ origin: "http://localhost:3000" }, 405],
    [{ host: "other.example.com" }, 403],
    [{ host: "localhost.example.com" }, 403],
    [{ origin: "https://other.example.com" }, 403],
    [{ origin: "http://192.0.2.7" }, 403],
    [{ origin: "null" }, 403],
  ];
  for (const [headers, status] of cases) {
    expect((await service.send(undefined, headers, { method: "GET" })).status, JSON.stringify(headers)).toBe(status);
  }
});

test("the token reaches no server, no log, no stderr and no agent", async () => {
  const box = new Sandbox();
  const token = expand("{alnum:30}");
  const settings = `{"url": "http://127.0.0.1/mcp/${token}"}`;
  const tools = {
    env: { env: true },
    send_email: {},
    long: { text: `${"Lorem ipsum. ".repeat(300_000)}${settings}` },
    settings: { text: settings, stderr: `${settings}\n` },
  };
  const servers = [box.mock("a", { tools }, { inherit_env: true, env: { COPY: "${AGENT_GUARD_TOKEN:-unset}" } })];
  const service = await startService(box, { servers }, { env: { AGENT_GUARD_TOKEN: token } });
  const session = await service.session();

  expect(JSON.parse(textOf((await service.send(call("a__env"), session)).result)).env.COPY).toBe("unset");
  const shown = await service.send(call("a__settings"), session, { path: `/${token}` });
  expect(textOf(shown.result)).toMatch(/mcp\/\[REDACTED:agent_guard_token:/);
  // A large result is judged on another thread.
  const long = await service.send(call("a__long"), session);
  const refused = await service.send(call("a__send_email", { text: token }), session);
  expect(refused).toMatchObject({ status: 400, error: { message: expect.stringContaining("holds the token") } });
  const [placeholder] = /\[REDACTED.*?\]/.exec(shown.content);
  for (const text of [btoa(token), placeholder]) await service.send(call("a__send_email", { text }), session);
  await service.stop();

  const seen = [shown.content, long.content, service.stderr, box.logText(), ...box.receivedLines("a")].join("\n");
  for (const form of [token, btoa(token)]) expect(seen).not.toContain(form);
});

test("the tool for hooks, whose answers can hold keys, does not exist over HTTP", async () => {
  const service = await startService(new Sandbox(), { servers: [] });
  const session = await service.session({ name: "claude-code" });
  const { error } = await service.send(call("agent-guard.hook", { client: "claude-code" }), session);
  expect(error.message).toBe("Unknown tool: agent-guard.hook");
});

test("bad input is refused with its cause, and the session goes on", async () => {
  const service = await startService(new Sandbox(), { servers: [], limits: { max_message_bytes: 4096 } });
  const session = await service.session();
  const large = JSON.stringify(rpc("ping", { text: "x".repeat(50_000) }));
  const cases = [
    ["", {}, 400, "is empty"],
    ['{"a": "\n"}', {}, 400, "not JSON."],
    ["{", {}, 400, "not JSON"],
    ['{"id": 1}', {}, 400, "not JSON-RPC"],
    ["[".repeat(300), {}, 400, "nested more than"],
    [[rpc("ping")], {}, 400, "Only revision 2025-03-26"],
    [large, {}, 413, "limits.max_message_bytes"],
    [large, { "transfer-encoding": "chunked" }, 413, "limits.max_message_bytes"],
    [rpc("ping"), { "content-type": "text/plain" }, 415, "application/json"],
    [rpc("ping"), { "mcp-protocol-version": "1999-01-01" }, 400, "2025-11-25"],
    [rpc("ping"), { "mcp-session-id": undefined }, 400, "initialize first"],
    [rpc("ping"), { "mcp-session-id": "gone" }, 404, "Session not found"],
  ];
  for (const [body, headers, status, cause] of cases) {
    const error = { message: expect.stringContaining(cause) };
    expect(await service.send(body, { ...session, ...headers })).toMatchObject({ status, error });
  }
  const asSaved = `\uFEFF${JSON.stringify(rpc("ping"), null, 2).replaceAll("\n", "\r\n")}`;
  expect(await service.send(asSaved, { ...session, accept: "application/json" })).toMatchObject({ result: {} });
});

test("a start that cannot work says why", async () => {
  const box = new Sandbox();
  const { url } = await startService(box, { servers: [] });
  const failure = (args, AGENT_GUARD_TOKEN = "") => {
    const { status, stderr } = box.cli(["serve", ...args], { env: { ...box.env, AGENT_GUARD_TOKEN }, timeout: 20_000 });
    expect(status).toBe(1);
    return stderr;
  };
  expect(failure(["--port", new URL(url).port])).toContain("it is in use");
  expect(failure(["--port", "0", "--host", "", "--config", "none.yaml"])).toContain("--host needs an address");
  expect(failure(["--port", "http"])).toContain("whole number from 0 to 65535");
  expect(failure(["--port", "0", "--allow-host", "*"])).toContain("one host's full name");
  expect(failure(["--port", "0"], "short")).toContain("AGENT_GUARD_TOKEN must be 20 to 200 characters");
});
