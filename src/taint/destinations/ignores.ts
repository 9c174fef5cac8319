import { namedBy } from "../../classify/shell/paths.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import type { Staging } from "../../evidence/staged.js";
import { printsWords } from "./programs.js";

/** What a script has done to `.gitignore` so far. The disk still shows the file as it was. */
type Ignores = Pick<Staging, "ignored" | "dropsIgnores">;

export const UNCHANGED: Ignores = { ignored: [], dropsIgnores: false };

const IGNORE_FILE = /^(?:\.\/)?\.gitignore$/;
const HEREDOC = /^(?=.*\.gitignore)[^<\n]*<<-? ?["']?(\w+)\b.*\n([\s\S]{0,20000}?)\n\t*\1$/m;
const NAMES_SECRET_FILE = /env|secret|credential/i;
/** Each change makes a copy, so the size is capped. */
const MAX_PATTERNS = 1000;

export function ignoresAfter(command: ShellCommand, { source }: ShellScript, before: Ignores): Ignores {
  const { program, args, redirects } = command;
  const redirect = redirects.find(({ writes, path }) => writes && IGNORE_FILE.test(path));
  if (!redirect) return dropsLines(command) ? { ignored: [], dropsIgnores: true } : before;

  const printed = printsWords(command) ? args.join("\n") : "";
  const text = program === "cat" && args.length === 0 ? (HEREDOC.exec(source)?.[2] ?? "") : printed;
  const added = text.split(/\\n|\n/).flatMap((line) => (/^[^-%#]/.test(line) ? line.trim() : []));
  if (!redirect.keepsContent) return { ignored: added, dropsIgnores: true };
  return { ...before, ignored: [...before.ignored, ...added].slice(0, MAX_PATTERNS) };
}

function dropsLines(command: ShellCommand): boolean {
  const { program, args } = command;
  if (!args.some((word) => IGNORE_FILE.test(word))) return false;
  if (/^g?sed$/.test(program)) return args.some((word) => NAMES_SECRET_FILE.test(word) && /\/d$|^s\W/.test(word));
  const uses = namedBy(command).filter(({ written }) => IGNORE_FILE.test(written));
  return program === "rm" || uses.some(({ access, effect }) => access === "move" || effect === "replace");
}
