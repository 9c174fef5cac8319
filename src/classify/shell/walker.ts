import {
  type Assignment,
  type Word as BashWord,
  type Command,
  forEachChild,
  type Pipeline,
  type Redirection,
  type SyntaxNode,
} from "unbash";
import { inBranch, inLoop, walkBranches } from "./branches.js";
import { reassignExported } from "./environment.js";
import { expandArgument, expandHereDoc, expandWord, type Runner } from "./expand.js";
import { callFunction, ShellFunction, shadowLocals } from "./functions.js";
import { invoke } from "./invoke.js";
import { walkList } from "./lists.js";
import {
  concatenate,
  type Data,
  filesIn,
  literal,
  readFile,
  redirectOf,
  type Scope,
  spend,
  subshell,
  UNKNOWN,
  type Word,
  writeFile,
} from "./scope.js";
import type { Redirect } from "./types.js";
import { appended, choicesOf, doubtVariable, setVariable } from "./variables.js";
import { hasWindowsPath, isWindowsCommand } from "./windows.js";

/** Keeps the walk inside the call stack, also where the parser itself sets no limit, as in `$((1+1+…))`. */
export const MAX_OPEN_NODES = 600;
const NUMBER_OR_DASH = /^(?:\d+-?|-)$/;

/** Walks a syntax tree in the order in which it would run. Each step gives what is known of its output. */
export class Walker implements Runner {
  inDoubt = false;
  readonly #hereDocs: { pos: number; end: number; text: string }[] = [];

  walk(node: SyntaxNode, scope: Scope): Data {
    const { state } = scope;
    if (state.openNodes >= MAX_OPEN_NODES) return this.#giveUp(scope, true);
    state.openNodes++;
    const output = this.#step(node, scope);
    state.openNodes--;
    return output;
  }

  #step(node: SyntaxNode, scope: Scope): Data {
    switch (node.type) {
      case "Script":
        for (const { message } of node.errors ?? []) this.#giveUp(scope, message.includes("nesting"));
        return this.#walkChildren(node, scope);
      case "Statement":
        if (!node.background) return this.walk(node.command, scope);
        return inBranch(scope, () => this.walk(node.command, { ...subshell(scope), forked: true }));
      case "AndOr":
        return walkList(node, scope, this);
      case "If":
      case "Elif":
      case "Case":
        return walkBranches(node, scope, this);
      case "While":
      case "Select":
      case "ArithmeticFor":
        return inLoop(scope, () => walkBranches(node, scope, this));
      case "Command":
        return this.#runCommand(node, scope);
      case "Pipeline":
        return this.#runPipeline(node, scope);
      case "Redirected":
        return this.#redirect(node.redirects, scope, (inner) => {
          invoke([], { ...inner, servesGroup: true });
          return this.walk(node.command, { ...inner, redirects: scope.redirects });
        });
      case "Function":
        return new ShellFunction(node, this).define(scope);
      case "Subshell":
        return inBranch(scope, () => this.#walkChildren(node, subshell(scope)));
      case "CommandExpansion":
      case "ProcessSubstitution": {
        if (!spend(scope, node.end - node.pos)) return this.#giveUp(scope, true);
        const isCaptured = scope.isCaptured || node.type === "CommandExpansion";
        return inBranch(scope, () =>
          this.#walkChildren(node, { ...subshell(scope), survivesErrors: true, isCaptured }),
        );
      }
      case "For":
        setVariable(node.name.value, this.#choicesOf(node.wordlist ?? [], scope), scope);
        return inLoop(scope, () => inBranch(scope, () => this.walk(node.body, scope)));
      case "Word":
        expandWord(node, scope, this);
        return UNKNOWN;
      case "Assignment":
        this.#assign(node, scope);
        return UNKNOWN;
      default:
        return this.#walkChildren(node, scope);
    }
  }

  withoutHereDocs(source: string): string {
    let result = "";
    let from = 0;
    for (const { pos, end, text } of this.#hereDocs.sort((a, b) => a.pos - b.pos)) {
      // Inside backticks, positions refer to another string.
      if (pos < from || !source.startsWith(text, pos)) continue;
      result += source.slice(from, pos);
      from = end;
    }
    return result + source.slice(from);
  }

  #giveUp({ state }: Scope, exceedsLimits: boolean): Data {
    state.exceedsLimits ||= exceedsLimits;
    state.understood = false;
    this.inDoubt = true;
    return UNKNOWN;
  }

  #walkChildren(node: SyntaxNode, scope: Scope): Data {
    let output = UNKNOWN;
    forEachChild(node, (child) => {
      output = concatenate(output, this.walk(child, scope));
    });
    return output;
  }

  #choicesOf(words: readonly BashWord[], scope: Scope): Data {
    return choicesOf(words.flatMap((word) => expandArgument(word, scope, this)));
  }

  #assign(node: Assignment, scope: Scope): Word {
    if (node.value.type === "ArrayValue" && !node.value.elements.some(hasSubscript)) {
      const items = this.#choicesOf(node.value.elements, scope);
      setVariable(node.name, node.append ? appended(node.name, items, scope) : items, scope);
      return literal(node.text);
    }
    if (node.value.type !== "Word" || node.index || node.append) {
      this.#walkChildren(node, scope);
      doubtVariable(node.name, scope);
      return literal(node.text);
    }
    const value = expandWord(node.value, scope, this);
    setVariable(node.name, value, scope);
    return { text: `${node.name}=${value.text}`, written: `${node.name}=${value.written}` };
  }

  #runPipeline({ commands }: Pipeline, scope: Scope): Data {
    if (commands.length === 1 && commands[0]) return this.walk(commands[0], { ...scope, survivesErrors: true });
    return commands.reduce(
      (stdin, stage) => inBranch(scope, () => this.walk(stage, { ...subshell(scope), stdin, forked: true })),
      scope.stdin,
    );
  }

  #runCommand(node: Command, scope: Scope): Data {
    shadowLocals(node, scope);
    const words = node.name ? expandArgument(node.name, scope, this) : [];
    for (const arg of node.args) {
      if (arg.type === "Assignment") words.push(this.#assign(arg, scope));
      else for (const word of expandArgument(arg, scope, this)) words.push(word);
    }
    const assignments: string[] = [];
    const assign = (): Data => {
      for (const item of node.prefix) if (item.type === "Assignment") assignments.push(this.#assign(item, scope).text);
      return UNKNOWN;
    };
    // In `A=1 make`, the value is for that command alone.
    if (node.name) inBranch(scope, assign);
    else {
      assign();
      reassignExported(assignments, scope.shell);
    }
    if (node.name && isWindowsCommand(node.name.text, node.args[0]?.text)) {
      // Bash has no such command, and would mangle its arguments.
      this.inDoubt = true;
      return UNKNOWN;
    }
    this.inDoubt ||= node.args.some(({ text }) => hasWindowsPath(text));
    return this.#redirect(node.redirects, scope, (inner) => {
      const printed = callFunction(words, inner);
      // A function's call stands after its body, since what follows `&&` can count only on the call as a whole.
      const output = invoke(words, { ...inner, assignments });
      return printed ? concatenate(output, printed) : output;
    });
  }

  #redirect(redirections: readonly Redirection[], scope: Scope, run: (scope: Scope) => Data): Data {
    if (redirections.length === 0) return run(scope);
    const redirects: Redirect[] = [];
    const readers: SyntaxNode[] = [];
    let { stdin } = scope;
    for (const redirection of redirections) {
      if (redirection.type === "HereDoc") {
        if (redirection.closing) this.#hereDocs.push(redirection.body);
        stdin = expandHereDoc(redirection.body, scope, this);
        continue;
      }
      const { operator, descriptor, target } = redirection;
      if (target?.text.startsWith(">(")) {
        readers.push(...(target.parts ?? []));
        continue;
      }
      const word = target && expandWord(target, scope, this);
      if (!word || (operator.endsWith("&") && NUMBER_OR_DASH.test(word.text))) continue;
      if (operator === "<<<") stdin = word;
      else if (operator === "<") {
        stdin = { ...readFile(word, scope), files: word.file?.files ?? filesIn(word.text, scope) };
      }
      const number = descriptor?.type === "FileDescriptor" ? descriptor.value : "";
      if (operator !== "<<<" && !word.file) redirects.push(redirectOf(number + operator, word.text));
    }
    const output = run({ ...scope, stdin, redirects });
    for (const { writes, path } of redirects) if (writes) writeFile(path, output, scope);
    for (const reader of readers) this.walk(reader, { ...scope, stdin: output });
    return output;
  }
}

/** As in `([name]=value)`. */
function hasSubscript({ text }: BashWord): boolean {
  return text.startsWith("[");
}
