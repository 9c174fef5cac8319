import {
  type Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import { withLineFeeds } from "./text.js";

/** A config file's YAML, with the line of each key. */
export interface ConfigDocument {
  readonly syntaxErrors: readonly { readonly line: number; readonly message: string }[];
  value(): unknown;
  /** The line of the key at `path`, or of its nearest parent if it is missing. */
  lineOf(path: readonly PropertyKey[]): number;
}

const TEXT_ONLY_KEYS = new Set(["name", "command", "env", "headers", "client_id", "client_secret"]);

export function readDocument(saved: string): ConfigDocument {
  const text = withLineFeeds(saved);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const syntaxErrors = document.errors.map(({ pos, code, message }) => ({
    line: lineAt(pos[0]),
    message: code === "MULTIPLE_DOCS" ? "This --- begins a second YAML document. Put every key into one" : message,
  }));

  // Pasted from a web page, it looks like a space and is none to YAML.
  const noBreakSpace = text.search(/(?<=^ *|:)\u00a0/m);
  if (syntaxErrors.length > 0 && noBreakSpace !== -1) {
    syntaxErrors.unshift({
      line: lineAt(noBreakSpace),
      message: "This line has a no-break space where a plain one is needed",
    });
  }

  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      const message = `*${alias.source} reads as a YAML alias. Put a pattern that starts with * in quotes`;
      syntaxErrors.push({ line: lineAt(alias.range?.[0] ?? 0), message });
    },
    Scalar(role, scalar, parents) {
      const keys = parents.flatMap((parent) => (isPair(parent) ? [String(parent.key)] : []));
      const isLaunchValue = role !== "key" && keys[0] === "servers" && keys.some((key) => TEXT_ONLY_KEYS.has(key));
      const isEmptySection = scalar.value === null && role === "value" && keys.length === 2;
      // A launch value reaches the server as it was typed: 1.10 is not 1.1, nor 007 a 7.
      if (isLaunchValue && !isEmptySection) scalar.value = scalar.source;
    },
  });

  return { syntaxErrors, value: () => document.toJS() ?? {}, lineOf: (path) => lineAt(offsetOf(document, path)) };
}

function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const last = path.at(-1);
  let node: unknown;
  if (isMap(parent)) node = parent.items.find((pair) => isScalar(pair.key) && String(pair.key.value) === last)?.key;
  else if (isCollection(parent)) node = parent.get(last, true);
  return (isNode(node) ? (node as Node).range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
