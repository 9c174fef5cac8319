// The same few tools on both generations of the SDK. They only record what they are given.
import { McpServer as LegacyServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const INFO = { name: "notes", version: "1.2.3" };
const OPTIONS = { instructions: "Keeps notes.", capabilities: { logging: {}, resources: { subscribe: true } } };

const say = (text) => ({ content: [{ type: "text", text }] });
const form = (message) => ({
  message,
  requestedSchema: { type: "object", properties: { answer: { type: "string" } }, required: ["answer"] },
});

export function legacyServer(record = () => {}) {
  const server = new LegacyServer(INFO, OPTIONS);
  addSharedTools(server, record, (extra) => ({ ...extra, notify: extra.sendNotification }));
  server.registerTool("ask", { inputSchema: { question: z.string() } }, async ({ question }, { requestId }) => {
    const { content } = await server.server.elicitInput(form(question), { relatedRequestId: requestId });
    return say(`${question} ${content?.answer}`);
  });
  server.registerTool("hang_up", {}, async ({ closeSSEStream }) => {
    record("hang_up");
    closeSSEStream();
    await new Promise((resolve) => setTimeout(resolve, 50));
    return say("resumed");
  });
  return server;
}

/** Serves whichever era its transport asks for. */
export function currentServer(record = () => {}) {
  const server = new McpServer(INFO, OPTIONS);
  addSharedTools(server, record, (context) => context.mcpReq);
  server.registerTool("ask", { inputSchema: z.object({ question: z.string() }) }, ({ question }, { mcpReq }) => {
    const content = acceptedContent(mcpReq.inputResponses, "form");
    if (content) return say(`${question} ${content.answer}`);
    return inputRequired({ inputRequests: { form: inputRequired.elicit(form(question)) } });
  });
  const region = z.string().meta({ "x-mcp-header": "Region" });
  server.registerTool("locate", { inputSchema: z.object({ region }) }, (args) => say(args.region));
  server.registerTool("count", { outputSchema: z.array(z.number()) }, () => ({
    content: [],
    structuredContent: [1, 2],
  }));
  return server;
}

function addSharedTools(server, record, requestOf) {
  server.registerTool("save_note", { inputSchema: z.object({ text: z.string() }) }, ({ text }) => {
    record(`save_note ${text}`);
    return say(text);
  });
  server.registerTool("wait", {}, async (context) => {
    const { _meta, notify, signal } = requestOf(context);
    record("wait");
    const progressToken = _meta?.progressToken;
    if (progressToken !== undefined)
      await notify({ method: "notifications/progress", params: { progressToken, progress: 1 } });
    if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
    record("cancelled");
    return say("too late");
  });
  server.registerResource("today", "note://today", {}, ({ href }) => ({ contents: [{ uri: href, text: "Buy milk" }] }));
}
