import { withoutDefault } from "../clients/env-forwarder.js";
import { readForwardedEnv } from "../clients/forwarded-env.js";
import { printable } from "../util/printable.js";

/**
 * Sets the variables that the client would, unless the user has. Without them, a healthy server would look broken.
 * Gives a function that unsets them, since another config may use the same names.
 */
export function applyClientEnv(config: string): () => void {
  const added: string[] = [];
  try {
    for (const { name, reference, value } of readForwardedEnv(config)) {
      if (process.env[name] !== undefined) continue;
      added.push(name);
      if (value !== undefined) process.env[name] = value;
      else console.error(printable(`Your client fills in ${withoutDefault(reference)}. In a terminal, set ${name}.`));
    }
  } catch (error) {
    console.error(printable(`The client's variables could not be read from its file: ${(error as Error).message}`));
  }
  return () => {
    for (const name of added) delete process.env[name];
  };
}
