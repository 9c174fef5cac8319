import { codeOf, pathsInCode } from "../../classify/programs/code.js";
import { networkOf } from "../../classify/shell/hosts.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CallContext } from "../call-context.js";
import { type Flow, flowOf, printsText } from "./flow.js";
import { holdersOf, IN_ENVIRONMENT } from "./holders.js";
import type { Occurrence, Outlet } from "./outlet.js";
import { fileOutletsFor, filesWrittenBy, serviceOutletOf, usesLocally, writesGitMessage } from "./programs.js";
import { signsInWord } from "./sign-in.js";
import { commitBy, repositoryFolderOf } from "./staging.js";

const WRITES_IN_CODE = /write|append|dump|put_contents|["'][wa]b?["']/i;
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
  const outlets = flows.flatMap((flow) => outletsOfFlow(flow, context));

  const isSignIn = ({ args }: ShellCommand): boolean =>
    args.every((word, at) => !word.includes(value) || signsInWord(word, args[at - 1] ?? "", value));
  const signsIn =
    flows.every(({ isPrinted }) => !isPrinted) && reached.every((one) => !networkOf(one) || isSignIn(one));
  const containers = containersNamedIn(scripts.flatMap(({ commands }) => commands));
  for (const { host, known } of call.hosts) {
    if (!containers.has(host)) outlets.push({ kind: "host", host, known, signsIn });
  }
  const isElsewhere =
    call.site === undefined ||
    (holding.length === 0 && !isVariable && !call.commands.some((use) => use.argument === argument));
  return isElsewhere ? [...outlets, { kind: "unknown", name: server }] : outlets;
}

/** In `docker compose exec web psql -h db`, a name without a dot is another container on this machine. */
function containersNamedIn(commands: readonly ShellCommand[]): Set<string> {
  const isInContainer = ({ via }: ShellCommand): boolean =>
    /^(?:docker|podman)(?:-compose| compose)? (?:exec|run) /.test(via.join(" ")) && !via.includes("ssh");
  const hostsOf = (command: ShellCommand): string[] => (networkOf(command) ?? []).map(({ host }) => host);
  const inside = commands.filter(isInContainer).flatMap(hostsOf);
  const outside = new Set(inside.length > 0 ? commands.filter((one) => !isInContainer(one)).flatMap(hostsOf) : []);
  return new Set(inside.filter((host) => CONTAINER_NAME.test(host) && !outside.has(host)));
}

function outletsOfFlow({ reached, holders }: Flow, context: CallContext): Outlet[] {
  const outlets = reached.flatMap((command): Outlet[] => {
    const { program, text } = command;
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
    return files.length > 0 ? files : [{ kind: "unknown", name: program }];
  });
  // A filter such as `rev` or `cut` can show a secret in a form that is not masked.
  const last = reached.findLast(printsText);
  const isShown = last && last === reached.at(-1) && filesWrittenBy(last, context).length === 0;
  return isShown ? [...outlets, { kind: "output", name: last.program }] : outlets;
}
