import { MIN_LENGTH } from "../lookup/forms.js";
import { originOf } from "../origin.js";
import { readsAsJson } from "../quoting.js";
import { detach } from "../recent.js";
import { type Section, sectionAt, sectionsOf } from "../sections.js";
import type { Sighting, Source } from "../store.js";
import type { ScannedText, Visit } from "../visit.js";
import { distinctiveValues } from "./distinctive.js";
import type { SourceFinder } from "./sources.js";
import { wholeValue } from "./whole.js";

const MAX_LABEL_LENGTH = 200;

/** What is worth remembering from one result. Credentials come last, so that they outlive the rest of it. */
export function sightingsIn(
  visit: Visit,
  texts: readonly ScannedText[],
  findSource: SourceFinder,
  maxValueBytes: number,
): Sighting[] {
  const isSensitive = findSource(visit) !== undefined;
  const sources = new Map<Section["file"], Source>();
  const sourceOf = ({ file }: Section): Source => {
    if (!sources.has(file)) sources.set(file, describe(visit, file, findSource(visit, file)));
    return sources.get(file) as Source;
  };
  const values: Sighting[] = [];
  const credentials: Sighting[] = [];
  const seen = new Set<string>();

  for (const { text, key, scan } of texts) {
    const labelled = [...scan.secrets, ...scan.credentials];
    if (!isSensitive && labelled.length === 0) continue;
    const sections = sectionsOf(visit, text);
    for (const span of labelled) {
      const value = "value" in span ? String(span.value) : text.slice(span.start, span.end);
      const source = sourceOf(sectionAt(sections, span.start));
      if (value.length >= MIN_LENGTH) credentials.push({ value, isCredential: true, source });
    }
    // Many servers send each text twice, as content and as structured content.
    if (!isSensitive || seen.has(text)) continue;
    seen.add(text);
    for (const section of sections) {
      if (section.file && findSource(visit, section.file) === undefined) continue;
      const source = sourceOf(section);
      const part = text.slice(section.start, section.end);
      const whole = key === "text" || texts.length === 1 ? wholeValue(visit, part, maxValueBytes) : undefined;
      if (whole) values.push({ value: whole, isCredential: false, source });
      for (const value of distinctiveValues(unwrapJson(part))) values.push({ value, isCredential: false, source });
    }
  }
  return values.concat(credentials);
}

function describe(visit: Visit, file: Section["file"], sensitiveName: string | undefined): Source {
  const name = sensitiveName ?? (file ?? visit.call.paths[0])?.written ?? visit.uri ?? visit.tool;
  const label = detach(`${visit.server}:${name}`.slice(0, MAX_LABEL_LENGTH));
  return { ...originOf(visit, file), label, callId: visit.callId };
}

/** Servers often print their result as JSON, where a file's lines run together. */
function unwrapJson(text: string): string {
  if (!readsAsJson(text)) return text;
  return text.replace(/\\([nrt"/\\])/g, (_, escaped: string) => (/[nrt]/.test(escaped) ? "\n" : escaped));
}
