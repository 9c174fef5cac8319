import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { type Change, type Format, lineEnd } from "./format.js";
import { addJson } from "./json-members.js";
import { indentStep, type Member, membersOf, readTree, removals } from "./json-tree.js";
import { applySplices, indentAt, type Splice, textAt } from "./splice.js";

/** JSON with comments and trailing commas. jsonc-parser's own edits drop the comments beside what they remove. */
export const json: Format = {
  parse(text) {
    const root = readTree(text);
    return root && structuredClone(getNodeValue(root));
  },
  edit(text, changes) {
    const root = readTree(text);
    const eol = lineEnd(text);
    const objectOf = ({ path }: Change): Node | undefined => root && findNodeAtLocation(root, [...path]);
    const splices = changes.flatMap((change) => {
      const object = objectOf(change);
      return object ? editObject(text, object, change, eol) : [];
    });
    return changes
      .filter((change) => !objectOf(change))
      .reduce((edited, { path, add }) => addJson(edited, path, add), applySplices(text, splices));
  },
};

function editObject(text: string, object: Node, change: Change, eol: string): Splice[] {
  const removed = new Set(change.remove);
  const isRemoved = ({ node }: Member): boolean => removed.has(node.children?.[0]?.value);
  const members = membersOf(text, object);
  const needsComma = !members.every(isRemoved) || members.at(-1)?.comma !== undefined;
  return [...removals(text, members, isRemoved), insertion(text, object, change, needsComma, eol)];
}

/** New entries go first, where no comment can be taken for theirs. */
function insertion(text: string, object: Node, { add }: Change, needsComma: boolean, eol: string): Splice {
  const afterBrace = object.offset + 1;
  const entries = Object.entries(add);
  if (entries.length === 0) return { start: afterBrace, end: afterBrace, text: "" };
  const comma = needsComma ? "," : "";
  const restOfLine = textAt(/[ \t]*(?:\/\/.*)?\r?\n/y, text, afterBrace);
  if (restOfLine === undefined) {
    return { start: afterBrace, end: afterBrace, text: JSON.stringify(add).slice(1, -1) + comma };
  }
  const step = indentStep(text);
  const first = object.children?.[0];
  const indent = (first && indentAt(text, first.offset)) ?? (indentAt(text, object.parent?.offset ?? 0) ?? "") + step;
  const members = entries.map(([name, entry]) => `${JSON.stringify(name)}: ${JSON.stringify(entry, null, step)}`);
  const start = afterBrace + restOfLine.length;
  return { start, end: start, text: indent + members.join(",\n").replaceAll("\n", eol + indent) + comma + eol };
}
