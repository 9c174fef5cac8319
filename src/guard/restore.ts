import type { ClassifiedCall } from "../classify/types.js";
import type { Finding } from "../detectors/finding.js";
import { linesOf, splice } from "../detectors/spans.js";
import type { SecretMatch } from "../detectors/text/types.js";
import type { CallContext } from "../taint/call-context.js";
import { rewriteEncodedPlaceholders } from "../taint/encoded-placeholders.js";
import type { SecretFile } from "../taint/files/secret-file.js";
import { type Mention, MentionFinder } from "../taint/mentions.js";
import type { GuardFinding } from "./inspection.js";
import { PLAIN_LAYOUT, type Position } from "./layout.js";
import { type FileInputs, lazyTargetFile } from "./masked-files.js";
import type { ScannedMessage } from "./scanned-message.js";
import { rewriteStrings } from "./strings.js";
import { secretsIn } from "./text-findings.js";

export interface Restoration<Body> {
  readonly body: Body;
  readonly restored: ReadonlySet<string>;
  /** One for each placeholder that is not simply on its way back to where it was read. */
  readonly findings: readonly GuardFinding[];
  targetFile(): SecretFile | undefined;
}

const WHY = {
  stale: "The call holds a placeholder whose real value is not known here. Read it again, and use what you get.",
  runs: "The call puts a masked secret into a command, a query or a key, where it cannot be restored safely.",
  unalterable: "The call holds a placeholder, and this client cannot put its value back without showing it.",
  elsewhere: "The call carries a masked secret to somewhere other than where it was read.",
};

/** Characters that mean nothing to a shell, quoted or not. A first `-` would make an option. */
const INERT_IN_SHELL = /^\w[\w.+=/:@-]*$/;
/** In `sed s/a/KEY/` a slash would end the replacement, and in SQL `--` would start a comment. */
const INERT_IN_SCRIPT = /^\w(?:[\w.=]|-(?!-))*$/;
const TAKES_SCRIPT = /^(?:g?sed|g?awk|perl|ex|ed)$/;
const NOTHING = /^$/;

/** Puts secrets back in place of our placeholders. Whether the call may then go is decided from the findings. */
export function restorePlaceholders<Body>(
  written: Body,
  context: CallContext,
  inputs: FileInputs,
  isUnalterable = false,
): Restoration<Body> {
  const { placeholders, taint } = inputs.session;
  const targetFile = lazyTargetFile(context, inputs);
  const finder = new MentionFinder(context, { placeholders, targetFile, knowsTag: (tag) => taint.knowsTag(tag) });
  const restored = new Set<string>();
  const findings: GuardFinding[] = [];
  let running: Map<string, RegExp> | undefined;

  const body = rewriteStrings(written, PLAIN_LAYOUT, (whole, position) => {
    const restore = (text: string): string =>
      splice(text, finder.find(text), (mention) => {
        running ??= textsThatRun(context.call);
        const obstacle =
          position.isKey || changesWhatRuns(mention, whole, running)
            ? WHY.runs
            : isUnalterable
              ? WHY.unalterable
              : undefined;
        const finding = findingFor(mention, obstacle, position);
        if (finding) findings.push(finding);
        if (mention.kind === "stale" || obstacle) return text.slice(mention.start, mention.end);
        restored.add(mention.original);
        return mention.original;
      });
    return rewriteEncodedPlaceholders(restore(whole), restore);
  });
  return { body, restored, findings, targetFile };
}

/** The secrets that the agent itself put into a call: neither restored, nor already in the file that it writes. */
export function typedSecretsIn(scanned: ScannedMessage, { restored, targetFile }: Restoration<unknown>): Finding[] {
  let inFile: Set<string> | undefined;
  const isAccountedFor = (value: string): boolean => {
    if (restored.has(value)) return true;
    inFile ??= new Set(targetFile()?.secrets.map(({ secret }) => secret));
    return inFile.has(value);
  };
  const isTyped = (text: string, secret: SecretMatch): boolean =>
    !restored.has(secret.value) &&
    !linesOf(text, secret).every(({ start, end }) => isAccountedFor(text.slice(start, end)));
  const texts = scanned.texts
    .filter(({ scan }) => scan.secrets.length > 0)
    .map(({ text, name, scan }) => ({
      text,
      name,
      scan: { ...scan, secrets: scan.secrets.filter((one) => isTyped(text, one)) },
    }));
  return secretsIn({ texts }, "secret_in_args");
}

function findingFor(
  mention: Mention,
  obstacle: string | undefined,
  { name: argument }: Position,
): GuardFinding | undefined {
  if (mention.kind === "stale") {
    return { detection: "stale_placeholder", rule: "unknown_placeholder", why: WHY.stale, argument };
  }
  const secret = { detection: "secret_in_args", rule: mention.rule, argument } as const;
  if (obstacle) return { ...secret, why: obstacle, placeholder: "unrestorable" };
  if (mention.writeBack) return undefined;
  const span = { text: mention.original, start: 0, end: mention.original.length };
  return { ...secret, why: WHY.elsewhere, placeholder: "restorable", span };
}

function changesWhatRuns(mention: Mention, text: string, running: ReadonlyMap<string, RegExp>): boolean {
  return mention.kind === "issued" && running.get(text)?.test(mention.original) === false;
}

/** For each text that is run, the secrets that can stand in it as plain data. */
function textsThatRun(call: ClassifiedCall): Map<string, RegExp> {
  const queries = new Set(call.sql.map(({ argument }) => argument));
  const commands = new Set(call.commands.map(({ argument }) => argument));
  const programs = call.commands.flatMap(({ script }) => script.commands.map(({ program }) => program));
  const hasSql = call.commands.some(({ script }) => script.statements.length > 0);
  const inert = hasSql || programs.some((program) => TAKES_SCRIPT.test(program)) ? INERT_IN_SCRIPT : INERT_IN_SHELL;
  const running = new Map<string, RegExp>();
  for (const { name, kind, value } of call.arguments) {
    if (kind === "sql" || queries.has(name)) running.set(value, NOTHING);
    else if (kind === "command" || commands.has(name)) running.set(value, inert);
  }
  return running;
}
