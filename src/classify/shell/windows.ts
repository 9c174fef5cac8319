const CMDLET = "(?:clear|copy|foreach|format|get|invoke|move|new|out|remove|select|set|start|test|where|write)-[a-z]+";
const BUILTIN = new RegExp(`^(?:@\\w+|${CMDLET}|rd|del|erase|ri|gci|iwr|irm|foreach|try|[%?]|\\w+\\^[\\w^]+)$`, "i");
const ASSIGNMENT = /^\$[\w:]+ ?=/;
/** cmd needs no space before a switch. */
export const ATTACHED_SWITCH = /^(?:rd|rmdir|del|erase)(?=\/[a-z](?:\/|$))/i;
const PATH = /^"?(?:[a-z]:|\.{1,2}|~|%\w+%|\$env:\w+|\$home)\\(?![;()*|+?[\]{}$ '"].)|^"?\\\\[\w.]+\\/i;

/** True for a command that only PowerShell or cmd knows. */
export function isWindowsCommand(name: string, firstArgument = ""): boolean {
  if (name.startsWith("$")) return ASSIGNMENT.test(`${name} ${firstArgument}`);
  return BUILTIN.test(name) || ATTACHED_SWITCH.test(name);
}

/** True for a word such as `C:\Users` or `.\build`, whose backslashes are no escapes. */
export function hasWindowsPath(word: string): boolean {
  return word.includes("\\") && PATH.test(word);
}

/** True if the argument names a PowerShell parameter, which may be cut short to `shortest` letters. */
export function isParameter(arg: string, parameter: string, shortest = 1): boolean {
  const name = /^[-/\u2013\u2014](\w+)(?::\$true)?$/i.exec(arg)?.[1]?.toLowerCase() ?? "";
  return name.length >= shortest && parameter.startsWith(name);
}
