import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { MirroredHeaders } from "../../../src/servers/modern/headers.js";
import { parseJson } from "../../../src/wire/json.js";
import { currentHandler, serve } from "../support/http.js";
import { said, scratchHome, supervise } from "../support/supervise.js";

const mirrored = (header, type: unknown = "string") => ({ type, "x-mcp-header": header });

function learn(properties) {
  const headers = new MirroredHeaders();
  const tools = [{ name: "t", inputSchema: { type: "object", properties } }];
  const { result } = headers.learn({ method: "tools/list" }, { result: { tools } });
  const headersFor = (args) => headers.headersFor({ method: "tools/call", params: { name: "t", arguments: args } });
  return { isListed: result.tools.length === 1, headersFor };
}

it("mirrors nested, whole and boolean values, and leaves out what is null or absent", () => {
  const { isListed, headersFor } = learn({
    where: { type: "object", properties: { zone: mirrored("Zone") } },
    count: mirrored("Count", "integer"),
    dry: mirrored("Dry", "boolean"),
    note: mirrored("Note", ["string", "null"]),
    absent: mirrored("Absent"),
    "x-mcp-header": { type: "string" },
  });
  expect(isListed).toBe(true);
  expect(headersFor(parseJson('{"where":{"zone":"eu"},"count":42.0,"dry":false,"note":null}'))).toEqual({
    "mcp-protocol-version": "2026-07-28",
    "mcp-method": "tools/call",
    "mcp-name": "t",
    "mcp-param-zone": "eu",
    "mcp-param-count": "42",
    "mcp-param-dry": "false",
  });
});

it.each([
  { a: mirrored("") },
  { a: mirrored("A\r\nB") },
  { a: mirrored("A", "number") },
  { a: mirrored("Same"), b: mirrored("same") },
  { a: { type: "array", items: mirrored("A") } },
  { a: { anyOf: [mirrored("A")] } },
])("leaves out a tool with the properties %j", (properties) => {
  expect(learn(properties).isListed).toBe(false);
});

describe("with a real server", () => {
  beforeEach(() => void scratchHome());

  async function start() {
    const handler = currentHandler("modern");
    const remote = await serve(handler);
    return { handler, remote, ...(await supervise({ url: remote.url })) };
  }

  it("any value arrives and matches its header", async () => {
    const { server, call } = await start();
    await server.request("tools/list");
    const examples = [[""], [" padded "], ["a\r\nb: c"], ["=?base64?literal?="], ["eu-west"]];
    const property = fc.asyncProperty(fc.string({ unit: "grapheme" }), async (region) => {
      expect(await call("locate", { region })).toEqual(said(region));
    });
    await fc.assert(property, { seed: 8, numRuns: 25, examples });
  });

  it("a call that lacks a header has the tools listed again", async () => {
    const { call, methodsHeard } = await start();
    expect((await call("locate", { region: "eu" })).error.code).toBe(-32020);
    expect(methodsHeard()).toEqual(["notifications/tools/list_changed"]);
  });

  it("resources are read and watched", async () => {
    const { server, handler, notifications } = await start();
    const uri = "note://today";
    expect(await server.request("resources/read", { uri })).toEqual({
      result: { contents: [{ uri, text: "Buy milk" }] },
    });
    await server.request("resources/subscribe", { uri });
    handler.notify.resourceUpdated(uri);
    await expect
      .poll(() => notifications)
      .toContainEqual({ method: "notifications/resources/updated", params: { uri } });
  });

  it("output that is not an object is wrapped", async () => {
    const { server, call } = await start();
    const { tools } = (await server.request("tools/list")).result;
    expect(tools.find(({ name }) => name === "count")).not.toHaveProperty("outputSchema");
    expect((await call("count")).result).toEqual({ ...said("[1,2]").result, structuredContent: { result: [1, 2] } });
  });

  it("a gateway that refuses initialize with a bare 400 does not prevent discovery", async () => {
    const handler = currentHandler("modern");
    const { url } = await serve((request, response, seen) =>
      request.headers["mcp-method"] ? handler(request, response, seen) : response.writeHead(400).end(),
    );
    expect(await (await supervise({ url })).call("save_note", { text: "a" })).toEqual(said("a"));
  });
});
