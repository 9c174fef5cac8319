import { exposedNames, type Named } from "../util/exposed-names.js";
import { getOrMake } from "../util/lazy.js";
import { fullToolName, toolOfServer } from "../util/tool-name.js";
import type { Backend } from "./backend.js";
import { type Definition, LISTS, type ListKind } from "./lists.js";
import { withRoomForNote } from "./note.js";
import { withoutClashingIds } from "./output-schema.js";
import { qualifyUri, viewOf, withView } from "./shared-uris.js";
import type { JudgedDefinition } from "./validate.js";

export interface Listed extends JudgedDefinition {
  readonly backend: Backend;
  /** The name, URI or template that the client uses. */
  readonly exposed: string;
}

export interface Table {
  /** A URI or a template can have several owners. A name has one. */
  readonly byExposed: ReadonlyMap<string, readonly Listed[]>;
  readonly visible: readonly Definition[];
}

/** Joins every server's list of one kind, in the order of the config. */
export function merge(kind: ListKind, backends: readonly Backend[], nameLimit: number): Table {
  const idField = LISTS[kind].id;
  const entries = backends.flatMap((backend) =>
    backend.listings[kind].entries.map(({ id, verdict }) => ({
      id,
      verdict,
      backend,
      exposed: verdict.allowed ? (verdict.body[idField] as string) : id,
    })),
  );
  const listed = idField === "name" ? renamed(entries, backends, nameLimit) : entries;

  const byExposed = new Map<string, Listed[]>();
  for (const entry of listed) getOrMake(byExposed, entry.exposed, () => []).push(entry);

  const shown = listed.flatMap(({ backend, exposed, verdict }) => {
    const id = byExposed.get(exposed)?.length === 1 ? exposed : qualifyUri(exposed, backend.prefix);
    return verdict.allowed ? { backend, definition: { ...verdict.body, [idField]: id } } : [];
  });
  const visible =
    kind === "tools"
      ? withoutClashingIds(withOwnViews(shown).map(withRoomForNote))
      : shown.map(({ definition }) => definition);
  return { byExposed, visible };
}

/** Two copies of one server name the same views. */
function withOwnViews(tools: readonly { backend: Backend; definition: Definition }[]): Definition[] {
  const namedBy = new Map<string | undefined, Set<Backend>>();
  for (const { backend, definition } of tools) getOrMake(namedBy, viewOf(definition), () => new Set()).add(backend);
  return tools.map(({ backend, definition }) => {
    const view = viewOf(definition);
    return view && namedBy.get(view)?.size !== 1 ? withView(definition, qualifyUri(view, backend.prefix)) : definition;
  });
}

export function isRenamed({ backend, id, exposed }: Listed): boolean {
  return exposed !== (backend.config.prefix ? fullToolName(backend.prefix, id) : id);
}

function renamed(entries: readonly Listed[], backends: readonly Backend[], limit: number): Listed[] {
  const names = exposedNames(
    entries.map((entry) => namedOf(entry, backends)),
    limit,
  );
  const listed = entries.map((entry, index) => ({ ...entry, exposed: names[index] as string }));
  const changed = listed.filter(isRenamed);
  for (const backend of backends) {
    const [first, ...others] = changed.filter((entry) => entry.backend === backend);
    const more = others.length > 0 ? ` (and ${others.length} more)` : "";
    if (first) {
      backend.problem(
        `has "${first.id}" exposed as ${first.exposed}${more}: too long, not legal or clashes with another`,
      );
    }
  }
  return listed;
}

function namedOf({ backend, exposed: name }: Listed, backends: readonly Backend[]): Named {
  // A bare name may not pose as another server's, even while that one is still starting.
  const isPrefixed =
    backend.config.prefix ||
    backends.some((other) => other !== backend && toolOfServer(name, other.prefix) !== undefined);
  return { prefix: backend.prefix, isPrefixed, name };
}
