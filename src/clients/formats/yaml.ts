import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  Scalar,
  visit,
  YAMLSeq,
} from "yaml";
import { isObject } from "../../util/json-value.js";
import { valueAt } from "../client.js";
import { type Change, type Format, lineEnd, syntaxError } from "./format.js";

export const yaml: Format = {
  parse(text) {
    const document = readYaml(text);
    visit(document, { Scalar: keepDigits });
    const root: unknown = document.toJS();
    const list = valueAt(root, ["mcpServers"]);
    if (!isObject(root) || !Array.isArray(list)) return root;
    // A block from Continue's hub has `uses` and no name.
    const named = list.map((entry) => [valueAt(entry, ["name"]) ?? valueAt(entry, ["uses"]), entry]);
    const servers = Object.fromEntries(named);
    if (Object.keys(servers).length < list.length) throw new Error("two of its servers have the same name");
    return { ...root, mcpServers: servers };
  },
  edit(text, changes) {
    const document = readYaml(text);
    for (const change of changes) applyChange(document, change);
    return writeYaml(document, text);
  },
};

function readYaml(text: string): Document {
  const document = parseDocument(text);
  const position = document.errors[0]?.linePos?.[0];
  if (position) throw syntaxError("YAML", position.line, position.col);
  return document;
}

/** Writes an edited document in the style of the text that it came from. */
export function writeYaml(document: Document, original: string): string {
  const indent = /^ +(?=[^\s#])/m.exec(original)?.[0].length ?? 2;
  const indentSeq = !/^( *)[^\s#-].*:\r?\n\1- /m.test(original);
  // The library would write `007` as 7, and round a long number.
  document.schema.tags = document.schema.tags.map((tag) => {
    if (tag.collection || !tag.stringify || !/:(?:int|float)$/.test(tag.tag)) return tag;
    const { stringify } = tag;
    return { ...tag, stringify: (node, ...rest) => node.source ?? stringify(node, ...rest) };
  });
  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false, indent, indentSeq });
  return text.replace(/\r?\n/g, lineEnd(original));
}

/** A variable may be named `<<`, which unquoted would merge its value into the map. */
export function quoteMergeKeys(node: Node): void {
  visit(node, {
    Pair(_, pair) {
      if (!isScalar(pair.key) || !/^(?:<<|Symbol\(<<\))$/.test(String(pair.key.value))) return;
      pair.key = Object.assign(new Scalar("<<"), { type: Scalar.QUOTE_DOUBLE, tag: "tag:yaml.org,2002:str" });
    },
  });
}

/** A number that goes to a server as text is read as it was written. */
function keepDigits(_: unknown, node: Scalar, path: readonly unknown[]): void {
  const isForServer = path.some((parent) => isPair(parent) && /^(?:args|envs?|headers)$/.test(String(parent.key)));
  if (isForServer && typeof node.value === "number" && String(node.value) !== node.source) node.value = node.source;
}

function applyChange(document: Document, { path, remove, add }: Change): void {
  const servers = document.getIn(path, true);
  if (!isCollection(servers)) return;
  const nameOf = (item: unknown): string => String(isPair(item) ? item.key : isMap(item) && item.get("name"));
  const items: unknown[] = servers.items;
  const removed = items.filter((item) => remove.includes(nameOf(item)));
  const added = Object.entries(add).map(([name, entry]) =>
    isSeq(servers) ? document.createNode(entry) : document.createPair(name, entry),
  );
  items.splice(0, items.length, ...added, ...items.filter((item) => !removed.includes(item)));
  servers.commentBefore = [servers.commentBefore, ...commentsIn(removed)].filter(Boolean).join("\n") || undefined;
}

function commentsIn(items: unknown[]): (string | null | undefined)[] {
  const comments: (string | null | undefined)[] = [];
  visit(Object.assign(new YAMLSeq(), { items }), (_key, node) => {
    if (isNode(node)) comments.push(node.commentBefore, node.comment);
  });
  return comments;
}
