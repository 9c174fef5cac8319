import { editConfigFile } from "../config/edit-file.js";
import { withKillSwitch } from "../config/kill-switch.js";
import { KillFlag } from "../state/kill-flag.js";

interface SwitchOptions {
  readonly config?: string;
}

export async function kill({ config }: SwitchOptions): Promise<void> {
  if (config === undefined) {
    setFlag();
    console.log("Halted: every guard of this user now refuses all calls. Release them with: agent-guard resume");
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
  try {
    const isSet = editConfigFile(
      file,
      (text) => withKillSwitch(text, on),
      (config) => config.kill_switch === on,
    );
    if (!isSet) throw new Error(`Cannot set kill_switch in ${file}. Edit it by hand.`);
  } catch (error) {
    throw new Error(
      `${(error as Error).message}\nNothing was changed.${on ? " To halt every guard now, run: agent-guard kill" : ""}`,
    );
  }
}
