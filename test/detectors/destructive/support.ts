import { createClassifier } from "../../../src/classify/call.js";
import { detectDestructiveActions } from "../../../src/detectors/destructive/detect.js";

export function classify(definition, args) {
  return createClassifier(definition)(args, { home: "/home/bob", bases: ["/srv/app"] });
}

/** The ids of the rules that a call to `server__tool` raises. */
export function toolRules(fullName: string, args: unknown, rest = {}) {
  const [server, name] = fullName.split("__");
  const definition = { name, ...rest };
  return detectDestructiveActions(classify(definition, args), { server, definition, args }).map(({ rule }) => rule);
}

export const shellRules = (command: string) => toolRules("shell__run_command", { command });

export const schemaOf = (...keys: string[]) => ({
  inputSchema: { type: "object", properties: Object.fromEntries(keys.map((key) => [key, {}])) },
});
