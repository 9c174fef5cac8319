import { isUtf8 } from "node:buffer";
import { appendFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { withKillSwitch } from "../config/kill-switch.js";
import { parseConfig, readConfigText } from "../config/load.js";
import { KillFlag } from "../state/kill-flag.js";
import { attempt } from "../util/errors.js";

interface SwitchOptions {
  readonly config?: string;
}

export async function kill({ config }: SwitchOptions): Promise<void> {
  if (config === undefined) {
    setFlag();
    console.log("Halted: every proxy of this user now refuses all calls. Release them with: agent-guard resume");
  } else {
    setInConfig(config, true);
    console.log(`Halted: kill_switch is now true in ${config}. Release it with: agent-guard resume --config ${config}`);
  }
}

export async function resume({ config }: SwitchOptions): Promise<void> {
  const flag = new KillFlag();
  if (config === undefined) {
    const outcome = flag.isSet ? "Released." : "The global switch was not on.";
    flag.set(false);
    console.log(`${outcome} A config with kill_switch: true stays halted until: agent-guard resume --config FILE`);
  } else {
    setInConfig(config, false);
    const rest = flag.isSet ? " The global switch is still on; release it with: agent-guard resume" : "";
    console.log(`kill_switch is now false in ${config}.${rest}`);
  }
}

function setFlag(): void {
  try {
    new KillFlag().set(true);
  } catch (error) {
    throw new Error(
      `Nothing was halted: ${(error as Error).message}\nTo halt one config's proxies, add --config FILE.`,
    );
  }
}

function setInConfig(file: string, on: boolean): void {
  const text = readConfigText(file);
  try {
    // A running proxy ignores a config with mistakes, so an edit to one would halt nothing.
    parseConfig(text, file);
    const old = readFileSync(file);
    // Latin-1 gives every byte back as it was.
    const encoding = isUtf8(old) ? "utf8" : "latin1";
    const edited = Buffer.from(withKillSwitch(old.toString(encoding), on), encoding);
    if (parseConfig(edited.toString(), file).kill_switch !== on) {
      throw new Error(`Cannot set kill_switch in ${file}. Edit it by hand.`);
    }
    if (!edited.equals(old)) overwrite(file, old.length, edited);
  } catch (error) {
    throw new Error(
      `${(error as Error).message}\nNothing was changed.${on ? " To halt every proxy now, run: agent-guard kill" : ""}`,
    );
  }
}

/** In place, so that the file keeps its owner, mode and links. Blank lines claim any new space before a byte changes. */
function overwrite(file: string, oldLength: number, bytes: Buffer): void {
  const blankLines = (count: number): Buffer => Buffer.alloc(Math.max(0, count), "\n");
  try {
    appendFileSync(file, blankLines(bytes.length - oldLength));
  } catch (error) {
    attempt(() => truncateSync(file, oldLength));
    throw new Error(`Cannot write ${file}: ${(error as Error).message}`);
  }
  writeFileSync(file, Buffer.concat([bytes, blankLines(oldLength - bytes.length)]), { flag: "r+" });
  truncateSync(file, bytes.length);
}
