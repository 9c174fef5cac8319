import dns from "node:dns";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { expand } from "../../support/fake.js";
import { lastingPort } from "../../support/listen.js";
import { makeCertificate } from "../support/certificate.js";
import { legacyHandler, scriptedHandler, sendJson, serve } from "../support/http.js";
import { said, scratchHome, supervise } from "../support/supervise.js";

let home: string;
beforeEach(() => {
  home = scratchHome();
});

const STATUSES = [
  [401, {}, "wants a login (HTTP 401). Run: agent-guard login notes"],
  [403, {}, "denied access (HTTP 403)"],
  [
    403,
    { "www-authenticate": 'Bearer error="insufficient_scope", scope="notes:write"' },
    'denied access (HTTP 403). For the scope it asks for, run: agent-guard login notes --scope "notes:write"',
  ],
  [403, { "www-authenticate": 'Bearer scope="$(touch x)"' }, "denied access (HTTP 403)"],
  [429, { "retry-after": "30" }, "is limiting requests (HTTP 429). Try again in 30 s"],
  [429, {}, "is limiting requests (HTTP 429). Try again later"],
  [500, {}, "answered HTTP 500 Internal Server Error"],
  [404, {}, "answered HTTP 404 Not Found"],
];

describe.each(STATUSES)("HTTP %i %j", (status, headers, reason) => {
  it("is named when it ends the handshake", async () => {
    const { url } = await serve((_request, response) => response.writeHead(status, headers).end("<h1>No</h1>"));
    expect((await supervise({ url })).lost).toEqual([reason]);
  });

  it("fails one call and not the one beside it", async () => {
    let finishSlow: () => void;
    const remote = await serve(
      scriptedHandler((response, { id, params }) => {
        if (params.name === "slow") finishSlow = () => sendJson(response, 200, { jsonrpc: "2.0", id, ...said("done") });
        else response.writeHead(status, headers).end();
      }),
    );
    const { call, problems, lost } = await supervise({ url: remote.url });
    const slow = call("slow");
    await expect.poll(() => finishSlow, { interval: 5 }).toBeDefined();
    expect((await call("refused")).error.message).toBe(`Server "notes" ${reason}`);
    finishSlow();
    expect(await slow).toEqual(said("done"));
    expect({ problems, lost }).toEqual({ problems: [reason], lost: [] });
    expect(remote.posted("tools/call")).toHaveLength(2);
  });
});

it("keeps a JSON-RPC error that comes with an error status", async () => {
  const error = { code: -31999, message: "Quota used up", data: { plan: "free" } };
  const { url } = await serve(
    scriptedHandler((response, { id, params }) =>
      sendJson(response, Number(params.name), { jsonrpc: "2.0", id, error }),
    ),
  );
  const { call } = await supervise({ url });
  expect(await call("500")).toEqual({ error });
  const message = 'Server "notes" is limiting requests (HTTP 429). Try again later (Quota used up)';
  expect(await call("429")).toEqual({ error: { ...error, message } });
});

it.each([
  ["a web page", (response) => response.end("<html>"), "sent a reply that is not JSON"],
  ["no body", (response) => response.writeHead(202).end(), "sent a reply that is empty or answers another request"],
  ["a dropped connection", (response) => response.destroy(), "dropped the connection before it answered (ECONNRESET)"],
  [
    "half a body",
    (response) => response.write("{", () => response.destroy()),
    "closed the connection before it answered",
  ],
])("fails a call that is answered with %s, and does not repeat it", async (_name, answer, reason) => {
  const remote = await serve(scriptedHandler(answer));
  expect((await (await supervise({ url: remote.url })).call("pay")).error.message).toBe(`Server "notes" ${reason}`);
  expect(remote.posted("tools/call")).toHaveLength(1);
});

it("sets no time limit on a call", async () => {
  const HOURS = 3 * 3600_000;
  const { url } = await serve(
    scriptedHandler(async (response, { id }) => {
      await vi.advanceTimersByTimeAsync(HOURS);
      sendJson(response, 200, { jsonrpc: "2.0", id, ...said("done") });
    }),
  );
  const { call } = await supervise({ url });
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await call("slow")).toEqual(said("done"));
});

it("names a failed DNS look-up", async () => {
  const { port } = await serve(legacyHandler());
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((_host, _options, callback) => {
    setImmediate(callback, Object.assign(new Error("getaddrinfo ENOTFOUND"), { code: "ENOTFOUND" }));
  });
  onTestFinished(() => lookup.mockRestore());
  const { server, lost } = await supervise({ url: `http://localhost:${port}/mcp` });
  await server.stop();
  expect(lost).toEqual([`could not be found: no DNS answer for localhost:${port} (ENOTFOUND)`]);
});

it("names an untrusted certificate, and sends that server nothing", async () => {
  const { url, port, requests } = await serve(legacyHandler(), makeCertificate(home));
  expect((await supervise({ url })).lost).toEqual([
    `failed the TLS handshake at 127.0.0.1:${port} (DEPTH_ZERO_SELF_SIGNED_CERT). To trust a private authority, set NODE_EXTRA_CA_CERTS`,
  ]);
  expect(requests).toEqual([]);
});

it("picks up a server that was down at the start", async () => {
  const port = await lastingPort();
  const { server, lost } = await supervise({ url: `http://127.0.0.1:${port}/mcp` });
  expect(lost).toEqual([`could not be reached: 127.0.0.1:${port} refused the connection`]);
  await serve(legacyHandler(), { port });
  await expect.poll(() => server.isReady).toBe(true);
});

describe("credentials", () => {
  const [inHeader, inQuery, inPath, password] = [1, 2, 3, 4].map((seed) => expand("{alnum:24}", seed));

  it.each([200, 400, 401, 403])("are hidden when the server quotes them under HTTP %i", async (status) => {
    const { port } = await serve(
      scriptedHandler((response, { id }, { url, headers }) => {
        const message = `Bad key ${headers["x-key"].slice(7)} at ${url} for ${atob(headers.authorization.slice(6))}`;
        sendJson(response, status, { jsonrpc: "2.0", id, error: { code: 1, message, data: { headers } } });
      }),
    );
    const url = `http://ann:${password}@127.0.0.1:${port}/${inPath}/mcp?key=${inQuery}`;
    const { call, problems } = await supervise({ url, headers: { "X-Key": `Bearer ${inHeader}` } });
    const shown = JSON.stringify([await call("get"), problems]);
    expect(shown).toContain("Bad key [hidden] at /[hidden]/mcp?key=[hidden] for ann:[hidden]");
    expect(shown).not.toMatch(new RegExp([inHeader, inQuery, inPath, password, btoa(`ann:${password}`)].join("|")));
  });

  it("are hidden in a tool's own error, while the guard's words stay whole", async () => {
    const { url } = await serve(
      scriptedHandler((response, { id, params }) => {
        const result = { ...said(`Bad key ${inHeader}`).result, isError: true };
        sendJson(response, Number(params.name), { jsonrpc: "2.0", id, result });
      }),
    );
    const { call } = await supervise({ url, headers: { "X-Key": inHeader, "X-Client": "agent-guard" } });
    expect(await call("200")).toMatchObject(said("Bad key [hidden]"));
    expect((await call("401")).error.message).toContain("Run: agent-guard login notes");
  });

  it.each(["http", "sse"])("do not follow a redirect to another origin (%s)", async (transport) => {
    const other = await serve(legacyHandler());
    const { url } = await serve((_request, response) =>
      response.writeHead(307, { location: `${other.url}/${inPath}` }).end(),
    );
    const { lost } = await supervise({ url, transport, headers: { "X-Key": inHeader } });
    expect(lost).toEqual([
      `redirects to ${other.origin}, which is not followed. If you trust it, put it in the config`,
    ]);
    expect(other.requests).toEqual([]);
  });

  it("do not go to an SSE endpoint on another origin", async () => {
    const other = await serve(legacyHandler());
    const { url } = await serve((_request, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(`event: endpoint\ndata: ${other.url}\n\n`);
    });
    const { lost } = await supervise({ url, transport: "sse", headers: { "X-Key": inHeader } });
    expect(lost).toEqual(["did not name an address on its own origin to post messages to"]);
    expect(other.requests).toEqual([]);
  });

  it("follow a redirect within the origin", async () => {
    const handler = legacyHandler();
    const remote = await serve((request, response, seen) =>
      request.url === "/mcp" ? response.writeHead(307, { location: "/mcp/" }).end() : handler(request, response, seen),
    );
    const { call } = await supervise({ url: remote.url, headers: { "X-Key": inHeader } });
    expect(await call("save_note", { text: "a" })).toEqual(said("a"));
    expect(remote.posted("tools/call").at(-1)).toMatchObject({ url: "/mcp/", headers: { "x-key": inHeader } });
  });

  it("are not named in a redirect that never ends", async () => {
    const { url } = await serve((_request, response) => response.writeHead(307, { location: `/loop/${inPath}` }).end());
    expect((await supervise({ url })).lost).toEqual(["answered with redirects that cannot be followed"]);
  });
});
