import { findOption, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import type { Reading } from "./types.js";

const NOTHING = /^\/dev\/(?:null|zero|u?random)$/;
const PRINTS_NOTHING = /^(?::|true|(?:echo|printf)(?: -n)?(?: '')?|cat \/dev\/null|)$/;

/** To empty a file, or to fill it with noise, is to remove all but its name. */
export function readEmptying(command: ShellCommand): Reading | undefined {
  const targets = filesEmptiedBy(command).map((written) => ({ written, folder: command.folder }));
  return targets.length === 0 ? undefined : { operation: { kind: "delete", recursive: false }, targets };
}

function filesEmptiedBy({ program, args, text, redirects, servesGroup }: ShellCommand): readonly string[] {
  switch (program) {
    case "truncate": {
      const { options, operands } = parseOptions(args, ["-s", "--size"]);
      return findOption(options, "-s", "--size")?.value === "0" ? operands : [];
    }
    case "cp": {
      const [source = "", ...others] = parseOptions(args).operands;
      return NOTHING.test(source) ? others : [];
    }
    case "dd": {
      const operand = (name: string): string[] => args.flatMap((arg) => (arg.startsWith(name) ? arg.slice(3) : []));
      return operand("if=").some((source) => NOTHING.test(source)) ? operand("of=") : [];
    }
    default:
      if (redirects.length === 0 || servesGroup || !PRINTS_NOTHING.test(text)) return [];
      return redirects.flatMap(({ writes, keepsContent, path }) => (writes && !keepsContent ? path : []));
  }
}
