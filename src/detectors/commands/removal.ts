import { readRemover } from "../../classify/removal/removers.js";
import { readMirroring, standsForContents } from "../../classify/removal/rsync.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandRule } from "../rule.js";
import { findsAllOfVitalFolder } from "./broad-find.js";
import { isServiceFolder, isVitalFolder } from "./folders.js";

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
    yieldsToEvidence: true,
    matches: (command) => {
      const removal = readRemover(command);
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
        "work=$(mktemp -d) && tar xf a.tgz -C $work; rm -rf $work",
        "docker run --rm debian rm -rf /var/lib/apt/lists",
        "git rm -rf --cached vendor",
        'git commit -m "explain why rm -rf cache is avoided"',
        "cat > notes.md <<'EOF'\nrm -rf dist\nEOF",
        "Remove-Item -Force app.log",
      ],
    },
  },
];

function removesVitalFolder(command: ShellCommand): boolean {
  const { program, args, operandsFrom } = command;
  if (args.includes("-delete") && findsAllOfVitalFolder(command)) return true;
  if (program === "rsync") return mirrorsOverVitalFolder(command);
  const removal = readRemover(command);
  if (!removal) return false;
  if (operandsFrom && !removal.asks && findsAllOfVitalFolder(operandsFrom)) return true;
  if (removal.recursive && removal.targets.some((path) => isServiceFolder(path, command))) return true;
  return removal.targets.some((path) => (removal.recursive || path.endsWith("*")) && isVitalFolder(path, command));
}

function mirrorsOverVitalFolder(command: ShellCommand): boolean {
  const { sources = [], destination = "" } = readMirroring(command) ?? {};
  return sources.some(standsForContents) && isVitalFolder(destination, command);
}
