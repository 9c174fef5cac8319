import { posix } from "node:path";
import { isDownload, savedFiles } from "./downloads.js";
import { fullPathOf, rooted } from "./folder.js";
import { findOption, parseOptions } from "./options.js";
import {
  concatenate,
  type Data,
  type Files,
  readFile,
  type Scope,
  UNKNOWN,
  type Word,
  withinBudget,
  writeFile,
} from "./scope.js";
import type { ShellCommand } from "./types.js";

const PRINTS_WORDS = /^(?:echo|printf|write-output)$|^[$([]/;
const LINE_BUILDERS = new Map([
  ["sed", /^s([/|#]).*?\1(?<fixed>.*?)(?:\1|$)/],
  ["awk", /\bprintf?[ (]{0,2}"(?<fixed>[^"\\]*)/],
  ["find", /^(?<fixed>[^%]+)%p/],
]);
/** With these options, `realpath` and `readlink` still print a path to the file that they are given. */
const KEEPS_PATH = /^(?:-[efmnqP]|--canonicalize[\w-]*)$/;
const UNEXPANDED = /[$`]|^~[^/]*\/?$/;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\\": "\\" };

/** What is known of a command's output. Downloaded data stays marked as such through filters like `gunzip`. */
export function outputOf(command: ShellCommand, words: readonly Word[], files: Files | undefined, scope: Scope): Data {
  const { program, args } = command;
  if (isDownload(command)) {
    const output = { download: command, producer: command };
    for (const path of savedFiles(command)) writeFile(path, output, scope);
    return output;
  }
  const input = program === "cat" && args.length > 0 ? readFiles(words.slice(1), scope) : scope.stdin;
  if (program === "read") {
    for (const name of args) scope.state.variables.set(name, { download: input.download, files });
  }
  if (program === "tee") for (const path of args) writeFile(path, input, scope);
  // An ordinary program does not print its arguments, but `echo` and a PowerShell expression do.
  const printsWords = PRINTS_WORDS.test(program);
  const download = input.download ?? (printsWords ? words.find((word) => word.download)?.download : undefined);
  const resolved = input.resolved || words.some((word) => word.resolved);
  return withinBudget(
    {
      text: printedText(command, input.text),
      template: templateOf(command),
      download,
      files,
      producer: command,
      resolved,
    },
    scope,
  );
}

function readFiles(words: readonly Word[], scope: Scope): Data {
  return words.reduce(
    (data, word) => concatenate(data, word.text === "-" ? scope.stdin : readFile(word, scope)),
    UNKNOWN,
  );
}

function printedText({ program, args, folder }: ShellCommand, input: string | undefined): string | undefined {
  switch (program) {
    case "echo":
    case "write-output": {
      const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
      return `${unescapeText(args.slice(start).join(" "))}\n`;
    }
    case "printf":
      return format(args);
    case "cat":
    case "tee":
      return input;
    case "which":
      return args[0];
    case "pwd":
      return rooted("$PWD", folder);
    case "realpath":
    case "readlink": {
      const path = soleOperandOf(args);
      return path && fullPathOf(path);
    }
    case "dirname":
    case "basename": {
      const path = soleOperandOf(args);
      return path === undefined || UNEXPANDED.test(path.replace(/^\$PWD\/(?=\w)/, ""))
        ? undefined
        : posix[program](path);
    }
    case "base64": {
      const decodes = findOption(parseOptions(args).options, "-d", "-D", "--decode");
      return decodes && input ? Buffer.from(input, "base64").toString() : undefined;
    }
    default:
      return undefined;
  }
}

function soleOperandOf(args: readonly string[]): string | undefined {
  const { options, operands } = parseOptions(args);
  return operands.length === 1 && options.every(({ name }) => KEEPS_PATH.test(name)) ? operands[0] : undefined;
}

/** For `ls | sed 's/^/rm /' | sh` and the like. `{}` stands for the name. */
function templateOf({ program, args }: ShellCommand): string | undefined {
  const pattern = LINE_BUILDERS.get(program);
  const fixed = pattern && args.map((arg) => pattern.exec(arg)?.groups?.fixed).find(Boolean);
  return fixed && `${fixed}{}`;
}

/** `printf` repeats its format for arguments that are left over; here they follow on lines of their own. */
function format([template = "", ...values]: readonly string[]): string {
  let used = 0;
  const text = unescapeText(template).replace(/%[sbd]/g, () => values[used++] ?? "");
  return [text, ...values.slice(used)].join("\n");
}

function unescapeText(text: string): string {
  return text.replace(/\\(?:x([\da-f]{2})|([nt\\]))/gi, (whole, hex?: string, letter?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (ESCAPES[letter ?? ""] ?? whole),
  );
}
