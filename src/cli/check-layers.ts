import { existsSync } from "node:fs";
import { LiveConfig } from "../config/live.js";
import { looseningLines } from "../guard/layers/approval.js";
import { findLayerFiles } from "../guard/layers/files.js";
import type { LiveLayer } from "../guard/layers/live-layer.js";
import { printable } from "../util/printable.js";
import { findConfig } from "./locate.js";

/** The user's config. Where other layers apply, as in a fresh clone or in CI, there need not be one. */
export function openUserConfig(options: { config?: string }, folder: string): LiveConfig {
  const file = findConfig(options);
  const isAbsent = options.config === undefined && !existsSync(file) && findLayerFiles(folder).length > 0;
  return new LiveConfig(file, undefined, { text: isAbsent ? "" : undefined });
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
