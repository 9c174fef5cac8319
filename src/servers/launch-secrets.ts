import { createScanner } from "../detectors/text/scanner.js";
import { readLabel } from "../detectors/text/secrets/labels.js";
import { judgeStored } from "../detectors/text/secrets/stored.js";
import type { Launch } from "./launch.js";

/** The credentials among a local server's variables and arguments, which it may quote without their labels. */
export function secretsOfLaunch({ env, args }: Launch): string[] {
  const { scan } = createScanner({ secrets: [], injection: [] });
  const foundIn = (text: string): string[] => {
    const { secrets, credentials } = scan(text);
    return [...secrets, ...credentials].map(({ value }) => value);
  };
  const inVariables = Object.entries(env).flatMap(([name, value]) => {
    const isCredential = name !== "PWD" && readLabel(name) !== undefined && judgeStored(value) !== undefined;
    return isCredential ? [value.trim(), ...foundIn(value)] : foundIn(value);
  });
  return [...inVariables, ...foundIn(args.join(" "))].filter((secret) => judgeStored(secret) !== undefined);
}
