import { createScanner, findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import { type Change, type Format, lineEnd, syntaxError } from "./format.js";
import { applySplices, cut, indentAt, matchAt, type Splice } from "./splice.js";

/** JSON with comments and trailing commas. jsonc-parser's own edits drop the comments beside what they remove. */
export const json: Format = {
  parse(text) {
    const root = readTree(text);
    return root && structuredClone(getNodeValue(root));
  },
  edit(text, changes) {
    const root = readTree(text);
    const eol = lineEnd(text);
    const splices = changes.flatMap((change) => {
      const object = root && findNodeAtLocation(root, [...change.path]);
      return object ? editObject(text, object, change, eol) : [];
    });
    return applySplices(text, splices);
  },
};

function readTree(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return root;
  const lines = text.slice(0, errors[0].offset).split("\n");
  throw syntaxError("JSON", lines.length, (lines.at(-1)?.length ?? 0) + 1);
}

interface Member {
  start: number;
  end: number;
  comma: number | undefined;
  isRemoved: boolean;
}

function editObject(text: string, object: Node, change: Change, eol: string): Splice[] {
  const removed = new Set(change.remove);
  const members = (object.children ?? []).map((property): Member => {
    const end = property.offset + property.length;
    const isRemoved = removed.has(property.children?.[0]?.value);
    return { start: property.offset, end, comma: commaAfter(text, end), isRemoved };
  });
  const lastKept = members.findLast((member) => !member.isRemoved);
  const hasTrailingComma = members.at(-1)?.comma !== undefined;
  const splices = members.filter((member) => member.isRemoved).map((member) => removal(text, member, eol));
  if (lastKept?.comma !== undefined && !hasTrailingComma) {
    splices.push({ start: lastKept.comma, end: lastKept.comma + 1, text: "" });
  }
  return [...splices, insertion(text, object, change, lastKept !== undefined || hasTrailingComma, eol)];
}

function removal(text: string, member: Member, eol: string): Splice {
  const end = member.comma === undefined ? member.end : member.comma + 1;
  const comments = tokens(text.slice(member.start, end)).filter((token) => token.startsWith("/"));
  return cut(text, member.start, end, comments, eol);
}

/** New entries go first, where no comment can be taken for theirs. */
function insertion(text: string, object: Node, { add }: Change, needsComma: boolean, eol: string): Splice {
  const afterBrace = object.offset + 1;
  const entries = Object.entries(add);
  if (entries.length === 0) return { start: afterBrace, end: afterBrace, text: "" };
  const comma = needsComma ? "," : "";
  const restOfLine = matchAt(/[ \t]*(?:\/\/.*)?\r?\n/y, text, afterBrace);
  if (restOfLine === undefined) {
    return { start: afterBrace, end: afterBrace, text: JSON.stringify(add).slice(1, -1) + comma };
  }
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const first = object.children?.[0];
  const indent = (first && indentAt(text, first.offset)) ?? (indentAt(text, object.parent?.offset ?? 0) ?? "") + step;
  const members = entries.map(([name, entry]) => `${JSON.stringify(name)}: ${JSON.stringify(entry, null, step)}`);
  const start = afterBrace + restOfLine.length;
  return { start, end: start, text: indent + members.join(",\n").replaceAll("\n", eol + indent) + comma + eol };
}

function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function tokens(text: string): string[] {
  const scanner = createScanner(text);
  const found: string[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    found.push(text.slice(scanner.getTokenOffset(), scanner.getPosition()));
  }
  return found;
}
