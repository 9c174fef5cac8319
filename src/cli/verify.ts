import { existsSync, readFileSync } from "node:fs";
import { formatAnchor, parseAnchor } from "../audit/anchor.js";
import type { Head } from "../audit/chain.js";
import type { ChainStatus } from "../audit/chain-status.js";
import { hasLostRecords } from "../audit/chain-status.js";
import { withLog } from "../audit/files.js";
import { verifyLog } from "../audit/verify.js";
import { formatChain } from "../report/chain.js";
import { findLog } from "./locate.js";
import { describeEmptyLog, isEmptyLog, type LogOptions } from "./log-options.js";

const EXIT_CODES = { intact: 0, broken: 1, unchained: 2 } as const;

export async function verify(options: LogOptions & { readonly anchor?: string }): Promise<number> {
  const head = options.anchor === undefined ? undefined : readAnchor(options.anchor);
  const { text, exitCode } = await checkLog(await findLog(options), head);
  console.log(text);
  return exitCode;
}

export async function anchor(options: LogOptions): Promise<number> {
  const { chain, text, exitCode } = await checkLog(await findLog(options));
  if (chain.status === "intact" && chain.head !== undefined) {
    if (hasLostRecords(chain)) console.error(text);
    console.log(formatAnchor(chain.head));
  } else console.error(`${text}\nOnly an intact chain can be anchored.`);
  return exitCode;
}

export async function checkLog(
  path: string,
  anchor?: Head,
): Promise<{ readonly chain: ChainStatus; readonly text: string; readonly exitCode: number }> {
  return withLog(path, (files) => {
    const chain = verifyLog(files, anchor);
    const isEmpty = chain.status === "unchained" && isEmptyLog(files);
    // A forger could pass off a new log as one that has rotated past the anchor, so that is no success.
    const isUnproven = chain.status === "intact" && chain.anchor?.status === "rotated_away";
    const text = isEmpty ? describeEmptyLog(path) : formatChain(chain);
    return { chain, text, exitCode: EXIT_CODES[isUnproven ? "unchained" : chain.status] };
  });
}

/** The anchor itself, or a file whose last line is one. */
function readAnchor(given: string): Head {
  const text = existsSync(given) ? readFileSync(given, "utf8").trim().split("\n").at(-1) : given;
  const anchor = parseAnchor(text ?? "");
  if (anchor !== undefined) return anchor;
  throw new Error(
    `--anchor takes the line that "agent-guard anchor" printed, or a file that ends with it; got ${JSON.stringify(given)}`,
  );
}
