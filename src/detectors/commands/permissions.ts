import { abbreviates, findOption, parseOptions } from "../../classify/shell/options.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandRule } from "../rule.js";
import { isSystemFolder, isVitalFolder } from "./folders.js";

export const PERMISSION_RULES: readonly CommandRule[] = [
  {
    id: "chmod_world_writable",
    why: "It lets every user of the machine change the file.",
    matches: (command) => grantsEveryone(command) || makesWorldWritable(command),
    examples: {
      match: [
        "chmod 777 run.sh",
        "chmod -R 0666 data",
        "chmod o+w notes",
        "chmod u=rw,a+rwx x",
        "icacls x /grant Everyone:F",
      ],
      pass: ["chmod 755 run.sh", "chmod +w notes", "chmod go-w notes", "chmod 1777 /tmp/shared", "chmod 644 777"],
    },
  },
  {
    id: "system_permissions",
    why: "It changes the owner or mode of every file in a system folder, which leaves the machine unusable.",
    matches: (command) =>
      ["chmod", "chown", "chgrp"].includes(command.program) &&
      isRecursive(command) &&
      command.args.some((arg) => arg.startsWith("/") && isSystemFolder(arg, command)),
    examples: {
      match: ["sudo chown -R bob /", "chmod -R 600 /etc"],
      pass: ["chown -R bob /home/bob", "sudo chown -R bob /usr/local", "chmod 755 /usr"],
    },
  },
];

const STICKY = 0o1000;
const OTHERS_WRITE = 0o002;

function makesWorldWritable(command: ShellCommand): boolean {
  const [mode, ...files] = modeAndFiles(command);
  if (mode === undefined) return false;
  const bits = /^[+=]?[0-7]+$/.test(mode) ? Number.parseInt(mode.replace("=", ""), 8) : symbolicBits(mode);
  if ((bits & OTHERS_WRITE) === 0) return false;
  // The sticky bit is the right way to share one folder, as /tmp does.
  return (bits & STICKY) === 0 || isRecursive(command) || files.some((file) => isVitalFolder(file, command));
}

function modeAndFiles({ program, args }: ShellCommand): string[] {
  if (program === "chmod") return args.filter((arg) => !/^-(?:-|[RfvchHLP]+$)/.test(arg));
  if (program !== "install" && program !== "mkdir") return [];
  const { options, operands } = parseOptions(args, ["-m", "--mode", "-o", "-g", "-t"]);
  const mode = findOption(options, "-m", "--mode")?.value;
  return mode === undefined ? [] : [mode, ...operands];
}

/** The two bits that matter here. Without a class, as in `+w`, the umask keeps other users out. */
function symbolicBits(mode: string): number {
  let bits = 0;
  for (const clause of mode.split(",")) {
    const who = /^[ugoa]*/.exec(clause)?.[0] ?? "";
    const coversOthers = /[oa]/.test(who);
    for (const [, operator, what = ""] of clause.matchAll(/([-+=])([rwxXstugo]*)/g)) {
      const named = (coversOthers && /[wu]/.test(what) ? OTHERS_WRITE : 0) | (what.includes("t") ? STICKY : 0);
      if (operator === "=" && coversOthers) bits = 0;
      bits = operator === "-" ? bits & ~named : bits | named;
    }
  }
  return bits;
}

function grantsEveryone({ program, args }: ShellCommand): boolean {
  if (program !== "icacls") return false;
  const grant = args.findIndex((arg) => /^\/grant/i.test(arg));
  const rights = grant < 0 ? "" : args.slice(grant + 1).join("");
  return /(?:everyone|\*s-1-1-0):(?:\((?:oi|ci)\)){0,2}\(?[fmw](?![a-z])/i.test(rights);
}

function isRecursive({ args }: ShellCommand): boolean {
  return parseOptions(args).options.some(({ name }) => name === "-R" || abbreviates(name, "--recursive"));
}
