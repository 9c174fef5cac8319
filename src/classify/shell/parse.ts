import { readBash } from "./bash.js";
import { withDeferred } from "./deferred.js";
import { listFiles } from "./flow.js";
import { invoke } from "./invoke.js";
import { readLoosely } from "./loose.js";
import { START_ROUTE } from "./route.js";
import { concatenate, type Data, literal, type Scope, type Syntax, spend, UNKNOWN } from "./scope.js";
import type { ShellScript } from "./types.js";

/** Inner scripts and expansions may come to this many times the source's length, plus a fixed amount. */
const BUDGET_FACTOR = 16;
const BASE_BUDGET = 1024 * 1024;

/** Finds what a command line would run. Nothing is executed, and no file or real variable is read. */
export function parseShell(source: string): ShellScript {
  return read(source, (scope) => readScript(source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n"), scope, "bash"));
}

/** The same for a program and its arguments, which no shell will split or expand. */
export function parseArgv(argv: readonly string[]): ShellScript {
  return read(argv.join(" "), (scope) => invoke(argv.map(literal), scope));
}

function read(source: string, start: (scope: Scope) => void): ShellScript {
  const scope: Scope = {
    state: {
      commands: [],
      statements: [],
      sent: [],
      variables: new Map(),
      assigned: [],
      holdOwnFolder: new Set(),
      deferred: [],
      files: new Map(),
      readScript,
      understood: true,
      exceedsLimits: false,
      openNodes: 0,
      inOpenBranches: [],
      budget: BASE_BUDGET + BUDGET_FACTOR * source.length,
    },
    depth: 0,
    shell: { route: START_ROUTE },
    interpreter: {},
    isGuess: false,
    stdin: UNKNOWN,
    redirects: [],
    via: [],
    operandsFrom: undefined,
    functionName: undefined,
    parameters: [],
    forked: false,
  };
  withDeferred(scope, () => start(scope));
  const { commands, statements, sent, understood, exceedsLimits } = scope.state;
  const sentFiles = listFiles(sent);
  const finalFolder = scope.shell.folder;
  return {
    source,
    commands,
    statements,
    sentFiles,
    finalFolder,
    understood: understood && !exceedsLimits,
    exceedsLimits,
  };
}

/** We cannot know which shell a server uses, so text that bash rejects, or that hints at Windows, is read both ways. */
function readScript(source: string, scope: Scope, syntax: Syntax): Data {
  if (!spend(scope, source.length)) return UNKNOWN;
  if (syntax === "windows") return readLoosely(source, scope);
  const shell = { ...scope.shell };
  const { output, doubtful } = readBash(source, scope);
  return doubtful === undefined ? output : concatenate(output, readLoosely(doubtful, { ...scope, shell }));
}
