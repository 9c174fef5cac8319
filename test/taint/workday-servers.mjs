// Small MCP servers on the SDK. The shell, git and the database do their work, in the folder that they start in.
// Issues and mail go to a file.  Usage: node workday-servers.mjs shell|git|postgres|github|email OUTBOX
import { execFile } from "node:child_process";
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const [name, outbox] = process.argv.slice(2);
const [text, texts] = [z.string(), z.array(z.string())];

const run = (program, ...args) =>
  new Promise((resolve) => {
    execFile(program, args, (error, stdout, stderr) => {
      resolve({ content: [{ type: "text", text: stdout + stderr }], isError: error !== null });
    });
  });

function deliver(args) {
  appendFileSync(outbox, `${JSON.stringify(args)}\n`);
  return { content: [{ type: "text", text: "Done" }] };
}

const TOOLS = {
  shell: { run_command: [{ command: text }, ({ command }) => run("sh", "-c", command)] },
  git: {
    git_add: [
      { repo_path: text, files: texts },
      ({ repo_path, files }) => run("git", "-C", repo_path, "add", "-f", ...files),
    ],
    git_commit: [
      { repo_path: text, message: text },
      ({ repo_path, message }) => run("git", "-C", repo_path, "commit", "-m", message),
    ],
  },
  postgres: { query: [{ sql: text }, ({ sql }) => run("sqlite3", "-json", "shop.db", sql)] },
  github: { create_issue: [{ owner: text, repo: text, title: text, body: text }, deliver] },
  email: { send_email: [{ to: text, subject: text, text, attachments: texts.optional() }, deliver] },
};

const server = new McpServer({ name, version: "1.0.0" });
for (const [tool, [inputSchema, handle]] of Object.entries(TOOLS[name]))
  server.registerTool(tool, { inputSchema }, handle);
await server.connect(new StdioServerTransport());
