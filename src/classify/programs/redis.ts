import { parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { listOf } from "../words.js";

const CLIENT = /^(?:redis|valkey|keydb)-cli$/;
const VALUED = listOf(`-h -p -s -a -u -n -r -i -t -d --user --pass --cacert --cacertdir --cert --key --sni --pattern
  --eval`);

/** The command that a Redis client is given as arguments, or else each one on its standard input, as words. */
export function redisCommandsOf({ program, args, code = "" }: ShellCommand): (readonly string[])[] {
  if (!CLIENT.test(program)) return [];
  const { operands } = parseOptions(args, VALUED);
  // `--cluster call HOST COMMAND` runs it on every node.
  if (args.includes("--cluster")) return [operands.slice(2)];
  return operands.length > 0 ? [operands] : code.split(/\n|\\[rn]/).map(listOf);
}
