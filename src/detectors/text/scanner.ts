import { exert } from "../../util/effort.js";
import { scanPlainViews } from "./decorated/views.js";
import type { Decoded } from "./encoded/decoded.js";
import { decodeEscapes, ESCAPE_KEYWORDS } from "./encoded/escapes.js";
import { isMedia } from "./encoded/media.js";
import { RunDecoder } from "./encoded/runs.js";
import { findHiddenText } from "./injection/hidden.js";
import { INJECTION_KEYWORD_RULES } from "./injection/rules.js";
import { EMPTY_SCAN, Matches } from "./matches.js";
import { createPrefilter, type Prefilter, type PrefilterListener } from "./prefilter.js";
import { inspectKeyedValue } from "./secrets/assignment.js";
import { SECRET_KEYWORD_RULES } from "./secrets/rules.js";
import type { KeywordRule, Scanner, TextScan, UserRules } from "./types.js";
import { compileUserRules, type UserCheck } from "./user-rules.js";

const ESCAPES = { keywords: ESCAPE_KEYWORDS };

/** A shorter text is scanned sooner than it is looked up, and a longer one seldom comes again. */
const [MIN_REMEMBERED_LENGTH, MAX_REMEMBERED_LENGTH] = [16, 128];
const MAX_REMEMBERED = 2000;

type Owner = KeywordRule | typeof ESCAPES;

let prefilter: Prefilter<Owner> | undefined;

export function createScanner(userRules: UserRules): Scanner {
  const checkUserRules = compileUserRules(userRules);
  const scan = (text: string, key?: string): TextScan =>
    scanPlainViews(text, (plain) => new ScanPass(plain, checkUserRules, true).scan(key));
  // Keys, names and paths come again and again, within a message and in the next.
  const clean = new Set<string>();
  return {
    scan(text, key) {
      if (text === "") return EMPTY_SCAN;
      if (text.length < MIN_REMEMBERED_LENGTH || text.length > MAX_REMEMBERED_LENGTH) return scan(text, key);
      const id = `${text.length} ${text}${key ?? "\0"}`;
      if (clean.has(id)) return EMPTY_SCAN;
      const found = scan(text, key);
      if (clean.size === MAX_REMEMBERED) clean.clear();
      if (found === EMPTY_SCAN) clean.add(id);
      return found;
    },
  };
}

/** One pass over one text. Each decoded segment gets a pass of its own, which decodes no further. */
class ScanPass implements PrefilterListener<Owner> {
  readonly #text: string;
  readonly #checkUserRules: UserCheck;
  readonly #decodes: boolean;
  readonly #found = new Matches();
  #checked: Map<Owner, number> | undefined;
  #runs: RunDecoder | undefined;

  constructor(text: string, checkUserRules: UserCheck, decodes: boolean) {
    this.#text = text;
    this.#checkUserRules = checkUserRules;
    this.#decodes = decodes;
  }

  scan(key?: string): TextScan {
    prefilter ??= createPrefilter<Owner>([...SECRET_KEYWORD_RULES, ...INJECTION_KEYWORD_RULES, ESCAPES]);
    exert(1);
    this.#checkUserRules(this.#text, this.#found);
    prefilter(this.#text, this);
    this.#runs?.flush();
    findHiddenText(this.#text, this.#found);
    if (key !== undefined) inspectKeyedValue(key, this.#text, this.#found);
    return this.#found.toScan(this.#text);
  }

  onKeyword(owner: Owner, start: number, end: number): void {
    exert(1);
    this.#checked ??= new Map();
    const checked = this.#checked.get(owner) ?? 0;
    if (start < checked) return;
    const reached =
      "inspect" in owner ? owner.inspect(this.#text, { start, end }, this.#found, checked) : this.#unescape(start);
    if (reached > checked) this.#checked.set(owner, reached);
  }

  onRun(start: number, end: number): void {
    exert(1);
    if (isMedia(this.#text, start, end)) {
      this.#found.addMedia(start, end);
    } else if (this.#decodes) {
      this.#runs ??= new RunDecoder(this.#text, (decoded) => this.#read(decoded));
      this.#runs.add(start, end);
    }
  }

  #unescape(at: number): number {
    if (!this.#decodes) return this.#text.length;
    const decoded = decodeEscapes(this.#text, at);
    this.#read(decoded);
    return decoded.end;
  }

  #read(decoded: Decoded): void {
    const scan = new ScanPass(decoded.text, this.#checkUserRules, false).scan();
    if (scan !== EMPTY_SCAN) this.#found.addScan({ ...scan, credentials: [] }, (span) => decoded.locate(span));
  }
}
