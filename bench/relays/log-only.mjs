// The limit for a proxy that keeps a hash-chained log: it checks nothing, takes no lock, and appends one record a message.
import { spawn } from "node:child_process";
import { hash } from "node:crypto";
import { openSync, writeSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const [program, ...args] = process.argv.slice(2);
const server = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const log = openSync(join(homedir(), "log-only.log"), "a");
let previous = "";

function relay(from, to) {
  const pieces = [];
  from
    .on("end", () => to.end())
    .on("data", (chunk) => {
      pieces.push(chunk);
      if (chunk.at(-1) !== 0x0a) return;
      for (const line of Buffer.concat(pieces.splice(0)).toString().trimEnd().split("\n")) {
        const message = JSON.parse(line);
        const resultHash = hash("sha256", message.result?.content?.[0].text ?? "");
        const record = JSON.stringify({ ts: new Date().toISOString(), params: message.params, resultHash, previous });
        previous = hash("sha256", record);
        writeSync(log, `${record} ${previous}\n`);
        to.write(`${JSON.stringify(message)}\n`);
      }
    });
}

relay(process.stdin, server.stdin);
relay(server.stdout, process.stdout);
