import { existsSync } from "node:fs";
import { LiveConfig } from "../config/live.js";
import { looseningLines } from "../guard/layers/approval.js";
import type { LiveLayer } from "../guard/layers/live-layer.js";
import { printable } from "../util/printable.js";
import { findConfig } from "./locate.js";
import { say } from "./stderr.js";

/** The user's config. As for a hook, there need not be one, unless it is named or `isNeeded`. */
export function openUserConfig(options: { config?: string }, isNeeded = false): LiveConfig {
  const file = findConfig(options);
  const isAbsent = !isNeeded && options.config === undefined && !existsSync(file);
  const config = new LiveConfig(file, undefined, { text: isAbsent ? "" : undefined });
  for (const warning of config.current.warnings) say(warning);
  return config;
}

export function assertUsable(layers: readonly LiveLayer[]): void {
  const mistakes = layers.flatMap(({ mistake }) => mistake ?? []);
  if (mistakes.length > 0) throw new Error(mistakes.join("\n"));
}

/** Which files apply besides the user's config, and what of them does not yet. */
export function describeLayers(layers: readonly LiveLayer[]): string[] {
  return layers
    .flatMap(({ file, source }) => {
      const waiting = source?.config.layer === "project" && !source.isApproved ? looseningLines(source.config) : [];
      const heading = `The ${file.layer}'s policy ${file.path} applies`;
      if (waiting.length === 0) return `${heading}.`;
      return [
        `${heading}. These lines loosen nothing until agent-guard approve:`,
        ...waiting.map((line) => `  ${line}`),
      ];
    })
    .map(printable);
}
