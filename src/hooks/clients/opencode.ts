import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { fieldsOf } from "../../util/json-value.js";
import type { HookClient, Launch } from "../client.js";
import { brokenInstallText } from "../command-line.js";
import { splitMcpName } from "../mcp.js";
import { joinParagraphs } from "../output.js";
import { patch } from "../patch.js";
import { conversation, edit, fetchUrl, grep, list, read, shell, WEB_SEARCH, write } from "../tools.js";

/** An event is the arguments of one of a plugin's hooks, as the plugin below passes them on. */
export const OPENCODE: HookClient = {
  id: "opencode",
  name: "OpenCode",
  wasRun: true,
  // Changed input goes into the model's history.
  can: { ask: false, rewrite: false, replace: "successes" },
  tools: {
    bash: shell({ command: "command", workdir: "folder", description: "text" }),
    read: read({ filePath: "path" }),
    list: list({ path: "path" }),
    glob: list({ path: "path", pattern: "text" }),
    grep: grep({ path: "path", pattern: "text", include: "text" }),
    write: write({ filePath: "path", content: "text" }),
    edit: edit({ filePath: "path", oldString: "text", newString: "text" }),
    multiedit: edit({ filePath: "path", edits: "text" }),
    apply_patch: patch("patchText"),
    webfetch: fetchUrl({ url: "url" }),
    websearch: WEB_SEARCH,
    codesearch: WEB_SEARCH,
    ...conversation("task", "todowrite", "question"),
  },

  read({ hook, directory: cwd, servers, input, output }) {
    const { tool, sessionID: sessionId, callID: toolUseId, args } = fieldsOf(input);
    const name = String(tool);
    const known = Array.isArray(servers) ? servers.map((server) => String(server).replace(/[^\w-]/g, "_")) : [];
    const mcp = Object.hasOwn(this.tools, name) ? undefined : splitMcpName(name, "_", known);
    const call = { sessionId, toolUseId, cwd, tool, mcp };
    // The model is not shown the title or the metadata.
    const { title, metadata, attachments, ...shown } = fieldsOf(output);
    if (hook === "tool.execute.before") return { ...call, phase: "call", input: shown.args };
    return hook === "tool.execute.after" ? { ...call, phase: "result", input: args, output: shown } : undefined;
  },

  answerCall: ({ refusal }) => (refusal ? { json: { error: refusal } } : {}),

  answerResult({ refusal, output, note }, event) {
    if (refusal) return { json: { error: refusal } };
    if (output === undefined && !note) return {};
    const shown = fieldsOf(output ?? event.output);
    const noted = Array.isArray(shown.content)
      ? { content: [...shown.content, ...(note ? [{ type: "text", text: note }] : [])] }
      : { output: joinParagraphs(String(shown.output ?? ""), note) };
    return { json: { output: { ...shown, ...noted } } };
  },

  fail: (error) => ({ json: { error } }),

  files: (launch) => [{ name: "agent-guard.js", text: pluginFor(launch) }],
};

/** It runs the guard inside OpenCode. A plugin that fails to load is skipped, so this one loads whatever happens. */
function pluginFor({ script, config }: Launch): string {
  const library = pathToFileURL(join(dirname(script), "index.js"));
  return `// Written by agent-guard init, which replaces it.
export const AgentGuard = async ({ directory }) => {
  const hooks = import(${JSON.stringify(library)})
    .then(({ openHooks }) => openHooks(${JSON.stringify({ client: OPENCODE.id, config })}))
    .catch(() => ({ answer: () => ({ json: { error: ${JSON.stringify(brokenInstallText(OPENCODE))} } }) }));
  let servers = [];
  const on = (hook) => async (input, output) => {
    const { json } = await (await hooks).answer({ hook, directory, servers, input, output });
    if (json?.error) throw new Error(json.error);
    Object.assign(output, json?.output);
  };
  return {
    config: async ({ mcp }) => {
      servers = Object.keys(mcp ?? {});
    },
    "tool.execute.before": on("tool.execute.before"),
    "tool.execute.after": on("tool.execute.after"),
    dispose: async () => (await hooks).close?.(),
  };
};
`;
}
