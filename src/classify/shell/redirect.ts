import type { Redirect } from "./types.js";

export function redirectOf(operator: string, path: string): Redirect {
  return />>|<>/.test(operator) ? { writes: true, keepsContent: true, path } : { writes: operator.includes(">"), path };
}
