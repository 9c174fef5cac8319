import { settingsOf } from "../config/load.js";
import type { Config, Settings } from "../config/schema.js";
import { splice } from "../detectors/spans.js";
import { createScanner } from "../detectors/text/scanner.js";
import { PLAIN_LAYOUT } from "../guard/layout.js";
import { HIDDEN } from "../guard/scrub.js";
import { rewriteStrings } from "../guard/strings.js";

/** No rule knows every server's credentials, so these values are hidden whatever they look like. */
const PRIVATE_VALUE = /^\[\d+\]\.(?:env\.|headers\.|oauth\.client_secret)/;
const REFERENCE = /(\$\{(?:env:)?\w+\})/;

/** The settings, fit to print and to paste into a bug report. References such as `${TOKEN}` stay. */
export function maskedConfig(config: Config): Settings {
  const settings = settingsOf(config);
  const scanner = createScanner(settings.patterns);
  let previous = "";
  const servers = rewriteStrings(settings.servers, PLAIN_LAYOUT, (text, { name, key, isKey }) => {
    if (isKey) return text;
    // In a command, the flag before a value is its label.
    const label = key === "command" ? previous.replace(/^-+/, "") : key;
    previous = text;
    if (PRIVATE_VALUE.test(name)) {
      return text
        .split(REFERENCE)
        .map((part, index) => (index % 2 === 1 ? part : part && HIDDEN))
        .join("");
    }
    const { secrets, credentials } = scanner.scan(text, label);
    return splice(text, [...secrets, ...credentials], () => HIDDEN);
  });
  return { ...settings, servers };
}
