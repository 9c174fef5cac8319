import { SECRET_FORMATS } from "./text/formats/index.js";

export function builtInRuleIds(): string[] {
  return SECRET_FORMATS.map((rule) => rule.id);
}
