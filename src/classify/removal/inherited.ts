import { rememberingLast } from "../../util/lazy.js";

const VARIABLE = /\$(?:([a-z]\w*)|\{([a-z]\w*)(?::?[-?][^{}$`]{0,200})?\})/gi;
/** The shell sets these itself. */
const SET_BY_SHELL = /^(?:PWD|OLDPWD|REPLY|OPTARG|MAPFILE|DIRSTACK|BASH\w*)$/;

/** To set a variable, a script must spell its name without a dollar sign, or as in `${NAME:=value}`. */
const bareWordsOf = rememberingLast((source) => new Set(source.replace(VARIABLE, " ").match(/\w+/g)));

/** True if all that is unknown in a path comes from variables that the script never sets, unless by code that it sources. */
export function isInherited(written: string, source: string): boolean {
  const names = [...written.matchAll(VARIABLE)].map(([, bare, braced]) => bare ?? braced ?? "");
  if (/[$`]/.test(written.replace(VARIABLE, ""))) return false;
  return names.every((name) => !SET_BY_SHELL.test(name) && !bareWordsOf(source).has(name));
}
