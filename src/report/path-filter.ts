import { compileGlob, expandBraces, hasWildcard } from "../classify/glob.js";

const ABSOLUTE = /^(?:[a-z]:)?\//;

/**
 * Matches logged paths against globs, in any letter case and with either separator, since a log can be read on another
 * system. A relative glob matches at any depth, and a plain name also covers all that is inside it.
 */
export function compilePathFilter(globs: readonly string[]): (path: string) => boolean {
  const tests = globs.map(fold).flatMap(expandBraces).map(widen).map(compileGlob);
  // A bracket is more often part of a folder's name, as in `app/[id]/page.tsx`, than a set of letters.
  const literals = globs.map((glob) => `/${fold(glob).replace(/^\/|\/$/g, "")}/`).filter((glob) => glob.includes("["));
  return (path) => {
    const folded = fold(path);
    const parts = folded.split("/");
    return tests.some((test) => test(parts)) || literals.some((literal) => `/${folded}/`.includes(literal));
  };
}

function widen(glob: string): string {
  const isFolder = glob.endsWith("/") || !hasWildcard(glob);
  return `${ABSOLUTE.test(glob) ? "" : "**/"}${glob.replace(/\/$/, "")}${isFolder ? "/**" : ""}`;
}

function fold(path: string): string {
  return path.replaceAll("\\", "/").toLowerCase();
}
