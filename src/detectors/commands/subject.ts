import type { ShellCommand } from "../../classify/shell/types.js";
import type { Subject } from "../finding.js";

/**
 * One command as an exception sees it. Wrappers that change its reach stay in front, and so does a download that it
 * runs: an exception for `rm -rf x` covers neither `ssh host rm -rf x` nor `xargs rm -rf x`.
 */
export function commandSubject(command: ShellCommand, suffix: readonly string[] = []): Subject {
  const download = command.runsDownload ? [...command.runsDownload.written, "|"] : [];
  const words = [...download, ...command.via, ...command.written, ...suffix].filter(
    (word, index) => word !== "" || index > 0,
  );
  return { kind: "command", text: words.map(quoteForDisplay).join(" "), words };
}

/** Only shows where each word ends, so `$HOME` and `*` read as they were written. */
function quoteForDisplay(word: string): string {
  return word === "" || /[\s'"]/.test(word) ? `'${word.replaceAll("'", `'\\''`)}'` : word;
}
