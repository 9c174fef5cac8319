import { getOrMake } from "../../util/lazy.js";

interface TrieNode {
  next?: Map<number, TrieNode>;
  entries?: number[];
}

/** Short literals filter well enough, and keep the walk from each position short. */
const MAX_LITERAL_LENGTH = 24;

/**
 * Narrows a list of patterns to those that may match a text, so that thousands cost about as much as a few.
 * `literalsOf` gives pieces of text that any match contains. The result keeps the list's order.
 */
export function indexByLiteral<T>(
  entries: readonly T[],
  literalsOf: (entry: T) => string[],
): (text: string) => readonly T[] {
  const root: TrieNode = {};
  const literals = entries.map((entry) => literalsOf(entry).flatMap(pieces));
  const counts = new Map<string, number>();
  for (const literal of literals.flat()) counts.set(literal, (counts.get(literal) ?? 0) + 1);
  for (const [index, own] of literals.entries()) insert(root, rarest(own, counts), index);

  const always = (root.entries ?? []).map((index) => entries[index] as T);
  return (text) => {
    const nodes = nodesIn(text, root);
    if (nodes === undefined) return always;
    const found = [root, ...nodes].flatMap((node) => node.entries ?? []);
    return found.sort((a, b) => a - b).map((index) => entries[index] as T);
  };
}

function pieces(literal: string): string[] {
  const count = Math.ceil(literal.length / MAX_LITERAL_LENGTH);
  return Array.from({ length: count }, (_, piece) => {
    const end = Math.min((piece + 1) * MAX_LITERAL_LENGTH, literal.length);
    return literal.slice(Math.max(0, end - MAX_LITERAL_LENGTH), end);
  });
}

/** A very short literal is found in most texts, however few patterns share it. */
function rarest(literals: readonly string[], counts: ReadonlyMap<string, number>): string {
  const cost = (literal: string): number => (counts.get(literal) as number) / Math.min(literal.length, 6) ** 3;
  return literals.reduce((best, literal) => (cost(literal) <= cost(best) ? literal : best), literals[0] ?? "");
}

function insert(root: TrieNode, literal: string, index: number): void {
  let node = root;
  for (let at = 0; at < literal.length; at++) {
    node.next ??= new Map();
    node = getOrMake(node.next, literal.charCodeAt(at), () => ({}));
  }
  node.entries ??= [];
  node.entries.push(index);
}

function nodesIn(text: string, root: TrieNode): Set<TrieNode> | undefined {
  let found: Set<TrieNode> | undefined;
  for (let start = 0; root.next && start < text.length; start++) {
    let node = root.next.get(text.charCodeAt(start));
    for (let at = start + 1; node !== undefined; at++) {
      if (node.entries) found = (found ?? new Set<TrieNode>()).add(node);
      node = at < text.length ? node.next?.get(text.charCodeAt(at)) : undefined;
    }
  }
  return found;
}
