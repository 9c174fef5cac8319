import { createInterface } from "node:readline";

/** Asks at the terminal. Anything but a yes is a no, and so is the end of input. */
export async function confirm(question: string, output: NodeJS.WritableStream): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question(`${question} [y/N] `, resolve);
  });
  terminal.close();
  return /^y(?:es)?$/i.test(answer.trim());
}
