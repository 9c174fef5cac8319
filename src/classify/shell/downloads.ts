import { setOf } from "../words.js";
import { findOption, parseOptions } from "./options.js";
import type { ShellCommand } from "./types.js";

const DOWNLOADERS = setOf(
  "curl wget wget2 fetch http https xh curlie nc ncat iwr irm invoke-webrequest invoke-restmethod",
);
const WEB_CLIENT_CALL = /\.download(?:string|data)$/i;

export function isDownload({ program, written }: ShellCommand): boolean {
  return DOWNLOADERS.has(program) || written.some((word) => WEB_CLIENT_CALL.test(word));
}

/** The files that a download is saved to: those it is told to write, or else those named as in its URLs. */
export function savedFiles({ program, args }: ShellCommand): string[] {
  const outFile = args.findIndex((arg) => /^-outf/i.test(arg));
  if (outFile >= 0) return args.slice(outFile + 1, outFile + 2);
  const naming = program === "wget" ? ["-O", "--output-document"] : ["-o", "--output"];
  const { options, operands } = parseOptions(args, naming);
  const named = findOption(options, ...naming)?.value;
  if (named !== undefined) return named === "-" ? [] : [named];
  const keepsName = program === "wget" || findOption(options, "-O", "--remote-name");
  return keepsName ? operands.map((url) => url.slice(url.lastIndexOf("/") + 1)) : [];
}
