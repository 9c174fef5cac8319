import { compileGlob } from "../classify/glob.js";
import { join } from "../classify/paths/spelling.js";
import type { Operation } from "../classify/removal/types.js";
import type { Examination, Presence } from "./deletion.js";
import { examine } from "./entries.js";
import { absolutePathOf } from "./places.js";

type Mirror = Extract<Operation, { kind: "mirror" }>;

/**
 * Examines what a mirror would delete at its destination, `place`. Only a folder that git looks after counts: any other
 * is taken for a deployment or a backup, whose stale files are meant to go.
 */
export async function examineMirror(mirror: Mirror, place: string, examination: Examination): Promise<Presence> {
  const { start, survey, tally } = examination;
  const { disk, reader } = survey;
  const from = absolutePathOf(mirror.source, start);
  const [source, destination] = [disk.locate(from ?? place), disk.locate(place)];
  const repository = source.exists && destination.exists ? await survey.repositoryOf(destination.real) : undefined;
  if (!repository || (await repository.ignores(destination.real))) return "found";
  const spared = mirror.spared.map(compileExclusion);

  const compare = async (parts: readonly string[]): Promise<void> => {
    const folder = parts.join("/");
    const kept = new Map((await reader.list(join(source.real, folder))).map((entry) => [entry.name, entry]));
    for (const entry of await reader.list(join(destination.real, folder))) {
      const inner = [...parts, entry.name];
      if (spared.some((matches) => matches(inner, entry.isDirectory()))) continue;
      const twin = kept.get(entry.name);
      if (twin?.isDirectory() && entry.isDirectory()) await compare(inner);
      const path = join(destination.real, inner.join("/"));
      const stats = twin ? undefined : await reader.stat(path);
      if (stats) await examine(path, stats, "swept", survey, tally);
    }
  };
  await compare([]);
  return "found";
}

/** A pattern matches the end of a path, unless it starts with a slash. One that ends in a slash matches only folders. */
function compileExclusion(pattern: string): (parts: readonly string[], isFolder: boolean) => boolean {
  const glob = pattern.replace(/\/(?:\*{2,3})?$/, "");
  const matches = compileGlob(glob.startsWith("/") ? glob.slice(1) : `**/${glob}`);
  return (parts, isFolder) => (isFolder || glob === pattern) && matches(parts);
}
