import { createScanner, type Node, type ParseError, parseTree } from "jsonc-parser";
import { lineEnd, syntaxError } from "./format.js";
import { cut, type Splice } from "./splice.js";

/** A property of an object, or an item of a list. */
export interface Member {
  node: Node;
  end: number;
  comma: number | undefined;
}

export function readTree(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return root;
  const lines = text.slice(0, errors[0].offset).split("\n");
  throw syntaxError("JSON", lines.length, (lines.at(-1)?.length ?? 0) + 1);
}

export function membersOf(text: string, container: Node): Member[] {
  return (container.children ?? []).map((node) => {
    const end = node.offset + node.length;
    return { node, end, comma: commaAfter(text, end) };
  });
}

/** Takes members out, and leaves a comma after the last one only if there was one. */
export function removals(text: string, members: readonly Member[], isRemoved: (member: Member) => boolean): Splice[] {
  const splices = members.filter(isRemoved).map((member) => removal(text, member));
  const comma = members.findLast((member) => !isRemoved(member))?.comma;
  const hasTrailingComma = members.at(-1)?.comma !== undefined;
  return comma === undefined || hasTrailingComma ? splices : [...splices, { start: comma, end: comma + 1, text: "" }];
}

/** One level of the file's indentation. */
export function indentStep(text: string): string {
  return /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
}

function removal(text: string, member: Member): Splice {
  const end = member.comma === undefined ? member.end : member.comma + 1;
  const comments = tokens(text.slice(member.node.offset, end)).filter((token) => token.startsWith("/"));
  return cut(text, member.node.offset, end, comments, lineEnd(text));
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
