// Usage: stdio-server.mjs legacy|dual|modern RECORD_FILE
import { appendFileSync } from "node:fs";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { currentServer, legacyServer } from "./sdk-servers.mjs";

const [era, recordFile] = process.argv.slice(2);
const record = (line) => appendFileSync(recordFile, `${line}\n`);

record("started");
if (era === "legacy") await legacyServer(record).connect(new StdioServerTransport());
else serveStdio(() => currentServer(record), { legacy: era === "dual" ? "serve" : "reject" });
