import { readFileSync } from "node:fs";
import type { Metafile } from "esbuild";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** The folder of each package that has code in a bundle, such as `node_modules/yaml`. */
export function bundledPackages(bundles: readonly Metafile[]): string[] {
  const sources = bundles
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap((output) => Object.keys(output.inputs));
  return [...new Set(sources.flatMap((source) => PACKAGE_FOLDER.exec(source)?.[0] ?? []))];
}

/** Throws unless `dependencies` leads to each package. Any other would run unseen by `npm audit` and `npm sbom`. */
export function assertDeclared(folders: readonly string[]): void {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const undeclared = folders.filter((folder) => !packages[folder] || packages[folder].dev);
  if (undeclared.length > 0) {
    throw new Error(`Bundled, but not reachable from "dependencies" in package.json: ${undeclared.join(", ")}`);
  }
}
