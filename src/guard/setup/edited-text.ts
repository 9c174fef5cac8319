import type { PathUse } from "../../classify/types.js";
import { isObject, type JsonObject } from "../../util/json-value.js";

const CONTENT = /^(?:(?:new|file)_?)?(?:contents?|text|data|body)$/i;
const OLD = /^old_?(?:text|str(?:ing)?)$/i;
const NEW = /^new_?(?:text|str(?:ing)?)$/i;

type Replacement = readonly [old: string, replacement: string];

/** What a file tool's call may leave in a file that holds `text`. Undefined if the arguments do not settle that. */
export function editedTexts(text: string, use: PathUse, args: unknown): string[] | undefined {
  if (use.inShell || use.access === "move" || !isObject(args)) return undefined;
  if (typeof args.diff === "string") return patched(withUnixLineEnds(text), withUnixLineEnds(args.diff));
  const replacements = replacementsIn(args);
  if (replacements.length === 0) {
    const content = use.effect === "replace" ? stringAt(args, CONTENT) : undefined;
    return content === undefined ? undefined : [content];
  }
  // Tools differ in what they do with old text that occurs twice, so both ways must be safe.
  const outcomes = (["replace", "replaceAll"] as const).map((method) =>
    replacements.reduce<string | undefined>(
      // Old text that is not there may yet be matched loosely, anywhere.
      (edited, [old, replacement]) =>
        edited?.includes(old) && (old !== "" || edited === "") ? edited[method](old, () => replacement) : undefined,
      withUnixLineEnds(text),
    ),
  );
  return outcomes.every((outcome) => outcome !== undefined) ? outcomes : undefined;
}

/** Applies the hunks of a patch, if each fits in just one place. One that only adds goes at the end. */
function patched(text: string, diff: string): string[] | undefined {
  let edited = `\n${text.replace(/\n?$/, "\n")}`;
  for (const hunk of diff.split(/^@@.*\n/m).filter(Boolean)) {
    const lines = hunk.replace(/\n(?:\*\*\* End of File\n?)?$/, "").split("\n");
    const without = (mark: string): string =>
      lines.flatMap((line) => (line.startsWith(mark) ? [] : `${line.slice(1)}\n`)).join("");
    const [old, replacement] = [without("+"), without("-")];
    const at = old === "" ? edited.length - 1 : edited.indexOf(`\n${old}`);
    if (at === -1 || at !== edited.lastIndexOf(`\n${old}`)) return undefined;
    edited = edited.slice(0, at + 1) + replacement + edited.slice(at + 1 + old.length);
  }
  return [edited.slice(1)];
}

/** The call's own pair of old and new text, or each of those in its list of edits. */
function replacementsIn(args: JsonObject): Replacement[] {
  return [args, ...Object.values(args).flat().filter(isObject)].flatMap((edit) => {
    const [old, replacement = ""] = [stringAt(edit, OLD), stringAt(edit, NEW)];
    return old === undefined ? [] : [[withUnixLineEnds(old), withUnixLineEnds(replacement)] as const];
  });
}

function stringAt(fields: JsonObject, key: RegExp): string | undefined {
  const value = Object.entries(fields).find(([name]) => key.test(name))?.[1];
  return typeof value === "string" ? value : undefined;
}

function withUnixLineEnds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
