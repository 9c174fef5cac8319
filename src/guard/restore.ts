import type { ClassifiedCall } from "../classify/types.js";
import type { CallContext } from "../taint/call-context.js";
import type { Mention, Placeholders } from "../taint/placeholders.js";
import type { GuardFinding } from "./inspection.js";
import { PLAIN_LAYOUT, type Position } from "./layout.js";
import { splice } from "./splice.js";
import { rewriteStrings } from "./strings.js";

export interface Restoration<Body> {
  readonly body: Body;
  readonly restored: ReadonlySet<string>;
  /** One for each placeholder that is not simply on its way back to where it was read. */
  readonly findings: readonly GuardFinding[];
}

const WHY = {
  stale: "The call holds a placeholder whose real value is not known here. Read it again, and use what you get.",
  runs: "The call puts a masked secret into a command, a query or a key, where it cannot be restored safely.",
  elsewhere: "The call carries a masked secret to somewhere other than where it was read.",
};

/** Puts secrets back in place of our placeholders. Whether the call may then go is decided from the findings. */
export function restorePlaceholders<Body>(
  written: Body,
  context: CallContext,
  placeholders: Placeholders,
): Restoration<Body> {
  const restored = new Set<string>();
  let running: Set<string> | undefined;
  const findings: GuardFinding[] = [];
  const body = rewriteStrings(written, PLAIN_LAYOUT, (text, position) => {
    const mentions = placeholders.find(context, text);
    if (mentions.length === 0) return text;
    running ??= textsThatRun(context.call);
    const isInert = !position.isKey && !running.has(text);
    return splice(text, mentions, (mention) => {
      const finding = findingFor(mention, isInert, position);
      if (finding) findings.push(finding);
      if (mention.kind === "stale" || !isInert) return text.slice(mention.start, mention.end);
      restored.add(mention.original);
      return mention.original;
    });
  });
  return { body, restored, findings };
}

function findingFor(mention: Mention, isInert: boolean, { name: argument }: Position): GuardFinding | undefined {
  if (mention.kind === "stale") {
    return { detection: "stale_placeholder", rule: "unknown_placeholder", why: WHY.stale, argument };
  }
  const secret = { detection: "secret_in_args", rule: mention.rule, argument } as const;
  if (!isInert) return { ...secret, why: WHY.runs, placeholder: "unrestorable" };
  if (mention.writeBack) return undefined;
  const span = { text: mention.original, start: 0, end: mention.original.length };
  return { ...secret, why: WHY.elsewhere, placeholder: "restorable", span };
}

function textsThatRun(call: ClassifiedCall): Set<string> {
  const parsed = new Set([...call.commands, ...call.sql].map(({ argument }) => argument));
  const running = call.arguments.filter(({ name, kind }) => kind === "command" || kind === "sql" || parsed.has(name));
  return new Set(running.map(({ value }) => value));
}
