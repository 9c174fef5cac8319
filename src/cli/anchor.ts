import { formatAnchor } from "../audit/anchor.js";
import { hasLostRecords } from "../audit/chain-status.js";
import { findLog } from "./locate.js";
import type { LogOptions } from "./log-options.js";
import { checkLog } from "./verify.js";

export async function anchor(options: LogOptions): Promise<number> {
  const { chain, text, exitCode } = await checkLog(await findLog(options));
  if (chain.status === "intact" && chain.head !== undefined) {
    if (hasLostRecords(chain)) console.error(text);
    console.log(formatAnchor(chain.head));
  } else console.error(`${text}\nOnly an intact chain can be anchored.`);
  return exitCode;
}
