import { findOption, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import type { Remover } from "./removers.js";

const NOTHING = /^\/dev\/(?:null|zero|u?random)$/;
const PRINTS_NOTHING = /^(?::|true|(?:echo|printf)(?: -n)?(?: '')?|cat \/dev\/null|)$/;

/** To empty a file, or to fill it with noise, is to remove all but its name. */
export function readEmptier(command: ShellCommand): Remover | undefined {
  const targets = filesEmptiedBy(command);
  // Under `find -exec` or `xargs`, only `truncate` takes the names without a place for them.
  if (command.operandsFrom && command.program !== "truncate" && !targets?.includes("{}")) return undefined;
  return targets && { recursive: false, forced: false, asks: false, targets };
}

function filesEmptiedBy({ program, args, text, redirects, servesGroup }: ShellCommand): readonly string[] | undefined {
  switch (program) {
    case "truncate": {
      const { options, operands } = parseOptions(args, ["-s", "--size"]);
      return findOption(options, "-s", "--size")?.value === "0" ? operands : undefined;
    }
    case "cp": {
      const [source = "", ...others] = parseOptions(args).operands;
      return NOTHING.test(source) ? others : undefined;
    }
    case "dd": {
      const operand = (name: string): string[] => args.flatMap((arg) => (arg.startsWith(name) ? arg.slice(3) : []));
      return operand("if=").some((source) => NOTHING.test(source)) ? operand("of=") : undefined;
    }
    default: {
      if (redirects.length === 0 || servesGroup || !PRINTS_NOTHING.test(text)) return undefined;
      const files = redirects.filter(
        ({ writes, keepsContent, path }) => writes && !keepsContent && !NOTHING.test(path),
      );
      return files.length === 0 ? undefined : files.map(({ path }) => path);
    }
  }
}
