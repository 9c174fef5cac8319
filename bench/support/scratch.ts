import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export function inProject(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

export const CLI = [process.execPath, inProject("dist/agent-guard.js")];

/** A temporary folder that serves as the home folder, and is removed at exit. */
export class Scratch {
  readonly folder = realpathSync(mkdtempSync(join(tmpdir(), "agent-guard-bench-")));
  // Extra certificates would add tens of milliseconds to the start of every Node process, and say nothing of any.
  readonly env = { ...process.env, HOME: this.folder, USERPROFILE: this.folder, NODE_EXTRA_CA_CERTS: undefined };
  #configs = 0;

  constructor() {
    process.on("exit", () => rmSync(this.folder, { recursive: true, force: true }));
  }

  write(name: string, content: string): string {
    const file = join(this.folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  config(config: object): string {
    return this.write(`config-${this.#configs++}.yaml`, JSON.stringify(config, null, 1));
  }

  /** The command that runs the built guard with this config. */
  guard(config: object): string[] {
    return [...CLI, "run", "--config", this.config(config)];
  }
}
