import { createRequire } from "node:module";
import type { RE2JS } from "re2js";

/** Compiles a regular expression from the config or a command so that it runs in linear time. Throws if it is not valid RE2. */
export function compileRe2(source: string): RE2JS {
  // Loaded here so that a run without such patterns does not pay for it at start-up.
  const re2js: typeof import("re2js") = createRequire(import.meta.url)("re2js");
  return re2js.RE2JS.compile(source);
}
