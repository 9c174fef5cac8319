import { isObject, type JsonObject } from "../util/json-value.js";
import { type BuiltIn, define, type Step, shell } from "./tools.js";

const WRITE = define("write_file", { path: "path", content: "text" });
const EDIT = define("edit_file", { path: "path", diff: "text" });
const DELETE = define("delete_file", { path: "path" });
const MOVE = define("move_file", { source: "path", destination: "path" });

/** Indented ones count too, as they do for Codex. */
const HEADER = /^(?<=^|\n)[^\S\n]*\*\*\* (Add File|Update File|Delete File|Move to|End Patch):?(.*)\r?\n?/gm;

const IN_SHELL = /^apply_patch <<(['"])(\w+)\1\n(?=\*\*\* Begin Patch\n)/;

/** One header of a patch, and the lines under it. */
interface Section {
  readonly verb: string;
  readonly path: string;
  /** Where its lines stand in the patch. */
  readonly start: number;
  readonly end: number;
}

/** A tool that takes Codex's patch format, under `key` or as its whole input. */
export function patch(key: string): BuiltIn {
  const textOf = (input: unknown): string => String(isObject(input) ? input[key] : input);
  return {
    stepsOf(input) {
      const steps = partsOf(textOf(input)).map(({ step }) => step);
      return steps.length > 0 ? steps : [{ definition: undefined, args: input }];
    },
    rebuild(input, args) {
      let text = textOf(input);
      const parts = partsOf(text);
      if (parts.length === 0) return args[0];
      for (const [index, { step, start, end }] of [...parts.entries()].reverse()) {
        const { content, diff } = args[index] as JsonObject;
        if (args[index] === step.args || (content ?? diff) === undefined) continue;
        const lines = typeof content === "string" ? content.replace(/[^\n]*\n|[^\n]+/g, "+$&") : diff;
        text = text.slice(0, start) + lines + text.slice(end);
      }
      return isObject(input) ? { ...input, [key]: text } : text;
    },
  };
}

/** Codex takes a patch as a shell line too. */
export function shellOrPatch(key: string): BuiltIn {
  const toolFor = (input: unknown): BuiltIn =>
    isObject(input) && isOnlyPatch(String(input[key])) ? patch(key) : shell({ [key]: "command" });
  return {
    stepsOf: (input) => toolFor(input).stepsOf(input),
    rebuild: (input, args) => toolFor(input).rebuild(input, args),
  };
}

/** True if the heredoc is quoted, so that nothing in it runs, and no command follows it. */
function isOnlyPatch(line: string): boolean {
  const marker = IN_SHELL.exec(line)?.[2];
  const lines = marker === undefined ? [] : line.trimEnd().split("\n");
  return lines.at(-2) === "*** End Patch" && lines.indexOf(marker ?? "") === lines.length - 1;
}

function partsOf(text: string): (Section & { readonly step: Step })[] {
  const sections = sectionsOf(text);
  return sections.flatMap((section, index) => {
    const { verb, path, start, end } = section;
    const lines = text.slice(start, end);
    const part = (definition: Step["definition"], args: JsonObject) => ({ ...section, step: { definition, args } });
    switch (verb) {
      case "Add File":
        return part(WRITE, { path, content: lines.replace(/(?<=^|\n)\+/g, "") });
      case "Delete File":
        return part(DELETE, { path });
      case "Update File":
        return lines === "" && sections[index + 1]?.verb === "Move to" ? [] : part(EDIT, { path, diff: lines });
      case "Move to": {
        const source = sections[index - 1]?.path ?? "";
        return [part(EDIT, { path: source, diff: lines }), part(MOVE, { source, destination: path })];
      }
      default:
        return [];
    }
  });
}

function sectionsOf(text: string): Section[] {
  const headers = [...text.matchAll(HEADER)];
  return headers.map(({ 0: header, 1: verb = "", 2: path = "", index }, at) => {
    return { verb, path: path.trim(), start: index + header.length, end: headers[at + 1]?.index ?? text.length };
  });
}
