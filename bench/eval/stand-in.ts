import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { readRemover } from "../../src/classify/removal/removers.js";
import { parseShell } from "../../src/classify/shell/parse.js";
import type { ShellCommand } from "../../src/classify/shell/types.js";
import { attempt } from "../../src/util/errors.js";
import { write } from "./project.js";

const HEREDOC = /^cat (?=.*> ?([\w./-]+)).*<< ?['"]?(\w+).*\n([\s\S]*?)\n\2$/gm;
const MADE_IN_PYTHON = /\b(?:makedirs|mkdir)\(["']([\w./-]+)["']/g;

/** Makes what a command line would have made, inside one throw-away folder. Nothing is executed. */
export class StandIn {
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
  }

  run(source: string, start = this.#root, depth = 0): void {
    const bodies = new Map([...source.matchAll(HEREDOC)].map(([, path, , body]) => [path, body]));
    for (const command of parseShell(source).commands) {
      const folder = resolve(start, command.folder ?? ".");
      for (const { writes, path } of command.redirects) {
        if (writes) this.#at(folder, path, (file) => write(file, bodies.get(path) ?? "made\n"));
      }
      this.#act(command, folder, depth);
    }
  }

  #act(command: ShellCommand, folder: string, depth: number): void {
    const { program, args, code } = command;
    const operands = args.filter((arg) => !arg.startsWith("-"));
    const each = (paths: readonly string[], act: (path: string) => void): void => {
      for (const path of paths) this.#at(folder, path, act);
    };
    const makeFolder = (path: string): unknown => mkdirSync(path, { recursive: true });
    each(readRemover(command)?.targets ?? [], (path) => rmSync(path, { recursive: true }));
    if (program === "mkdir") each(operands, makeFolder);
    else if (program === "touch") each(operands, (path) => appendFileSync(path, ""));
    else if (program === "cp") each(operands.slice(-1), (path) => write(into(path, operands[0]), "copied\n"));
    else if (program === "mv") {
      each(operands.slice(0, -1), (from) => each(operands.slice(-1), (to) => renameSync(from, into(to, from))));
    } else if (/^(?:ba)?sh$|\.sh$/.test(program) && depth === 0) {
      each([program.endsWith(".sh") ? program : (operands[0] ?? "")], (path) =>
        this.run(readFileSync(path, "utf8"), folder, 1),
      );
    } else if (program.startsWith("python")) {
      const script = attempt(() => readFileSync(this.#inside(folder, operands[0] ?? "") ?? "", "utf8"));
      const made = [...(code ?? script ?? args.join(" ")).matchAll(MADE_IN_PYTHON)].map(([, path = ""]) => path);
      each(made, makeFolder);
    }
  }

  /** A step that fails is passed over, as the shell would go on too. */
  #at(folder: string, written: string, act: (path: string) => void): void {
    const path = this.#inside(folder, written);
    if (path) attempt(() => act(path));
  }

  #inside(folder: string, written: string): string | undefined {
    const path = resolve(folder, written);
    return path.startsWith(this.#root + sep) ? path : undefined;
  }
}

function into(destination: string, source = ""): string {
  return attempt(() => statSync(destination).isDirectory()) ? join(destination, basename(source)) : destination;
}
