import { parse } from "unbash";
import { exert } from "../../util/effort.js";
import { withDeferred } from "./deferred.js";
import { type Data, type Scope, spend, UNKNOWN } from "./scope.js";
import { MAX_OPEN_NODES, Walker } from "./walker.js";

/** Most openers are not nested, as in a heredoc of code. So they may move a script to the worker, but not get it refused. */
const MAX_GUESSED_EFFORT = 1_000_000;
const BRACKET = /[$<>]\(|\$\{|[)}]/g;

/** Parses a script as bash. If it may not be bash, `doubtful` is the source without heredoc bodies, to parse again. */
export function readBash(source: string, scope: Scope): { output: Data; doubtful?: string } {
  const { openers, rereading } = nestingOf(source);
  // The parser cannot be broken off, so it is paid for in advance.
  if (!spend(scope, rereading)) return { output: UNKNOWN, doubtful: source };
  const worstCase = (source.length * Math.min(openers, MAX_OPEN_NODES)) / 100;
  exert(source.length / 10 + Math.min(worstCase, MAX_GUESSED_EFFORT));
  const walker = new Walker();
  const output = withDeferred(scope, () => walker.walk(parse(source), scope));
  return walker.inDoubt ? { output, doubtful: walker.withoutHereDocs(source) } : { output };
}

/** The parser reads a text once more for each substitution around it. Any closing bracket counts, so this errs low. */
function nestingOf(source: string): { openers: number; rereading: number } {
  let [openers, depth, rereading, from] = [0, 0, 0, 0];
  for (const { 0: bracket, index } of source.matchAll(BRACKET)) {
    rereading += Math.max(0, depth - 1) * (index - from);
    from = index;
    if (bracket.length > 1) openers++;
    depth = Math.max(0, depth + (bracket.length > 1 ? 1 : -1));
  }
  return { openers, rereading: rereading + Math.max(0, depth - 1) * (source.length - from) };
}
