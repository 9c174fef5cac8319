import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { bridgeRevisions } from "../../../src/servers/modern/adapter.js";
import { Cancellation } from "../../../src/wire/cancellation.js";
import { Peer } from "../../../src/wire/peer.js";
import type { TransportEvents } from "../../../src/wire/transport.js";

const META = "io.modelcontextprotocol/";
const REFUSAL = { error: { code: -32022, message: "Unsupported", data: { supported: ["2026-07-28"] } } };
const INITIALIZE_PARAMS = {
  protocolVersion: "2025-06-18",
  capabilities: { elicitation: {} },
  clientInfo: { name: "c", version: "1" },
};
const ACCEPT = { result: { action: "accept" } };

const elicit = (message, more = {}) => ({ method: "elicitation/create", params: { message, ...more } });
const needs = (fields) => ({ result: { resultType: "input_required", ...fields } });
const done = (fields = {}) => ({ result: { resultType: "complete", ...fields } });

afterEach(() => void vi.useRealTimers());

/** Joins a client to a scripted server. A script's entry gives the reply to a method, or undefined for none. */
async function connect(
  script,
  { capabilities = INITIALIZE_PARAMS.capabilities, offers = {}, answer = () => ACCEPT } = {},
) {
  const [sent, questions, notifications] = [[], [], []];
  const methods = {
    initialize: () => REFUSAL,
    "server/discover": () => done({ supportedVersions: ["2026-07-28"], capabilities: offers }),
    ...script,
  };
  let events: TransportEvents;
  const notify = (method, params) => events.message({ jsonrpc: "2.0", method, params });
  const server = {
    async send(message) {
      sent.push(JSON.parse(JSON.stringify(message)));
      const reply = await methods[message.method]?.(message.params, { notify, events, id: message.id });
      if (reply) events.message({ jsonrpc: "2.0", id: message.id, ...reply });
    },
    async close() {},
  };
  const connectServer = (given) => {
    events = given;
    return server;
  };
  const client = new Peer(bridgeRevisions(connectServer), {
    name: "Server",
    request: (request) => questions.push(request) && answer(request),
    notification: (method, params) => notifications.push({ method, params }),
    closed() {},
    screen: (reason) => reason,
  });
  onTestFinished(() => client.transport.close());
  const initializeReply = await client.request("initialize", { ...INITIALIZE_PARAMS, capabilities });
  const call = (params = {}, options?) => client.request("tools/call", { name: "t", ...params }, options);
  const sentAs = (method) => sent.filter((message) => message.method === method);
  return { client, call, initializeReply, sent, sentAs, questions, notifications, notify, events };
}

describe("the handshake", () => {
  it("leaves an older server's messages alone", async () => {
    const result = { resultType: "complete", ttlMs: 1 };
    const { sent, call } = await connect({ initialize: () => ({ result: {} }), "tools/call": () => ({ result }) });
    expect((await call()).result).toBe(result);
    expect(sent.map(({ params }) => params)).toEqual([INITIALIZE_PARAMS, { name: "t" }]);
  });

  it.each([-32022, -32601, -32600])("is made from discovery after the error %i", async (code) => {
    const serverInfo = { name: "s", version: "2" };
    const shared = { capabilities: { tools: {} }, instructions: "Hi" };
    const { initializeReply } = await connect({
      initialize: () => ({ error: { code, message: "No" } }),
      "server/discover": () =>
        done({ ...shared, supportedVersions: ["2026-07-28"], _meta: { [`${META}serverInfo`]: serverInfo } }),
    });
    expect(initializeReply).toEqual({ result: { ...shared, protocolVersion: "2025-06-18", serverInfo } });
  });

  it.each([
    ["refuses discovery", () => ({ error: { code: -32601, message: "Unknown" } })],
    ["offers only a later revision", () => done({ supportedVersions: ["2099-01-01"], capabilities: {} })],
    ["exits", (_params, { events }) => events.closed("exited with code 1")],
    ["stays silent", () => void setImmediate(() => vi.advanceTimersByTime(10_000))],
  ])("ends with the first refusal if the server %s", async (_name, discover) => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    expect((await connect({ "server/discover": discover })).initializeReply).toEqual(REFUSAL);
  });
});

describe("a request", () => {
  it("carries the envelope and the log level, and nothing that no longer exists", async () => {
    const { client, call, sent } = await connect({ "tools/call": () => done() });
    client.notify("notifications/initialized");
    expect(await client.request("ping")).toEqual({ result: {} });
    expect(await client.request("logging/setLevel", { level: "info" })).toEqual({ result: {} });
    await call({
      extra: 1,
      requestState: "forged",
      _meta: { traceparent: "00", [`${META}clientCapabilities`]: { roots: {} } },
    });
    expect(sent.slice(2).map(({ params }) => params)).toEqual([
      {
        name: "t",
        extra: 1,
        _meta: {
          traceparent: "00",
          [`${META}protocolVersion`]: "2026-07-28",
          [`${META}clientCapabilities`]: INITIALIZE_PARAMS.capabilities,
          [`${META}clientInfo`]: INITIALIZE_PARAMS.clientInfo,
          [`${META}logLevel`]: "info",
        },
      },
    ]);
  });

  it("gets its result without the newer fields, and its error unchanged", async () => {
    const _meta = { [`${META}serverInfo`]: {}, own: 1 };
    const error = { code: 7, message: "No", data: [1] };
    const { client, call } = await connect({
      "resources/read": () => done({ contents: [], extra: 1, ttlMs: 0, cacheScope: "private", _meta }),
      "tools/call": () => ({ error }),
    });
    expect(await client.request("resources/read")).toEqual({ result: { contents: [], extra: 1, _meta: { own: 1 } } });
    expect(await call()).toEqual({ error });
  });

  it("fails if it is answered with a task", async () => {
    const { call } = await connect({ "tools/call": () => ({ result: { resultType: "task" } }) });
    expect((await call()).error.message).toBe('The server sent a result of the type "task", which is not supported.');
  });

  it("fails alone if its reply is unreadable", async () => {
    const unreadable = (_params, { events, id }) => events.unreadable({ id, reason: "is too long", excerpt: "" });
    const { call } = await connect({
      "tools/call": (params, peer) => (params.big ? unreadable(params, peer) : done()),
    });
    const replies = await Promise.all([call({ big: true }), call()]);
    expect(replies).toMatchObject([
      { error: { message: "The server sent a reply that is too long." } },
      { result: {} },
    ]);
  });
});

describe("input_required", () => {
  it("keeps the answers and state of parallel calls apart, round by round", async () => {
    const script = ({ name, requestState = "", inputResponses }) =>
      requestState.length < 2
        ? needs({ inputRequests: { [`q${requestState}`]: elicit(name) }, requestState: requestState + name })
        : done({ requestState, inputResponses });
    const answer = ({ params }) =>
      new Promise((resolve) =>
        setTimeout(resolve, params.message === "a" ? 20 : 0, { result: { to: params.message } }),
      );
    const { call, sentAs } = await connect({ "tools/call": script }, { answer });
    expect(await Promise.all([call({ name: "a" }), call({ name: "b" })])).toEqual([
      { result: { requestState: "aa", inputResponses: { qa: { to: "a" } } } },
      { result: { requestState: "bb", inputResponses: { qb: { to: "b" } } } },
    ]);
    expect(new Set(sentAs("tools/call").map(({ id }) => id)).size).toBe(6);
  });

  it("asks for sampling, roots and a visit to a URL", async () => {
    const inputRequests = {
      a: { method: "sampling/createMessage", params: { maxTokens: 1 } },
      b: { method: "roots/list" },
      c: elicit("Pay", { mode: "url", url: "https://example.com" }),
    };
    const { call, questions } = await connect(
      { "tools/call": ({ inputResponses }) => (inputResponses ? done(inputResponses) : needs({ inputRequests })) },
      { capabilities: { sampling: {}, roots: {}, elicitation: { url: {} } } },
    );
    expect(Object.keys((await call()).result)).toEqual(["a", "b", "c"]);
    expect(questions).toMatchObject([
      inputRequests.a,
      inputRequests.b,
      { params: { elicitationId: expect.any(String) } },
    ]);
  });

  it.each([
    [
      { method: "sampling/createMessage" },
      "The server needs sampling for this request, which the client does not offer.",
    ],
    [{ method: "roots/list" }, "or the config does not relay (roots: true)"],
    [elicit("Pay", { mode: "url" }), "needs elicitation by URL"],
    [{ method: "tools/call" }, "The server asked for input of an unknown kind."],
    [null, "The server asked for input of an unknown kind."],
  ])("asks nothing if it cannot ask %j", async (question, message) => {
    const { call, questions } = await connect({
      "tools/call": () => needs({ inputRequests: { a: elicit("Name?"), question } }),
    });
    expect((await call()).error.message).toContain(message);
    expect(questions).toEqual([]);
  });

  it("ends the call if a question is refused", async () => {
    const { call, sentAs } = await connect(
      { "tools/call": () => needs({ inputRequests: { a: elicit("Password?") } }) },
      { answer: () => ({ error: { code: 9, message: "Blocked" } }) },
    );
    expect(await call()).toEqual({
      error: { code: 9, message: "The server's elicitation/create was not answered: Blocked" },
    });
    expect(sentAs("tools/call")).toHaveLength(1);
  });

  it.each([
    [{ inputRequests: { a: elicit("Again?") } }, "still asked for input after 20 rounds", 20],
    [{ requestState: "busy" }, "still asked for input after 20 rounds", 20],
    [{ inputRequests: { ...Array(21).fill(elicit("?")) } }, "asked more than 20 questions at once", 1],
    [{}, "asked for input without saying which", 1],
  ])("has limits (%#)", async (fields, reason, rounds) => {
    const { call, sentAs } = await connect({ "tools/call": () => needs(fields) });
    vi.useFakeTimers();
    const [reply] = await Promise.all([call(), vi.runAllTimersAsync()]);
    expect(reply.error.message).toBe(`The server ${reason}.`);
    expect(sentAs("tools/call")).toHaveLength(rounds);
  });

  it("gives the user minutes in the browser", async () => {
    vi.useFakeTimers({ now: 0 });
    const inputRequests = { a: elicit("Pay", { mode: "url" }) };
    const script = ({ requestState }) => {
      if (requestState === undefined) return needs({ inputRequests, requestState: "paying" });
      return Date.now() < 150_000 ? needs({ requestState }) : done();
    };
    const { call } = await connect({ "tools/call": script }, { capabilities: { elicitation: { url: {} } } });
    expect((await Promise.all([call(), vi.runAllTimersAsync()]))[0]).toEqual({ result: {} });
  });

  it("keeps progress rising from round to round", async () => {
    const script = ({ _meta: { progressToken }, inputResponses }, { notify }) => {
      for (const progress of [0, 1]) notify("notifications/progress", { progressToken, progress, total: 1 });
      return inputResponses ? done() : needs({ inputRequests: { a: elicit("Go on?") } });
    };
    const updates = [];
    await (await connect({ "tools/call": script })).call({}, { onProgress: (update) => updates.push(update) });
    expect(updates.map(({ progress, total }) => `${progress}/${total}`)).toEqual(["0/1", "1/1", "2/3", "3/3"]);
  });

  it("withdraws the question when the call is cancelled, and sends no further round", async () => {
    const cancellation = new Cancellation();
    const { call, questions, sentAs } = await connect(
      { "tools/call": () => needs({ inputRequests: { a: elicit("Name?") } }) },
      { answer: () => new Promise((resolve) => setTimeout(() => resolve(cancellation.cancel("stop") ?? ACCEPT))) },
    );
    await call({}, { cancellation });
    await new Promise(setImmediate);
    expect(questions[0].cancellation.reason).toBe("stop");
    expect(sentAs("tools/call")).toHaveLength(1);
  });

  it("cancels the round that is running", async () => {
    const cancellation = new Cancellation();
    const script = ({ inputResponses }) =>
      inputResponses ? cancellation.cancel("stop") : needs({ inputRequests: { a: elicit("Name?") } });
    const { call, sentAs } = await connect({ "tools/call": script });
    await call({}, { cancellation });
    await new Promise(setImmediate);
    expect(sentAs("notifications/cancelled")).toMatchObject([{ params: { requestId: sentAs("tools/call")[1].id } }]);
  });
});

describe("subscriptions", () => {
  const LISTEN = "subscriptions/listen";
  const offers = { tools: { listChanged: true }, prompts: {}, resources: { subscribe: true } };
  const acknowledge = ({ notifications }, { notify }) =>
    notify("notifications/subscriptions/acknowledged", { notifications });

  it("keep one stream open for what is subscribed now", async () => {
    const { client, sentAs, notifications } = await connect({ [LISTEN]: acknowledge }, { offers });
    expect(await client.request("resources/subscribe", { uri: "note://a" })).toEqual({ result: {} });
    await client.request("resources/unsubscribe", { uri: "note://a" });
    expect(sentAs(LISTEN).map(({ params }) => params.notifications)).toEqual([
      { toolsListChanged: true },
      { toolsListChanged: true, resourceSubscriptions: ["note://a"] },
      { toolsListChanged: true },
    ]);
    const closed = sentAs("notifications/cancelled").map(({ params }) => params.requestId);
    expect(closed).toEqual([sentAs(LISTEN)[0].id, sentAs(LISTEN)[1].id]);
    expect(notifications).toEqual([]);
  });

  it("refuse a resource that the server leaves out of its acknowledgement", async () => {
    const { client } = await connect({ [LISTEN]: (_params, peer) => acknowledge({ notifications: {} }, peer) });
    const { error } = await client.request("resources/subscribe", { uri: "note://a" });
    expect(error.message).toBe("The server does not report changes to this resource.");
  });

  it.each([
    ["ends", (id) => ({ id, ...done() })],
    ["cancels", (requestId) => ({ method: "notifications/cancelled", params: { requestId } })],
  ])("reopen a stream that the server %s, and have the lists read again", async (_name, ending) => {
    const { events, sentAs, notifications } = await connect({ [LISTEN]: acknowledge }, { offers });
    vi.useFakeTimers();
    events.message(ending(sentAs(LISTEN)[0].id));
    await vi.advanceTimersByTimeAsync(1000);
    expect(sentAs(LISTEN)).toHaveLength(2);
    expect(notifications).toMatchObject([{ method: "notifications/tools/list_changed" }]);
  });

  it.each([
    [-32601, 1],
    [-32603, 8],
  ])("back off from the error %i", async (code, triesInAMinute) => {
    vi.useFakeTimers();
    const { sentAs, initializeReply } = await connect(
      { [LISTEN]: () => ({ error: { code, message: "No" } }) },
      { offers },
    );
    await vi.advanceTimersByTimeAsync(60_000);
    expect(initializeReply).toHaveProperty("result");
    expect(sentAs(LISTEN)).toHaveLength(triesInAMinute);
  });
});
