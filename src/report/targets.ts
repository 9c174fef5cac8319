import { notableArguments } from "./arguments.js";
import { type Call, knowsAccess, pathsOf } from "./calls.js";

/** One piece of what a call was aimed at. */
interface TargetPart {
  readonly kind: "subject" | "write" | "read" | "arguments";
  readonly text: string;
}

/** What a call was aimed at and the arguments that matter, as raw text. */
export function targetParts(call: Call): TargetPart[] {
  const { commands = [], paths = [], hosts = [], tables = [] } = call.targets;
  // A command names its own files and hosts. What it changes is still worth spelling out.
  const isCommand = commands.length > 0;
  const named: TargetPart[] = [
    { kind: "subject", text: commands.join("; ") },
    { kind: "write", text: pathsOf(call, "write").join(", ") },
    { kind: "read", text: isCommand ? "" : pathsOf(call, "read").join(", ") },
    { kind: "subject", text: isCommand || knowsAccess(call) ? "" : paths.join(", ") },
    { kind: "subject", text: isCommand ? "" : hosts.join(", ") },
  ];
  const parts = named.filter(({ text }) => text !== "");
  const notable = notableArguments(call).join(", ");
  if (parts.length === 0) {
    // A table's name does not say what was done to it.
    const text = tables.length > 0 ? `${tables.join(", ")}: ${call.args_summary}` : notable || call.args_summary;
    return [{ kind: "subject", text }];
  }
  return notable === "" ? parts : [...parts, { kind: "arguments", text: notable }];
}

/** The same on one line. */
export function describeTarget(call: Call): string {
  return targetParts(call)
    .map(({ kind, text }) => (kind === "read" || kind === "write" ? `${kind} ${text}` : text))
    .join("  ");
}

/** A key that is equal for calls which a reader would take for repeats. */
export function repeatKey(call: Call): string {
  const findings = call.detections.map(({ type, rule, when, matched_source }) => [type, rule, when, matched_source]);
  return JSON.stringify([call.tool, call.phase, call.verdict, describeTarget(call), findings]);
}
