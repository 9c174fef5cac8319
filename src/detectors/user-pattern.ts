import { createRequire } from "node:module";
import type { RE2JS } from "re2js";

/** Compiles a regular expression from the config so that it runs in linear time. Throws if it is not valid RE2. */
export function compileUserPattern(source: string): RE2JS {
  // Loaded here so that a config without patterns does not pay for it at start-up.
  const re2js: typeof import("re2js") = createRequire(import.meta.url)("re2js");
  return re2js.RE2JS.compile(source);
}
