import type { ShellCommand } from "../../classify/shell/types.js";
import { setOf } from "../../classify/words.js";

/** Programs that start a script or a package's own program: `php artisan`, `python -m flask`, `pnpm prisma`. */
const LAUNCHERS = setOf(`php python py node ruby tsx ts-node bun deno npm pnpm yarn sail lando ddev symfony microk8s
  k3s k0s minikube mise`);
const CONTAINER_ENGINES = setOf("docker podman nerdctl docker-compose");
/** The launcher's own words, which come before the program. */
const LAUNCHER_WORD = /^(?:-.*|run|x|exec|workspace|.+@[\d.]+)$/;
const MAX_LAUNCHERS = 3;
const MAX_LAUNCHER_WORDS = 8;

/** The command under its plain name, and each program that it may start. */
export function launchedBy(command: ShellCommand, depth = 0): ShellCommand[] {
  const program = plainName(command.program);
  const found = [program === command.program ? command : { ...command, program }];
  if (depth === 0 && command.via.length > 0) found.push(...entryPointOf(command));
  if (!LAUNCHERS.has(program) || depth === MAX_LAUNCHERS) return found;
  for (const [at, word] of command.args.slice(0, MAX_LAUNCHER_WORDS).entries()) {
    if (!word.startsWith("-")) {
      found.push(...launchedBy({ ...command, program: word, args: command.args.slice(at + 1) }, depth + 1));
    }
    const mayBeValue = /^(?:-[^=m]|--[^=]+$|workspace$)/.test(command.args[at - 1] ?? "");
    if (!LAUNCHER_WORD.test(word) && !mayBeValue) break;
  }
  return found;
}

/** In `docker run hashicorp/terraform destroy`, the image is the program. */
function entryPointOf(command: ShellCommand): ShellCommand[] {
  const { via, program, args } = command;
  if (!via.includes("run") || !via.some((word) => CONTAINER_ENGINES.has(word))) return [];
  const image = via.findLast((word) => !word.startsWith("-")) ?? "";
  return [{ ...command, program: plainName(image.replace(/(?:-cli)?(?::[\w.-]+)?$/, "")), args: [program, ...args] }];
}

/** Without a folder, a version (`prisma@6`, `python3.12`) or a script's ending. */
function plainName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf(":")) + 1).toLowerCase();
  return name.replace(/@.*|\.(?:sh|bat|js|phar)$|(?<=^python|^php)[\d.]+$/s, "");
}
