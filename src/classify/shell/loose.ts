import { exert } from "../../util/effort.js";
import { inBranch } from "./branches.js";
import { invoke } from "./invoke.js";
import {
  concatenate,
  type Data,
  literal,
  MAX_DEPTH,
  redirectOf,
  type Scope,
  spend,
  subshell,
  UNKNOWN,
  type Word,
} from "./scope.js";
import type { Redirect } from "./types.js";
import { ATTACHED_SWITCH } from "./windows.js";

/** Everything but a word. The first line is what is skipped: spaces, line continuations and comments. */
const TOKEN = new RegExp(
  [
    /[^\S\n]+|[`^\\]\n(?<!\S\\\n)|#[^\n]*|\d?>&\d/,
    /(?<end>&&|\|\||[;&\n`])/,
    /(?<pipe>\|)/,
    /(?<open>[$@<]?\(|@?\{(?!\}))/,
    /(?<close>[)}])/,
    /(?<redirect>[\d*]?>>?|<+)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "y",
);
const BARE = /\{\}|\$\{\w+\}|[^\s;&|(){}<>"'`]+|`(?=\w)/y;
/** Words that only lead up to a command, in bash, fish, PowerShell or cmd. */
const LEAD_IN = /^(?:do|then|else|elif|if|while|until|and|or|not|begin|call|return|!|\/i)$|==/i;
const CMD_TEST = /^(?:exist|defined|errorlevel|repeat)$/i;
const TAKES_CONDITION = /^@?(?:if|elseif|for|foreach|while|switch)$/i;

/** What has been read inside one pair of brackets. */
interface Group {
  readonly start: number;
  words: Word[];
  redirects: Redirect[];
  stdin: Data;
  output: Data;
}

/**
 * The textual check: splits PowerShell, cmd or broken bash into commands, at every separator and bracket outside
 * quotes. It knows no grammar, so it never gives up, and a quote that is not closed hides nothing.
 */
export function readLoosely(source: string, scope: Scope): Data {
  exert(source.length / 3);
  return new LooseReader(source, scope).read();
}

class LooseReader {
  readonly #source: string;
  readonly #scope: Scope;
  readonly #outer: Group[] = [];
  /** Closing quotes that the rest of the source is known to lack. */
  readonly #missing = new Set<string>();
  #group: Group;
  #at = 0;

  constructor(source: string, scope: Scope) {
    this.#source = source;
    this.#scope = scope;
    this.#group = newGroup(0, scope.stdin);
  }

  read(): Data {
    while (this.#at < this.#source.length) this.#step();
    while (this.#outer.length > 0) this.#close();
    this.#endPipeline();
    return this.#group.output;
  }

  #step(): void {
    TOKEN.lastIndex = this.#at;
    const token = TOKEN.exec(this.#source);
    if (!token?.groups) {
      this.#group.words.push(this.#readWord());
      return;
    }
    this.#at += token[0].length;
    const { end, pipe, open, close, redirect } = token.groups;
    if (end) this.#endPipeline();
    else if (pipe) this.#group.stdin = this.#run();
    else if (open) this.#open(token.index);
    else if (close) this.#close();
    else if (redirect) this.#readRedirect(redirect);
  }

  #open(start: number): void {
    if (this.#outer.length + this.#scope.depth >= MAX_DEPTH) {
      this.#scope.state.exceedsLimits = true;
      this.#endPipeline();
      return;
    }
    this.#outer.push(this.#group);
    this.#group = newGroup(start, this.#group.stdin);
  }

  #close(): void {
    this.#endPipeline();
    const { start, output } = this.#group;
    const outer = this.#outer.pop();
    if (!outer) return;
    this.#group = outer;
    const text = spend(this.#scope, this.#at - start) ? this.#source.slice(start, this.#at) : "()";
    if (TAKES_CONDITION.test(outer.words[0]?.text ?? "")) outer.words = [];
    else outer.words.push({ ...literal(text), download: output.download, file: text[0] === "<" ? output : undefined });
  }

  #endPipeline(): void {
    const group = this.#group;
    if (group.words.length === 0 && group.redirects.length === 0) return;
    group.output = concatenate(group.output, this.#run());
    group.stdin = this.#outer.at(-1)?.stdin ?? this.#scope.stdin;
  }

  #run(): Data {
    const { words, redirects, stdin } = this.#group;
    this.#group.words = [];
    this.#group.redirects = [];
    const variable = words[1]?.text === "=" ? words[0]?.text.slice(1) : undefined;
    const command = withoutLeadIn(variable ? words.slice(2) : words);
    const run = (): Data => invoke(command, { ...this.#scope, stdin, redirects }, "windows");
    const output = this.#outer.length > 0 || command.length < words.length ? inBranch(this.#scope, run) : run();
    if (variable) this.#scope.state.variables.set(variable, { download: output.download });
    return output;
  }

  #readRedirect(operator: string): void {
    while (this.#source[this.#at] === " ") this.#at++;
    TOKEN.lastIndex = this.#at;
    if (!TOKEN.test(this.#source)) this.#group.redirects.push(redirectOf(operator, this.#readWord().text));
  }

  #readWord(): Word {
    const start = this.#at;
    let text = "";
    let download: Data["download"];
    for (let piece = this.#readPiece(true); piece; piece = this.#readPiece(piece.text?.endsWith("=") === true)) {
      text += piece.text;
      download ??= piece.download;
    }
    if (this.#at === start) this.#at++;
    download ??= this.#scope.state.variables.get(/^\$(\w+)/.exec(text)?.[1] ?? "")?.download;
    return { text, written: text, download };
  }

  #readPiece(mayOpenApostrophe: boolean): Data | undefined {
    const opener = /^@["']\n|^["']/.exec(this.#source.slice(this.#at, this.#at + 3))?.[0];
    if (opener) {
      this.#at += opener.length;
      if (opener === "'" && !mayOpenApostrophe) return literal("");
      return this.#readUntil(opener.length > 1 ? `\n${opener[1]}@` : opener);
    }
    BARE.lastIndex = this.#at;
    const bare = BARE.exec(this.#source)?.[0];
    this.#at += bare?.length ?? 0;
    // The caret and the backtick are the escape characters of cmd and PowerShell.
    return bare === undefined ? undefined : literal(bare.replace(/[\^`]/g, ""));
  }

  #readUntil(closer: string): Data {
    const end = this.#missing.has(closer) ? -1 : this.#source.indexOf(closer, this.#at);
    if (end < 0) {
      this.#missing.add(closer);
      return literal("");
    }
    const text = this.#source.slice(this.#at, end);
    this.#at = end + closer.length;
    const substitution = closer.includes('"') ? text.indexOf("$(") : -1;
    if (substitution < 0) return { text };
    const code = text.slice(substitution, text.lastIndexOf(")") + 1 || undefined);
    return { text, download: this.#scope.state.readScript(code, subshell(this.#scope), "windows").download };
  }
}

function newGroup(start: number, stdin: Data): Group {
  return { start, words: [], redirects: [], stdin, output: UNKNOWN };
}

function withoutLeadIn(words: readonly Word[]): readonly Word[] {
  let start = 0;
  for (let word = words[0]; word; word = words[start]) {
    const text = word.text.replace(/^@/, "");
    if (CMD_TEST.test(text)) start += 2;
    else if (text === "" || LEAD_IN.test(text) || /^\w+=/.test(text)) start++;
    else break;
  }
  const first = words[start]?.text ?? "";
  const program = ATTACHED_SWITCH.exec(first)?.[0];
  return program
    ? [literal(program), literal(first.slice(program.length)), ...words.slice(start + 1)]
    : words.slice(start);
}
