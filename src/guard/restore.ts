import type { ClassifiedCall } from "../classify/types.js";
import type { Mention, Placeholders } from "../taint/placeholders.js";
import type { Visit } from "../taint/visit.js";
import type { GuardFinding } from "./occasion.js";
import { splice } from "./splice.js";
import { type Place, rewriteStrings } from "./strings.js";

export interface Restoration<Params> {
  readonly params: Params;
  readonly values: ReadonlySet<string>;
  /** One for each placeholder that is not simply on its way home. */
  readonly findings: readonly GuardFinding[];
}

const WHY = {
  stale: "The call holds a placeholder whose real value is not known here. Read it again, and use what you get.",
  runs: "The call puts a masked secret into a command, a query or a key, where it cannot be restored safely.",
  elsewhere: "The call carries a masked secret to somewhere other than where it was read.",
};

/** Puts secrets back in place of our placeholders. Whether the call may then go is decided from the findings. */
export function restorePlaceholders<Params>(
  params: Params,
  visit: Visit,
  placeholders: Placeholders,
): Restoration<Params> {
  const values = new Set<string>();
  let running: Set<string> | undefined;
  const findings: GuardFinding[] = [];
  const restored = rewriteStrings(params, false, (text, place) => {
    const mentions = placeholders.find(visit, text);
    if (mentions.length === 0) return text;
    running ??= textsThatRun(visit.call);
    const isInert = !place.isKey && !running.has(text);
    return splice(text, mentions, (mention) => {
      const finding = findingFor(mention, isInert, place);
      if (finding) findings.push(finding);
      if (mention.kind === "stale" || !isInert) return text.slice(mention.start, mention.end);
      values.add(mention.original);
      return mention.original;
    });
  });
  return { params: restored, values, findings };
}

function findingFor(mention: Mention, isInert: boolean, { name: argument }: Place): GuardFinding | undefined {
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
