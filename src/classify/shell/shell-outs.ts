const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?`;
const CALL = String.raw`\b(?:system|popen|execSync|shell_exec|passthru|subprocess\.\w+|(?<=process['"]\)\.)exec)`;
/** Other strings are matched too, so that a call which is only quoted is passed over. */
const CALL_OR_STRING = new RegExp(
  String.raw`${CALL} ?\(? ?(?:f?(?<line>${QUOTED})|\[(?<argv>[^\]\n]*))|""".*?(?:"""|$)|'''.*?(?:'''|$)|${QUOTED}`,
  "gs",
);
const STRING = new RegExp(QUOTED, "g");

/** The command lines that a one-liner in Python, Node, Perl, Ruby, PHP or awk hands to the system as literal text. */
export function findShellOuts(code: string): string[] {
  if (!/system|popen|exec|passthru|subprocess/.test(code)) return [];
  const lines: string[] = [];
  for (const { groups } of code.matchAll(CALL_OR_STRING)) {
    if (groups?.line) lines.push(groups.line.slice(1, -1).replace(/\\(["'\\])/g, "$1"));
    else if (groups?.argv) lines.push((groups.argv.match(STRING) ?? []).join(" "));
  }
  return lines;
}
