import { readRemover } from "../../classify/removal/removers.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { quoteForShell } from "../../util/quote.js";
import type { Subject } from "../finding.js";

/** Quotes only show where each word ends, so `$HOME` and `*` read as they were written. */
const ONE_WORD = /^[^\s'"]+$/;
const VALUED_GIT_OPTION = /^(?:-\w*[es]|--exclude|--source)$/;

/**
 * One command as an exception sees it. Wrappers that change its reach stay in front, and so does a download that it
 * runs: an exception for `rm -rf x` covers neither `ssh host rm -rf x` nor `xargs rm -rf x`.
 */
export function commandSubject(command: ShellCommand, suffix: readonly string[] = []): Subject {
  const download = command.runsDownload ? [...command.runsDownload.written, "|"] : [];
  const words = [...download, ...command.via, ...command.written, ...suffix].filter(
    (word, index) => word !== "" || index > 0,
  );
  return {
    kind: "command",
    text: words.map((word) => quoteForShell(word, ONE_WORD)).join(" "),
    words,
    targetsFrom: suffix.length > 0 ? undefined : targetsFrom(command, words),
  };
}

/** For a removal whose every further word is an option or a target: where those words start. */
function targetsFrom(command: ShellCommand, words: readonly string[]): number | undefined {
  const { program, args, written } = command;
  const start = words.length - written.length + 1;
  if (written[0] !== program) return undefined;
  if (program === "git") {
    const takesPaths = /^(?:clean|restore|rm)$/.test(args[0] ?? "") && !args.some((arg) => VALUED_GIT_OPTION.test(arg));
    return takesPaths
      ? start + 1
      : args[0] === "checkout" && written.includes("--")
        ? start + written.indexOf("--")
        : undefined;
  }
  const remover = readRemover(command);
  return remover && !remover.isFiltered ? start : undefined;
}
