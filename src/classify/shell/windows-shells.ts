import { joinWords, runs, type Unwrapped } from "./inner.js";
import { readScriptOperand, type Scope, type Word } from "./scope.js";
import { isParameter } from "./windows.js";

const POWERSHELL_VALUED = ["executionpolicy", "ep", "windowstyle", "workingdirectory", "outputformat", "inputformat"];
/** What `start` and `Start-Process` take for themselves: a title, a switch, or the name of a parameter. */
const START_SYNTAX = /^(?:|\/(?:b|wait|min|max)|-filepath|-argumentlist|-args|-wait|-nonewwindow)$/i;

/** Finds the code that PowerShell, cmd or one of their launchers is given. */
export function findWindowsCode(program: string, args: readonly Word[], scope: Scope): Unwrapped | undefined {
  switch (program) {
    case "powershell":
    case "pwsh":
      return findPowerShellCode(args, scope);
    case "cmd": {
      const start = args.findIndex(({ text }) => /^\/{1,2}[ck]$/i.test(text)) + 1;
      return start > 0 ? runsRest(args, start) : runs(args, scope.stdin, "windows");
    }
    case "iex":
    case "invoke-expression":
    case "[scriptblock]::create": {
      const code = args.filter(({ text }) => !isParameter(text, "command"));
      const download = code.find((word) => word.download)?.download;
      return download
        ? runs([], { download }, "windows")
        : runs([], code.length > 0 ? joinWords(code) : scope.stdin, "windows");
    }
    case "start":
    case "start-process":
      return runs(args, joinWords(args.filter(({ text }) => !START_SYNTAX.test(text))), "windows");
    default:
      return undefined;
  }
}

function findPowerShellCode(args: readonly Word[], scope: Scope): Unwrapped {
  for (let index = 0; index < args.length; index++) {
    const arg = args[index]?.text ?? "";
    const next = args[index + 1];
    if (isParameter(arg, "encodedcommand") || isParameter(arg, "ec", 2)) {
      const text = Buffer.from(next?.text ?? "", "base64").toString("utf16le");
      return runs(args.slice(0, index + 1), { text }, "windows");
    }
    if (isParameter(arg, "file") || next?.text === "-") return runs(args, readScriptOperand(next, scope), "windows");
    if (isParameter(arg, "command")) return runsRest(args, index + 1);
    if (arg === "-" || /\.ps1$/i.test(arg)) return runs(args, readScriptOperand(args[index], scope), "windows");
    if (POWERSHELL_VALUED.some((parameter) => isParameter(arg, parameter))) index++;
    else if (!/^[-/]\w+$/.test(arg)) return runsRest(args, index);
  }
  return runs(args, scope.stdin, "windows");
}

function runsRest(args: readonly Word[], start: number): Unwrapped {
  const code = joinWords(args.slice(start));
  const startsElsewhere = args.slice(0, start).some(({ text }) => isParameter(text, "workingdirectory", 2));
  return runs(args.slice(0, start), { ...code, isGuess: code.isGuess || startsElsewhere }, "windows");
}
