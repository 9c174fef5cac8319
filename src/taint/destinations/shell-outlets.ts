import { codeOf, pathsInCode } from "../../classify/programs/code.js";
import { networkOf } from "../../classify/shell/hosts.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CallContext } from "../call-context.js";
import { type Flow, flowOf, printsText } from "./flow.js";
import { holdersOf, IN_ENVIRONMENT } from "./holders.js";
import type { Occurrence, Outlet } from "./outlet.js";
import {
  fileOutletsFor,
  filesWrittenBy,
  printsWords,
  serviceOutletOf,
  usesLocally,
  writesGitMessage,
} from "./programs.js";
import { signsInWord } from "./sign-in.js";
import { commitBy, repositoryFolderOf } from "./staging.js";
import { printsSecret, storesSecret } from "./stores.js";

const WRITES_IN_CODE = /write|append|dump|put_contents|["'][wa]b?["']/i;
const TOKEN_OPTION = /^--(?:(?:access-|auth-)?token|api-key|auth)(?:=|$)/;
/** What they start is a command of its own. */
const LAUNCHER = /^(?:npx|bunx|pnpx|sudo)$/;
const CONTAINER_NAME = /^[a-z][\w-]*$/;
const APPLIES_PATCH = /^(?:patch|apply_patch|git apply)\b/;

/** Where a shell call takes one value. Every host that the call names counts, since any command may relay it. */
export function shellOutletsOf(context: CallContext, { value, argument }: Occurrence): Outlet[] {
  const { call, server } = context;
  const scripts = call.commands.filter(({ guessed }) => !guessed).map(({ script }) => script);
  const holding = scripts.filter(({ source }) => source.includes(value));
  const isVariable = /^env(?:ironment)?\b/i.test(argument);
  const flows = (holding.length > 0 ? holding : scripts).map((script) =>
    flowOf(isVariable ? IN_ENVIRONMENT : holdersOf(value, script), script),
  );
  const reached = flows.flatMap((flow) => flow.reached);
  const outlets = flows.flatMap((flow) => outletsOfFlow(flow, value, context));

  const isSignIn = ({ args }: ShellCommand): boolean =>
    args.every((word, at) => !word.includes(value) || signsInWord(word, args[at - 1] ?? "", value));
  const signsIn =
    flows.every(({ isPrinted }) => !isPrinted) && reached.every((one) => !networkOf(one) || isSignIn(one));
  const spared = hostsOutOfReach(
    scripts.flatMap(({ commands }) => commands),
    reached,
  );
  for (const { host, known } of call.hosts) {
    if (!spared.has(host)) outlets.push({ kind: "host", host, known, signsIn });
  }
  const isElsewhere =
    call.site === undefined ||
    (holding.length === 0 && !isVariable && !call.commands.some((use) => use.argument === argument));
  return isElsewhere ? [...outlets, { kind: "unknown", name: server }] : outlets;
}

/**
 * In `docker compose exec web psql -h db`, a name without a dot is another container on this machine. `aws` signs with
 * the key in its environment, which the bucket does not get. And what goes only to a store reaches no other host.
 */
function hostsOutOfReach(commands: readonly ShellCommand[], reached: readonly ShellCommand[]): Set<string> {
  const [spared, others] = [new Set<string>(), new Set<string>()];
  const isOnlyStored = reached.some(storesSecret) && reached.every((one) => storesSecret(one) || printsWords(one));
  for (const command of commands) {
    const { program, via, text } = command;
    const isInContainer =
      /^(?:docker|podman)(?:-compose| compose)? (?:exec|run) /.test(via.join(" ")) && !via.includes("ssh");
    const onlySigns = program === "aws" && reached.length === 0 && !/https?:/.test(text);
    const isApart = (onlySigns || isOnlyStored) && !/[$`]/.test(text);
    for (const { host } of networkOf(command) ?? []) {
      (isApart || (isInContainer && CONTAINER_NAME.test(host)) ? spared : others).add(host);
    }
  }
  return new Set([...spared].filter((host) => !others.has(host)));
}

function outletsOfFlow({ reached, holders }: Flow, value: string, context: CallContext): Outlet[] {
  const outlets = reached.flatMap((command): Outlet[] => {
    const { program, args, text } = command;
    if (storesSecret(command)) return printsSecret(command) ? filesWrittenBy(command, context) : [];
    const service = serviceOutletOf(command);
    if (service) return [service];
    if (writesGitMessage(command)) return [commitBy(command, context)];
    if (APPLIES_PATCH.test(text)) return [{ kind: "file", path: repositoryFolderOf(command, context), isLocal: false }];
    if (printsText(command)) return filesWrittenBy(command, context);
    if (usesLocally(command) || networkOf(command)) return [];
    const opened = codeOf(command).some((code) => WRITES_IN_CODE.test(code)) ? pathsInCode(command) : [];
    const names = opened.map(({ written }) => written);
    const files = [
      ...fileOutletsFor(names, command, context),
      ...(holders.has(command) ? [] : filesWrittenBy(command, context)),
    ];
    if (files.length > 0 || (LAUNCHER.test(program) && !holders.has(command))) return files;
    const signsIn = args.every(
      (word, at) => !word.includes(value) || TOKEN_OPTION.test(word) || TOKEN_OPTION.test(args[at - 1] ?? ""),
    );
    return [{ kind: "unknown", name: program, signsIn: signsIn && text.includes(value) }];
  });
  // A filter such as `rev` or `cut` can show a secret in a form that is not masked.
  const last = reached.findLast(printsText);
  const isShown = last && last === reached.at(-1) && filesWrittenBy(last, context).length === 0;
  return isShown ? [...outlets, { kind: "output", name: last.program }] : outlets;
}
