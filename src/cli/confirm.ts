import { createInterface } from "node:readline";

/** Asks at the terminal. Anything but a yes is a no, and so is the end of input. */
export async function confirm(question: string, output: NodeJS.WritableStream): Promise<boolean> {
  output.write(`${question} [y/N] `);
  const input = createInterface({ input: process.stdin });
  const { value: typed = "" } = await input[Symbol.asyncIterator]().next();
  input.close();
  return /^y(?:es)?$/i.test(typed.trim());
}
