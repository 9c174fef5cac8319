import { isEscapedSpace, matchAt } from "./chars.js";
import { looksRandom } from "./secrets/randomness.js";
import type { ValueSpan } from "./types.js";

const QUOTE = String.raw`(?:\\{0,3}["'\x60])`;
/** A colon alone ties nothing, since it also stands between a user and a password. */
const ASSIGNED = String.raw`(?<![\w.-])([\w.-]{1,64})(?:${QUOTE}\]?)? {0,8}(?:(?::?=>?|: ) {0,8}${QUOTE}?|:${QUOTE})`;
/** The value itself is assigned, perhaps after a scheme such as `Bearer`, or else the URL that holds it is. */
const NAME_BEFORE = new RegExp(
  String.raw`(?<=${ASSIGNED}(?:[A-Za-z]{3,10} )?)|(?<=${ASSIGNED}[a-z+:]{2,24}://[^\s"']{0,160})`,
  "y",
);

/** Gives each match, in order of position, its name: the one in `known` for its start, or the one it is assigned to. */
export function withNames<Match extends ValueSpan>(
  text: string,
  matches: readonly Match[],
  known: ReadonlyMap<number, string> | undefined,
): Match[] {
  return matches.map((match, index) => {
    const name = known?.get(match.start) ?? assignedName(text, match.start, matches[index - 1]?.end ?? 0);
    return name !== undefined && isShowableName(name) ? { ...match, name } : match;
  });
}

/** A name is shown and stored in the clear, so nothing that could be a key or a chosen password counts as one. */
export function isShowableName(name: string): boolean {
  return /^[A-Za-z_/][\w ./-]{0,79}$/.test(name) && name.replace(/\D/g, "").length < 4 && !looksRandom(name);
}

/** The name that the value at `at` is assigned to, unless that starts before `previousEnd`. */
export function assignedName(text: string, at: number, previousEnd = 0): string | undefined {
  const [, ofValue, ofUrl] = matchAt(NAME_BEFORE, text, at) ?? [];
  const name = ofValue ?? ofUrl;
  if (name === undefined) return undefined;
  const start = text.lastIndexOf(name, at - name.length);
  if (start < previousEnd) return undefined;
  return name.slice(isEscapedSpace(text, start) ? 1 : 0).replace(/^-{1,2}/, "");
}
