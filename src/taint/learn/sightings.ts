import { MIN_LENGTH } from "../lookup/forms.js";
import { originOf } from "../origin.js";
import { detach } from "../recent.js";
import { type Section, sectionAt, sectionsOf } from "../sections.js";
import type { Sighting, Source } from "../store.js";
import type { ScannedText, Visit } from "../visit.js";
import type { SourceFinder } from "./sources.js";
import { valuesIn } from "./values.js";
import { wholeValue } from "./whole.js";

export interface LearningRules {
  readonly findSource: SourceFinder;
  readonly maxValueBytes: number;
}

type SourceOf = (section: Section) => Source;

const MAX_LABEL_LENGTH = 200;

/** What is worth remembering from one result. Credentials come last, so that they outlive the rest of it. */
export function sightingsIn(visit: Visit, texts: readonly ScannedText[], rules: LearningRules): Sighting[] {
  const sourceOf = describeSources(visit, rules);
  const labelled = texts.flatMap((text) => labelledIn(visit, text, sourceOf));
  if (rules.findSource(visit) === undefined) return labelled;
  const sensitive = distinctTexts(texts).flatMap((text) => sensitiveIn(visit, text, sourceOf, rules));
  return [
    ...sensitive.filter(({ isCredential }) => !isCredential),
    ...sensitive.filter(({ isCredential }) => isCredential),
    ...labelled,
  ];
}

/** What the scanner found counts in any result. */
function labelledIn(visit: Visit, { text, scan }: ScannedText, sourceOf: SourceOf): Sighting[] {
  if (scan.secrets.length + scan.credentials.length === 0) return [];
  const sections = sectionsOf(visit, text);
  return [...scan.secrets, ...scan.credentials.map(({ start, end }) => ({ start, value: text.slice(start, end) }))]
    .filter(({ value }) => value.length >= MIN_LENGTH)
    .map(({ start, value }) => ({ value, isCredential: true, source: sourceOf(sectionAt(sections, start)) }));
}

function sensitiveIn(visit: Visit, { text, key }: ScannedText, sourceOf: SourceOf, rules: LearningRules): Sighting[] {
  return sectionsOf(visit, text).flatMap((section) => {
    if (section.file && rules.findSource(visit, section.file) === undefined) return [];
    const source = sourceOf(section);
    const part = text.slice(section.start, section.end);
    const { credentials, others } = valuesIn(part, key);
    // The cells of structured content are not results: a status or a first name would block ordinary posts.
    const whole = key === "text" ? wholeValue(visit, part, rules.maxValueBytes) : undefined;
    if (whole !== undefined) others.push(whole);
    return [
      ...others.map((value) => ({ value, isCredential: false, source })),
      ...credentials.map((value) => ({ value, isCredential: true, source })),
    ];
  });
}

/** Many servers send a long text twice, as content and as structured content. */
function distinctTexts(texts: readonly ScannedText[]): ScannedText[] {
  let lastLong: string | undefined;
  return texts.filter(({ text }) => {
    if (text.length < MIN_LENGTH || text === lastLong) return false;
    if (text.length > 1024) lastLong = text;
    return true;
  });
}

function describeSources(visit: Visit, { findSource }: LearningRules): SourceOf {
  const sources = new Map<Section["file"], Source>();
  return ({ file }) => {
    let source = sources.get(file);
    if (source === undefined) {
      const name = findSource(visit, file) ?? (file ?? onlyPath(visit))?.written ?? visit.uri ?? visit.tool;
      const label = detach(`${visit.server}:${name}`.slice(0, MAX_LABEL_LENGTH));
      source = { ...originOf(visit, file), label, callId: visit.callId };
      sources.set(file, source);
    }
    return source;
  };
}

function onlyPath({ call }: Visit): Section["file"] {
  return call.paths.length === 1 ? call.paths[0] : undefined;
}
