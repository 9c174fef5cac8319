import { allCommandsOf } from "../../classify/commands.js";
import type { CallContext, ScannedText } from "../call-context.js";
import type { TaintedValue } from "../memory.js";
import type { TaintRules } from "../rules.js";
import type { Source } from "../store.js";

/** One plain word or a short number, which a file may hold by chance. */
const WORD = /^(?:[a-z]{1,12}\d{0,3}|\d{1,8})$/;
const LOWER_CASE_WORDS = /^[a-z_-]{1,32}\d{0,4}$/;
const FOR_DEVELOPMENT = /(?:^|[_-])(?:dev|local|test)|(?:dev|local|test)(?:$|[\d_-])/;

const FIXTURE = /\/(?:tests?|__tests__|specs?|e2e|fixtures?|__fixtures__|testdata|seeds?)\/|[._](?:test|spec)\.\w+$/i;
const SOURCE_CODE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kts?|swift|cs|php|exs?|dart|vue|svelte)$/i;
const SHOWS_SETTINGS = /^(?:env|printenv|set|export|echo|docker|podman|psql|mysql|sqlite3|redis-cli|vault|op|pass)$/;
/** How `grep` and `git diff` name a file before its lines. */
const LINE_OF_ENV_FILE = /(?:^|\/)\.env[\w.-]{0,32}(?::|$)/m;

/** Files that tools read their keys from, and settings that are named as one developer's own. */
const KEY_FILE = /\.(?:env|envrc|dev\.vars|tfvars(?:\.json)?|npmrc|pypirc|netrc|pgpass|my\.cnf)$/i;
const OWN_SETTINGS = /(?:^|[._-])(?:local|override)(?:[._]settings)?\.(?:json|ya?ml|toml|ini|properties|py)$/i;

export function isLocalSettings(fileName: string): boolean {
  return KEY_FILE.test(fileName) || OWN_SETTINGS.test(fileName);
}

/** True for a password such as `postgres` or `devpass`, which says nothing by standing in a file. */
export function isWeakPassword(value: string): boolean {
  return WORD.test(value) || (LOWER_CASE_WORDS.test(value) && FOR_DEVELOPMENT.test(value));
}

/** A web server gives out whatever lies in such a folder, whatever git thinks of it. */
export function isServed(path: string): boolean {
  return /\/(?:public|static|wwwroot|htdocs|public_html|_site)\//.test(path);
}

export function isFixture(path: string): boolean {
  return FIXTURE.test(path);
}

/** Marks the sources that show a project's own code, as a test file, a diff or a failing test does. */
export function withCodeMarked(
  values: readonly TaintedValue[],
  context: CallContext,
  texts: readonly ScannedText[],
  rules: TaintRules,
): readonly TaintedValue[] {
  if (context.call.usesNetwork || context.page || rules.findSource(context) !== undefined) return values;
  const showsCode = isAboutCode(context) && !texts.some(({ text }) => LINE_OF_ENV_FILE.test(text));
  const marked = new Map<Source, Source>();
  for (const source of new Set(values.map((value) => value.source))) {
    const { file } = source;
    const isCode = file === undefined ? showsCode : SOURCE_CODE.test(file) || isFixture(file);
    marked.set(source, isCode ? { ...source, isCode } : source);
  }
  return values.map((value) => ({ ...value, source: marked.get(value.source) ?? value.source }));
}

function isAboutCode({ call }: CallContext): boolean {
  const commands = allCommandsOf(call);
  if (commands.length === 0) return call.paths.length > 0 && call.sql.length === 0;
  return !commands.some(({ program }) => SHOWS_SETTINGS.test(program));
}
