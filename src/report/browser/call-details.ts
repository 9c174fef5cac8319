import type { RecordedDetection } from "../../audit/record.js";
import { type Call, knowsAccess, pathsOf, wasRefused } from "../calls.js";
import { describeOutcome, exceptionCaveat, exceptionLines, findingFacts, nameFinding } from "../findings.js";
import { type Child, el, fill } from "./dom.js";
import { exactly, type FilterName, hrefOf } from "./query.js";

/** All that the page knows of a call, uncut. */
export function callDetails(call: Call): HTMLElement {
  const { hosts = [], commands = [], tables = [] } = call.targets;
  const isEvent = call.phase === "event";
  const text = (value: string | null | undefined): Child[] => (value ? [el("code", "", value)] : []);
  const links = (filter: FilterName, values: readonly (string | null | undefined)[]): Child[] =>
    values.flatMap((value) => (value ? el("a", { href: hrefOf(exactly(filter, value)) }, text(value)) : []));
  const fields: [label: string, values: Child[]][] = [
    ["Outcome", isEvent ? [] : [describeOutcome(call)]],
    ["Error", text(call.failure)],
    ["Tool", links("tool", [call.tool])],
    ["Arguments", isEvent ? [] : text(call.args_summary)],
    ["Details", text(call.details && JSON.stringify(call.details))],
    ["Commands", links("command", commands)],
    [wasRefused(call) ? "Would write" : "Writes", links("path", pathsOf(call, "write"))],
    [wasRefused(call) ? "Would read" : "Reads", links("path", pathsOf(call, "read"))],
    ["Paths", knowsAccess(call) ? [] : links("path", pathsOf(call))],
    ["Hosts", links("host", hosts)],
    ["Tables", links("table", tables)],
    ["Findings", call.detections.map(finding)],
    ["To allow it", advice(call)],
    ["Not scanned", text(call.scan_skipped)],
    ["Took", call.duration_ms === null ? [] : [`${call.duration_ms} ms`]],
    ["Logged", text(call.seq === null ? call.ts : `${call.ts}, record ${call.seq}`)],
    ["Server", text(call.server)],
    ["Client", links("client", [call.client])],
    ["Session", links("session", [call.session_id])],
    ["Run", text(call.parent_run_id)],
    ["Call", links("call", [call.call_id])],
  ];
  const rows = fields.map(
    ([label, values]) => values.length > 0 && [el("dt", "", label), values.map((value) => el("dd", "", value))],
  );
  return el("dl", "", rows);
}

export function callLink(id: string): HTMLElement {
  return el("a", { href: hrefOf({ call: id }) }, `call ${id}`);
}

/** The lines for the config's `exceptions`, or why there are none. */
export function advice(call: Call): Child[] {
  const caveat = exceptionCaveat(call);
  return caveat === undefined ? exceptionLines(call).map(copyable) : [el("p", "muted", caveat)];
}

function finding(detection: RecordedDetection): Child {
  const { action, enforced_action: enforced, source_call_id: source } = detection;
  return [
    el("code", "", `${nameFinding(detection)}: ${action}${enforced ? ` (${enforced} if enforcing)` : ""}`),
    findingFacts(detection).map((fact) => el("p", "", fact)),
    source !== undefined && el("p", "", "See ", callLink(source)),
  ];
}

function copyable(line: string): HTMLElement {
  const code = el("code", { tabindex: "0" }, line);
  const button = el("button", { type: "button", title: "Copy this line, to add under exceptions" }, "Copy");
  // Selected as well, so that it can be copied by hand where the browser withholds the clipboard.
  const selectLine = (): void => getSelection()?.selectAllChildren(code);
  code.addEventListener("focus", selectLine);
  button.addEventListener("click", () => {
    selectLine();
    navigator.clipboard?.writeText(line).then(
      () => fill(button, "Copied"),
      () => fill(button, "Selected"),
    );
  });
  return el("div", "exception", code, button);
}
