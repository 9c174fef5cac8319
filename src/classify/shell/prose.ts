import { setOf } from "../words.js";
import { isWindowsCommand } from "./windows.js";

const BLANK_OR_COMMENT = /[\s(]+|#[^\n]*|\{\s/y;
const OPENING = /[^\n;&|"`$(<>]{0,200}/y;
const PROGRAM = /^(?:[a-z_./~\\:][\w./\\+~-]*|\w+=.*|[A-Z]:\\.*|RM|RMDIR|FORMAT|CMD|IEX|PowerShell)$/;
const FUNCTION_WORDS =
  setOf(`an the is are was were be been it this that these those to of with from and or but not never always should must
  can could will would when why how what you we please about because means deletes removes`);

/** True if the text opens as a command line does, and not as a sentence, a document or a config file. */
export function readsAsCommand(text: string): boolean {
  let start = 0;
  for (BLANK_OR_COMMENT.lastIndex = 0; BLANK_OR_COMMENT.test(text); ) start = BLANK_OR_COMMENT.lastIndex;
  OPENING.lastIndex = start;
  const opening = OPENING.exec(text)?.[0] ?? "";
  const [program = "", ...args] = (opening.split(/\s'/)[0] ?? "").trim().split(/\s+/);
  if (program === "echo" || program === "printf") return true;
  if (!PROGRAM.test(program) && !isWindowsCommand(program)) return false;
  // In a sentence, backticks quote a command and do not run it.
  const quotesCode = text[start + opening.length] === "`" && !/[-=/]/.test(opening);
  return !quotesCode && !FUNCTION_WORDS.has(program) && !readsAsSentence(args);
}

/** True if the words after a program's name go on as a sentence about it: "rm -rf is dangerous". */
export function readsAsSentence(args: readonly string[]): boolean {
  const words = args.filter((arg) => !arg.startsWith("-"));
  const isProse = (word: string): boolean => FUNCTION_WORDS.has(word) || /^[a-z]+(?:'[a-z]{1,2}|,)$/i.test(word);
  return words.slice(0, 3).some(isProse) || words.filter(isProse).length > 1;
}
