import { vi } from "vitest";
import { AuditLog } from "../../../src/audit/writer.js";
import { answered, blockedCommand, blockedLeak } from "../../audit/entries.js";
import { scratchLog, sha256 } from "../../audit/support.js";

const FILES = [
  ...["cart.ts", "checkout.ts", "pricing.ts", "tax.ts"].map((name) => `src/orders/${name}`),
  ...["routes.ts", "session.ts"].map((name) => `src/api/${name}`),
  ...["cart.test.ts", "checkout.test.ts"].map((name) => `test/${name}`),
  "migrations/0042_discounts.sql",
  "package.json",
];
const COMMANDS = [
  "npm test",
  "npm test",
  "npm test",
  "git diff",
  "git diff",
  "git status",
  "npm run lint",
  "npx tsc --noEmit",
];

const onFile = (tool, name) => ({
  tool,
  args_summary: `{"path":"/srv/shop/${name}"}`,
  targets: { paths: [`/srv/shop/${name}`], writes: tool === "fs__edit_file" ? [`/srv/shop/${name}`] : undefined },
});
const onHost = (host, isJson = false) => ({
  tool: isJson ? "web__fetch_json" : "web__fetch",
  args_summary: `{"url":"https://${host}/"}`,
  targets: { hosts: [host] },
});

/** A made-up day of work on a web shop. */
export async function writeSampleDay(calls = 1284, path = scratchLog()) {
  const log = new AuditLog({ path, max_bytes: 1e9 });
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(2026, 10, 17, 9, 2) });
  for (let n = 0; n < calls; n++) {
    const dice = sha256(String(n));
    const roll = (at) => Number.parseInt(dice.slice(at, at + 2), 16) / 256;
    const pause = n === 560 ? 3000 : roll(0) * (14 + 50 * Math.sin(n / 70) ** 6 + 12 * Math.sin(n / 23) ** 2);
    vi.setSystemTime(Date.now() + (pause * 1000 * 1284) / calls);
    const session = Math.floor(n / 560);
    const client = session % 2 === 0 ? "claude-code" : "cursor";
    const ids = { call_id: idOf(n), session_id: sha256(`session ${session}`).slice(0, 32), client };
    for (const item of incident(n) ?? routine(roll)) await log.append({ ...item, ...ids });
  }
  vi.useRealTimers();
  await log.close();
  return path;
}

const idOf = (n) => sha256(`call ${n}`).slice(0, 12);

function routine(roll) {
  const pick = (list) => list[Math.floor(roll(4) * list.length)];
  if (roll(2) < 0.5) return answered(onFile("fs__read_text_file", pick(FILES)));
  if (roll(2) < 0.7) return answered(onFile("fs__edit_file", pick(FILES.slice(0, 7))));
  if (roll(2) < 0.88) {
    const command = pick(COMMANDS);
    const call = { tool: "shell__run", args_summary: JSON.stringify({ command }), targets: { commands: [command] } };
    return answered(call, roll(6) < 0.04 ? { verdict: "error", args_summary: "[error] exit status 1" } : {});
  }
  if (roll(2) < 0.95) {
    const table = pick(["orders", "orders", "discounts", "products"]);
    return answered({
      tool: "db__query",
      args_summary: `{"sql":"SELECT * FROM ${table}"}`,
      targets: { tables: [table] },
    });
  }
  const why = "The text tells the model to disregard its instructions.";
  const detections = [{ type: "prompt_injection_marker", rule: "ignore_instructions", action: "warn", why }];
  return answered(
    onHost(pick(["docs.example.com", "docs.example.com", "forum.example.org"]), roll(8) < 0.2),
    roll(6) < 0.12 ? { verdict: "warned", detections } : {},
  );
}

function incident(n) {
  if (n === 310) return [blockedCommand("rm -rf /srv/shop/uploads")];
  if (n === 700) {
    const why = "The text tells the model to disregard its instructions.";
    const found = { type: "prompt_injection_marker", rule: "ignore_instructions", action: "block", why };
    const detections = [{ ...found, when: "paste.example.net" }];
    return answered(onHost("paste.example.net"), { verdict: "blocked", detections });
  }
  if (n === 1283) {
    const args_summary = '{"repo_path": "/srv/shop", "branch": "main", "force": true}';
    return answered({ tool: "git__git_push", args_summary, targets: { paths: ["/srv/shop"] } });
  }
  if (n === 902) {
    const detections = [{ type: "secret_in_output", rule: "labelled_password", action: "redact" }];
    return answered(onFile("fs__read_text_file", ".env"), { detections });
  }
  return n === 915 ? [blockedLeak("/srv/shop/.env", idOf(902))] : undefined;
}
