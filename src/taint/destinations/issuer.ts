import { allCommandsOf } from "../../classify/commands.js";
import { networkOf } from "../../classify/shell/hosts.js";
import type { ShellScript } from "../../classify/shell/types.js";
import type { CallContext } from "../call-context.js";
import { isSourcing } from "./programs.js";

/** These print nothing but what another command of the line has given them. */
const ADDS_NOTHING = /^(?:|jq|grep|sed|cut|tr|head|tail|tee|cat|awk|cd|sleep|source|\.|export|set|true|echo|printf)$/;
/** As `jq` and `awk` do. */
const READS_ENVIRONMENT = /\benv\b|ENVIRON/;
const VARIABLE = /\$\{?([A-Za-z_]\w*)/g;

/**
 * The one host that all of a call's result comes from. `cat .env; curl example.com` has none, or any host could be
 * made to look as if it had issued a key.
 */
export function issuerOf({ call, page }: CallContext): string | undefined {
  const [host, ...others] = new Set(page ?? call.hosts.map((use) => use.host));
  if (others.length > 0) return undefined;
  const commands = allCommandsOf(call);
  const sourced = new Set(commands.filter(isSourcing).map(({ args }) => args[0]));
  const readsFile = call.paths.some(
    ({ access, isSent, written }) => /^(?:read|search|copy)$/.test(access) && !isSent && !sourced.has(written),
  );
  const isAnswer = call.commands.every(({ guessed, script }) => guessed || printsOnlyAnswers(script));
  return isAnswer && !readsFile ? host : undefined;
}

function printsOnlyAnswers({ commands, source }: ShellScript): boolean {
  const isOwn = (name = ""): boolean => source.includes(`${name}=$(`) || source.includes(`${name}="$(`);
  return commands.every((command) => {
    const { program, args, written, text } = command;
    if (networkOf(command)?.length || /^python3? -m json\.tool$/.test(text)) return true;
    if (!ADDS_NOTHING.test(program) || (/^(?:set|export)$/.test(program) && args.length === 0)) return false;
    const variables = [...written.join(" ").matchAll(VARIABLE)];
    return isSourcing(command) || (variables.every(([, name]) => isOwn(name)) && !READS_ENVIRONMENT.test(text));
  });
}
