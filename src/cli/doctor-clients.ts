import type { ClientStatus } from "../clients/hooks/status.js";
import { hookClient } from "../hooks/table.js";
import { paint } from "../report/screen.js";
import { formatTable } from "../report/table.js";
import { displayText } from "./init-layout.js";

type Row = [label: string, text: string];

/** By the results that a client lets a hook replace: what is masked, and what cannot be. */
const MASKING = {
  all: ["secrets in every result", []],
  successes: ["secrets in the results of calls that succeed", ["masking a failed call's output"]],
  mcp: ["secrets in the results of MCP tools", ["masking its own tools' output"]],
  none: ["only what comes from behind the proxy", ["masking its own tools' output"]],
} as const;

/** Prints what is guarded in each client that is installed. False if hooks or an entry that should run do not. */
export function reportClients(clients: readonly ClientStatus[]): boolean {
  for (const client of clients) {
    const rows = [...hookRows(client), ...serverRows(client)].map(([label, text]) => [`  ${label}`, displayText(text)]);
    console.log(`${paint("bold", client.name)}\n${formatTable(rows)}\n`);
  }
  return clients.every(({ hooks, entryFaults }) => hooks !== "faulty" && entryFaults.length === 0);
}

function hookRows({ site, hooks, faults, config }: ClientStatus): Row[] {
  if (!site) return [["Out of reach", "its own tools, since it has no hooks"]];
  const faultRows = faults.map((fault): Row => [paint("red", "Hooks"), fault]);
  if (hooks === "faulty") return faultRows;
  if (hooks === "absent") {
    return [[paint("yellow", "Hooks"), "Missing, so its own tools are unguarded. Run: agent-guard init"], ...faultRows];
  }
  const { can, wasRun } = hookClient(site.id);
  const [masked, unmasked] = MASKING[can.replace];
  const outOfReach = [
    ...unmasked,
    ...(can.rewrite ? [] : ["restoring a placeholder"]),
    ...(can.ask ? [] : ["asking you in its own prompt"]),
    ...(site.blindSpots ?? []),
  ];
  return [
    ["Hooks", config === undefined ? "on, as you set them up" : `on, with the config ${config}`],
    [
      "Guarded",
      `its own tools, and any MCP server outside the proxy${wasRun ? "" : " (untested: this client was never run)"}`,
    ],
    ["Masked", masked],
    ["Out of reach", outOfReach.join("; ")],
  ];
}

function serverRows({ hooks, proxied, direct, entryFaults }: ClientStatus): Row[] {
  const rows: [string, string[]][] = [
    ["Behind the proxy", proxied],
    [hooks === "on" ? "Through the hooks" : paint("yellow", "Unguarded servers"), direct],
    ...entryFaults.map((fault): [string, string[]] => [paint("red", "Entry"), [fault]]),
  ];
  return rows.filter(([, names]) => names.length > 0).map(([label, names]) => [label, [...new Set(names)].join(", ")]);
}
