import { abbreviates, parseOptions } from "../../classify/shell/options.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { isParameter } from "../../classify/shell/windows.js";
import { findsAllOfVitalFolder } from "./broad-find.js";
import { isServiceFolder, isVitalFolder } from "./folders.js";
import type { CommandRule } from "./rule.js";

export const REMOVAL_RULES: readonly CommandRule[] = [
  {
    id: "rm_system_folder",
    why: "It removes the root, a home folder or a system folder, with everything in it.",
    matches: removesVitalFolder,
    examples: {
      match: [
        "rm -r ~",
        'rm -R "$HOME"/*',
        "sudo rm -rf /usr/lib",
        "cd / && rm -r *",
        "find / -delete",
        "find ~ -type f -mtime +100 | xargs rm",
        "rsync -a --delete empty/ /home/bob/",
        "Remove-Item -Recurse C:\\Users\\bob",
      ],
      pass: [
        "rm -r build",
        "rm -r ~/projects/old",
        "find . -name '*.pyc' -delete",
        "find / -name core -delete",
        "find /var/log -mtime +30 -delete",
        "rsync -a --delete site/ /srv/www/",
      ],
    },
  },
  {
    id: "rm_rf",
    why: "It removes a folder and everything in it without asking, and nothing can bring it back.",
    matches: (command) => {
      const removal = readRemoval(command);
      return removal?.recursive === true && removal.forced;
    },
    examples: {
      match: [
        "rm -rf ./build",
        "rm -r -f data",
        "rm data --recursive --force",
        "find . -name cache -exec rm -fR {} +",
        "ssh db.example.com 'rm -rf releases'",
        "Remove-Item -Recurse -Force dist",
        "rd /s /q dist",
      ],
      pass: [
        "rm -f app.log",
        "rm -- -rf",
        "git rm -rf --cached vendor",
        'git commit -m "explain why rm -rf cache is avoided"',
        "cat > notes.md <<'EOF'\nrm -rf dist\nEOF",
        "Remove-Item -Force app.log",
      ],
    },
  },
];

interface Removal {
  readonly recursive: boolean;
  readonly forced: boolean;
  readonly asks: boolean;
  readonly targets: readonly string[];
}

const UNIX_REMOVERS = new Set(["rm", "grm", "srm", "shred", "unlink", "rimraf"]);
const WINDOWS_REMOVERS = new Set(["remove-item", "ri", "rd", "rmdir", "del", "erase"]);
const CMD_SWITCHES = /^(?:\/[a-z](?::[^\s/]+)?)+$/i;
/** In PowerShell, `rm` is `Remove-Item`, and `-Force` is no cluster of letters. */
const POWERSHELL_PARAMETER = /^-(?:fo|forc?e?|rec\w*|path|literalpath|filter|erroraction|verbose|confirm)(?::|$)/i;

function removesVitalFolder(command: ShellCommand): boolean {
  const { program, args, operandsFrom } = command;
  if (args.includes("-delete") && findsAllOfVitalFolder(command)) return true;
  if (program === "rsync") return mirrorsOverVitalFolder(command);
  const removal = readRemoval(command);
  if (!removal) return false;
  if (operandsFrom && !removal.asks && findsAllOfVitalFolder(operandsFrom)) return true;
  if (removal.recursive && removal.targets.some((path) => isServiceFolder(path, command))) return true;
  return removal.targets.some((path) => (removal.recursive || path.endsWith("*")) && isVitalFolder(path, command));
}

function mirrorsOverVitalFolder(command: ShellCommand): boolean {
  const { options, operands } = parseOptions(command.args, ["-e", "--exclude", "--include"]);
  const names = options.map(({ name }) => name);
  if (!names.some((name) => name.startsWith("--del")) || names.includes("-n") || names.includes("--dry-run")) {
    return false;
  }
  // Without the final slash, the source becomes a folder inside the target, and only that is mirrored.
  return /\/\.?$/.test(operands.at(-2) ?? "") && isVitalFolder(operands.at(-1) ?? "", command);
}

function readRemoval({ program, args }: ShellCommand): Removal | undefined {
  if (WINDOWS_REMOVERS.has(program)) return readWindowsRemoval(args);
  if (!UNIX_REMOVERS.has(program)) return undefined;
  const powerShell = readWindowsRemoval(args.filter((arg) => POWERSHELL_PARAMETER.test(arg)));
  const { options, operands } = parseOptions(args.filter((arg) => !POWERSHELL_PARAMETER.test(arg)));
  const has = (letters: RegExp, long: string): boolean =>
    options.some(({ name }) => letters.test(name) || abbreviates(name, long));
  return {
    recursive: has(/^-[rR]$/, "--recursive") || program === "rimraf" || powerShell?.recursive === true,
    forced: has(/^-f$/, "--force") || powerShell?.forced === true,
    asks: has(/^-i$/, "--interactive"),
    targets: operands,
  };
}

function readWindowsRemoval(args: readonly string[]): Removal | undefined {
  if (args.some((arg) => arg.startsWith("-") && isParameter(arg, "whatif", 2))) return undefined;
  const switches = args.flatMap((arg) => (CMD_SWITCHES.test(arg) ? arg.toLowerCase().split("/") : []));
  const has = (parameter: string, shortest: number): boolean =>
    args.some((arg) => !arg.startsWith("/") && isParameter(arg, parameter, shortest));
  const targets = args
    .filter((arg) => !CMD_SWITCHES.test(arg) && !arg.startsWith("-"))
    .flatMap((arg) => arg.split(","));
  return {
    recursive: switches.includes("s") || has("recurse", 1),
    forced: switches.includes("q") || switches.includes("f") || has("force", 2),
    asks: switches.includes("p"),
    targets,
  };
}
