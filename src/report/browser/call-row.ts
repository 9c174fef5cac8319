import { type Call, labelOf, outcomeOf } from "../calls.js";
import { eventFacts } from "../events.js";
import { describeOutcome } from "../findings.js";
import { localTime, shorten } from "../format.js";
import { targetParts } from "../targets.js";
import { callDetails } from "./call-details.js";
import { type Child, el } from "./dom.js";

const MAX_PART_LENGTH = 240;

/** A call, notice or event on a line or two, which opens to show all of it. */
export function callRow(call: Call, isOpen = false): HTMLElement {
  const { day, time } = localTime(call.ts);
  const summary = el(
    "summary",
    "",
    el("time", "muted", el("span", "", day), " ", time),
    badge(call),
    el("span", "what", call.phase === "event" ? eventLines(call) : callLines(call)),
  );
  const row = el("details", "call", summary);
  const fillIn = (): void => {
    if (row.childElementCount === 1) row.append(callDetails(call));
  };
  summary.addEventListener("click", fillIn);
  if (isOpen) fillIn();
  row.open = isOpen;
  return row;
}

export function badge(call: Call): HTMLElement {
  const isPlainEvent = call.phase === "event" && call.verdict === "allowed";
  return isPlainEvent ? el("span", "badge", "event") : el("span", `badge ${labelOf(call)}`, labelOf(call));
}

export function target(call: Call): HTMLElement {
  const parts = targetParts(call).map(({ kind, text }) => {
    const access = (kind === "read" || kind === "write") && [el("span", `access ${kind}`, kind), " "];
    return [el("span", kind === "arguments" ? "muted" : "", access, shorten(text, MAX_PART_LENGTH)), " "];
  });
  return el("code", "target", parts);
}

function callLines(call: Call): Child {
  const findings = [...new Set(call.detections.map(({ type }) => type))];
  const facts = [
    el("span", "", call.tool),
    outcomeOf(call) !== "completed" && el("strong", labelOf(call), describeOutcome(call)),
    findings.map((type) => el("span", "", type)),
    call.failure !== undefined && el("span", "", shorten(call.failure, MAX_PART_LENGTH)),
  ];
  return [target(call), el("span", "facts", facts)];
}

function eventLines(event: Call): Child {
  return [
    el("span", "", event.args_summary),
    eventFacts(event).map((fact) => el("strong", "", fact)),
    el("span", "facts", el("span", "", event.event), event.server !== "" && el("span", "", event.server)),
  ];
}
