import { type Command, InvalidArgumentError } from "commander";

export const CONFIG_HELP = "the config (default: ./agent-guard.yaml, else the one that init wrote)";

/** Each example is what follows the command's name. */
export function addCommand(program: Command, name: string, description: string, ...examples: string[]): Command {
  const lines = examples.map((args) => `  agent-guard ${name} ${args}`.trimEnd());
  return program
    .command(name)
    .description(description)
    .addHelpText("after", `\nExample:\n${lines.join("\n")}`);
}

export async function exitWith(code: Promise<number>): Promise<void> {
  process.exitCode = await code;
}

export function wholeNumber(least: number, most = Number.POSITIVE_INFINITY): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = Number.isFinite(most) ? ` from ${least} to ${most}` : "";
    throw new InvalidArgumentError(`It must be a whole number${range}.`);
  };
}
