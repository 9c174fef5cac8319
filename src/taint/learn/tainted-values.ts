import { isShowableName } from "../../detectors/text/names.js";
import type { ValueSpan } from "../../detectors/text/types.js";
import { getOrMake } from "../../util/lazy.js";
import type { CallContext, ResultText } from "../call-context.js";
import { MIN_LENGTH } from "../lookup/forms.js";
import type { TaintedValue } from "../memory.js";
import { originOf } from "../origin.js";
import { detach } from "../recent.js";
import type { TaintRules } from "../rules.js";
import { type Section, sectionAt, sectionsOf } from "../sections.js";
import type { Source } from "../store.js";
import { type LabelledValue, unwrapJson } from "./fields.js";
import { identifiersIn } from "./identifiers.js";
import { personalNumbersIn } from "./personal.js";
import { credentialSpellings } from "./spellings.js";
import { valuesIn } from "./values.js";
import { wholeValue } from "./whole.js";

type SourceOf = (section: Section) => Source;

const MAX_LABEL_LENGTH = 200;

/** What is worth remembering from one result. Credentials come last, so that they outlive the rest of it. */
export function taintedValuesIn(context: CallContext, texts: readonly ResultText[], rules: TaintRules): TaintedValue[] {
  const sourceOf = describeSources(context, rules);
  const labelled = texts.filter(holdsCredential).flatMap((text) => labelledIn(context, text, sourceOf));
  const distinct = distinctTexts(texts);
  const personal: TaintedValue[] = [];
  // With many short texts, `flatMap` would take longer than the search.
  for (const text of distinct) for (const value of personalIn(context, text, sourceOf)) personal.push(value);
  if (rules.findSource(context) === undefined) return [...personal, ...labelled];
  const sensitive = distinct.flatMap((text) => sensitiveIn(context, text, sourceOf, rules));
  return [
    ...sensitive.filter(({ isCredential }) => !isCredential),
    ...personal,
    ...sensitive.filter(({ isCredential }) => isCredential),
    ...labelled,
  ];
}

function holdsCredential({ scan }: ResultText): boolean {
  return scan.secrets.length + scan.credentials.length > 0;
}

/** What the scanner found counts in any result. */
function labelledIn(context: CallContext, { text, scan }: ResultText, sourceOf: SourceOf): TaintedValue[] {
  const sections = sectionsOf(context, text);
  return [...scan.secrets, ...scan.credentials.flatMap(withoutLineMark)].flatMap(({ start, name = "", value }) =>
    asCredential({ name, value }, sourceOf(sectionAt(sections, start))),
  );
}

function asCredential({ name, value: written }: LabelledValue, source: Source): TaintedValue[] {
  const spellings = credentialSpellings(written).filter((value) => value.length >= MIN_LENGTH);
  return spellings.map((value) => ({ value, name: showable(name), isCredential: true, source }));
}

/** Card numbers and national ids count in any result too. */
function personalIn(context: CallContext, { text, key }: ResultText, sourceOf: SourceOf): TaintedValue[] {
  const numbers = personalNumbersIn(text, key);
  if (numbers.length === 0) return [];
  const source = sourceOf({ start: 0, end: text.length, file: onlyPath(context) });
  return numbers.map(({ name, value }) => ({ value, name: showable(name), isCredential: false, source }));
}

function showable(name: string): string | undefined {
  return isShowableName(name) ? name : undefined;
}

/** In a single line, a last `$` may be the password's own or the mark that `cat -A` adds. */
function withoutLineMark(credential: ValueSpan): ValueSpan[] {
  const { value } = credential;
  return value.endsWith("$") ? [credential, { ...credential, value: value.slice(0, -1) }] : [credential];
}

function sensitiveIn(
  context: CallContext,
  { text, key, isWholeOutput }: ResultText,
  sourceOf: SourceOf,
  rules: TaintRules,
): TaintedValue[] {
  return sectionsOf(context, text).flatMap((section) => {
    if (section.file && rules.findSource(context, section.file) === undefined) return [];
    const source = sourceOf(section);
    const part = text.slice(section.start, section.end);
    const { credentials, others } = valuesIn(part, key);
    // The cells of structured content are not results: a status or a first name would block ordinary posts.
    const whole = isWholeOutput ? wholeValue(context, part, rules.maxValueBytes) : undefined;
    if (whole !== undefined) others.push(whole);
    // In a table's rows, ids and addresses are people's.
    const isFile = context.call.sql.length === 0 && (context.call.paths.length > 0 || context.uri !== undefined);
    const identifiers = new Set(isFile ? identifiersIn(unwrapJson(part)) : []);
    return [
      ...newest(others, identifiers, 2 * rules.maxEntries + 1).map((value) => ({ value, isCredential: false, source })),
      ...credentials.flatMap((credential) => asCredential(credential, source)),
    ];
  });
}

/** The last distinct values, in order. A large table has far more than can be remembered. */
function newest(values: readonly string[], except: ReadonlySet<string>, count: number): string[] {
  const kept = new Set<string>();
  for (let at = values.length - 1; at >= 0 && kept.size < count; at--) {
    if (!except.has(values[at] as string)) kept.add(values[at] as string);
  }
  return [...kept].reverse();
}

/** Many servers send a long text twice, as content and as structured content. */
function distinctTexts(texts: readonly ResultText[]): ResultText[] {
  let lastLong: string | undefined;
  return texts.filter(({ text }) => {
    if (text.length < MIN_LENGTH || text === lastLong) return false;
    if (text.length > 1024) lastLong = text;
    return true;
  });
}

function describeSources(context: CallContext, { findSource }: TaintRules): SourceOf {
  const sources = new Map<Section["file"], Source>();
  return ({ file }) =>
    getOrMake(sources, file, () => {
      const name = findSource(context, file) ?? (file ?? onlyPath(context))?.written ?? context.uri ?? context.tool;
      const label = detach(`${context.server}:${name}`.slice(0, MAX_LABEL_LENGTH));
      return { ...originOf(context, file), label, callId: context.callId };
    });
}

function onlyPath({ call }: CallContext): Section["file"] {
  return call.paths.length === 1 ? call.paths[0] : undefined;
}
