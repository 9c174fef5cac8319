import type { Config, Settings } from "../config/schema.js";
import { createScanner } from "../detectors/text/scanner.js";
import { HIDDEN } from "../guard/scrub.js";
import { splice } from "../guard/splice.js";
import { rewriteStrings } from "../guard/strings.js";

/** The settings, fit to print and to paste into a bug report. References such as `${TOKEN}` stay. */
export function maskedConfig({ file: _file, hash: _hash, ...settings }: Config): Settings {
  const scanner = createScanner(settings.patterns);
  const servers = rewriteStrings(settings.servers, false, (text, { name, key, isKey }) => {
    if (isKey) return text;
    // No rule knows every server's credentials, so these values are hidden whatever they look like.
    if (/^\[\d+\]\.(?:env\.|headers\.|oauth\.client_secret)/.test(name) && !text.includes("${")) return HIDDEN;
    const { secrets, credentials } = scanner.scan(text, key);
    return splice(text, [...secrets, ...credentials], () => HIDDEN);
  });
  return { ...settings, servers };
}
