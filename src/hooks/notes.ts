import { type Allowed, noteFor, type Refused } from "../guard/verdict.js";
import type { HookClient } from "./client.js";
import { joinParagraphs } from "./output.js";

const MASKED =
  "Agent Guard masked some values in this result as placeholders in square brackets that start with REDACTED. " +
  "The real values are still where they were.";

const EDIT_AROUND =
  "Keep placeholders out of what you write: edit only the text beside them, and do not replace the whole file.";

const NOT_IN_COMMANDS = "A command can read such a value from its file or variable, but cannot hold a placeholder.";

/** The guard's note on a result. What becomes of a placeholder depends on the client. */
export function noteOn({ note, decisions }: Allowed<unknown>, client: HookClient): string | undefined {
  if (note === undefined || !decisions.some(({ action }) => action === "redact")) return note;
  const others = noteFor(decisions.filter(({ action }) => action !== "redact"));
  return joinParagraphs(`${MASKED} ${adviceOf(client)}`, others);
}

export function refusalOf({ text, decisions }: Refused, client: HookClient): string {
  const hasPlaceholder = decisions.some(
    ({ finding }) => finding.placeholder || finding.detection === "stale_placeholder",
  );
  return hasPlaceholder ? `${text}\n${adviceOf(client)}` : text;
}

/** For an event that the guard could not judge. */
export function breakdownText(error: unknown): string {
  return [
    "Blocked by Agent Guard: this could not be checked.",
    `Why: ${(error as Error).message}`,
    "Tell the user to mend that. agent-guard doctor checks the set-up, and agent-guard init --undo removes it.",
  ].join("\n");
}

function adviceOf({ editAdvice = EDIT_AROUND }: HookClient): string {
  return `${editAdvice} ${NOT_IN_COMMANDS}`;
}
