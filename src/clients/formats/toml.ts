import { parse, patch, stringify, TomlDocument } from "@decimalturn/toml-patch";
import type { KeyPath } from "../client.js";
import { type Change, type Format, lineEnd, syntaxError } from "./format.js";
import { applySplices, cut, type Splice } from "./splice.js";

type Block = TomlDocument["cst"][number];
type Position = Block["loc"]["start"];

/** A table's header, or a key with its value. */
interface Statement {
  path: KeyPath;
  isHeader: boolean;
  start: number;
  end: number;
}

/** toml-patch's own edits drop the comments beside what they remove, so it edits only what is written inline. */
export const toml: Format = {
  parse(text) {
    try {
      return structuredClone(parse(text));
    } catch (error) {
      const { line = 1, column = 0 } = error as Partial<Position>;
      throw syntaxError("TOML", line, column + 1);
    }
  },
  edit: (text, changes) => changes.reduce(applyChange, text),
};

function applyChange(text: string, change: Change): string {
  const { statements, comments } = outline(text);
  const isInline = statements.some(({ path, isHeader }) => !isHeader && startsWith(change.path, path));
  if (isInline) return patchInline(text, change);

  const eol = lineEnd(text);
  const pathOf = (name: string): KeyPath => [...change.path, name];
  const removed = statements.filter(({ path }) => change.remove.some((name) => startsWith(path, pathOf(name))));
  const cuts = removed.map(({ start, end }) => {
    const inside = comments.flatMap((comment) => (comment.start > start && comment.start < end ? comment.text : []));
    return cut(text, start, end, inside, eol);
  });
  const tables = Object.entries(change.add).map(([name, entry]) => table(pathOf(name), entry));
  // A table ends at the next header, so a new one can only go where a header was, or last.
  const slot = tables.length > 0 ? cuts[removed.findIndex((statement) => statement.isHeader)] : undefined;
  const at = slot?.start ?? text.length;
  const addition = (slot ? tables : ["", ...tables]).join("\n").replaceAll("\n", eol);
  const splices = cuts.map((splice) => (splice === slot ? splice : withBlankLine(text, splice)));
  return applySplices(text, [...splices, { start: at, end: at, text: addition }]);
}

function outline(text: string): { statements: Statement[]; comments: Splice[] } {
  const lineStarts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  const offset = ({ line, column }: Position): number => (lineStarts[line - 1] ?? 0) + column;
  const statements: Statement[] = [];
  const comments: Splice[] = [];
  const visit = (block: Block, parent: KeyPath): void => {
    const { loc } = "items" in block ? block.key : block;
    const range = { start: offset(loc.start), end: offset(loc.end) };
    if ("raw" in block) {
      comments.push({ ...range, text: block.raw });
    } else if ("items" in block) {
      statements.push({ ...range, path: block.key.item.value, isHeader: true });
      for (const item of block.items) visit(item, block.key.item.value);
    } else {
      statements.push({ ...range, path: [...parent, ...block.key.value], isHeader: false });
    }
  };
  for (const block of new TomlDocument(text).cst) visit(block, []);
  return { statements, comments };
}

/** Takes the blank line above a removed table along with it. */
function withBlankLine(text: string, splice: Splice): Splice {
  const blankLine = /\n(\r?\n)$/.exec(text.slice(Math.max(0, splice.start - 3), splice.start))?.[1] ?? "";
  return splice.text === "" ? { ...splice, start: splice.start - blankLine.length } : splice;
}

function table(path: KeyPath, entry: unknown): string {
  const keys = path.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key)));
  return `[${keys.join(".")}]\n${stringify(entry, { inlineTableStart: 0, bracketSpacing: false })}`;
}

function patchInline(text: string, change: Change): string {
  const root = parse(text);
  // Not `valueAt`, since the parser's tables have no prototype.
  const servers = change.path.reduce((table, key) => table[key], root);
  for (const name of change.remove) delete servers[name];
  Object.assign(servers, change.add);
  return patch(text, root);
}

function startsWith(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.every((key, index) => path[index] === key);
}
