import type { PathUse } from "../../classify/types.js";
import { isObject, type JsonObject } from "../../util/json-value.js";

const CONTENT = /^(?:(?:new|file)_?)?(?:contents?|text|data|body)$/i;
const OLD = /^old_?(?:text|str(?:ing)?)$/i;
const NEW = /^new_?(?:text|str(?:ing)?)$/i;

type Replacement = readonly [old: string, replacement: string];

/** What a file tool's call may leave in a file that holds `text`. Undefined if the arguments do not settle that. */
export function editedTexts(text: string, use: PathUse, args: unknown): string[] | undefined {
  if (use.inShell || use.access === "move" || !isObject(args)) return undefined;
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
      withLineFeeds(text),
    ),
  );
  return outcomes.every((outcome) => outcome !== undefined) ? outcomes : undefined;
}

/** The call's own pair of old and new text, or each of those in its list of edits. */
function replacementsIn(args: JsonObject): Replacement[] {
  return [args, ...Object.values(args).flat().filter(isObject)].flatMap((edit) => {
    const [old, replacement = ""] = [stringAt(edit, OLD), stringAt(edit, NEW)];
    return old === undefined ? [] : [[withLineFeeds(old), withLineFeeds(replacement)] as const];
  });
}

function stringAt(fields: JsonObject, key: RegExp): string | undefined {
  const value = Object.entries(fields).find(([name]) => key.test(name))?.[1];
  return typeof value === "string" ? value : undefined;
}

function withLineFeeds(text: string): string {
  return text.replaceAll("\r\n", "\n");
}
