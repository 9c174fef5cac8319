import type { Guard } from "../guard/guard.js";
import type { ToolPinning } from "../guard/pinning.js";
import { KEPT_PREFIX_CHARS } from "../util/exposed-names.js";
import { getOrMake } from "../util/lazy.js";
import { toolOfServer } from "../util/tool-name.js";
import { stringifyJson } from "../wire/json.js";
import { Backend, type BackendEvents } from "./backend.js";
import { type Definition, LIST_KINDS, type ListKind } from "./lists.js";
import { type Listed, merge, type Table } from "./merge.js";

export type NamedKind = "tools" | "prompts";

export interface CatalogueEvents extends BackendEvents {
  changed(kind: ListKind): void;
  /** It is no news to whoever last fetched the list. Others who share this catalogue may still hold an older one. */
  mayHaveChanged?(kind: ListKind): void;
}

/** Every server's lists as one: what the client sees, and who owns each name. */
export class Catalogue {
  readonly backends: readonly Backend[];
  readonly #guard: Guard;
  readonly #events: CatalogueEvents;
  readonly #tables = new Map<ListKind, Table>();
  /** What the client was last given or told of. */
  readonly #known = new Map<ListKind, string>();
  readonly #listsUnderWay = { tools: 0, prompts: 0, resources: 0, resourceTemplates: 0 };

  constructor(guard: Guard, pinning: ToolPinning, events: CatalogueEvents) {
    this.#guard = guard;
    this.#events = events;
    this.backends = guard.config.servers.map(
      (config) =>
        new Backend(config, guard, pinning, events, (kind, isAnnounced) => this.#takeChange(kind, isAnnounced)),
    );
  }

  /** Asks every server afresh, as a direct connection would, and gives one page: some clients follow no cursor. */
  async list(
    kind: ListKind,
    relist = (backend: Backend): Promise<void> => backend.relist(kind),
  ): Promise<readonly Definition[]> {
    this.#listsUnderWay[kind]++;
    await Promise.all(this.backends.map(relist));
    this.#listsUnderWay[kind]--;
    const { visible } = this.#table(kind);
    const text = stringifyJson(visible);
    if (text !== (this.#known.get(kind) ?? text)) this.#events.mayHaveChanged?.(kind);
    this.#known.set(kind, text);
    return visible;
  }

  all(kind: ListKind): Listed[] {
    return [...this.#table(kind).byExposed.values()].flat();
  }

  owners(kind: ListKind, exposed: string): readonly Listed[] {
    return this.#table(kind).byExposed.get(exposed) ?? [];
  }

  /** Looks a name up, first waiting for any server that may be about to list or change it. */
  find(kind: NamedKind, name: string): Listed | Promise<Listed | undefined> {
    const [known] = this.owners(kind, name);
    const mayClash = known?.backend.config.prefix === false && this.#unlistedBare(kind).length > 0;
    return known?.backend.isCurrent(kind) && !mayClash ? known : this.#findLater(kind, name, known);
  }

  /** The servers whose prefix a name begins with. */
  candidateOwners(name: string): Backend[] {
    const whole = this.backends.filter(({ prefix }) => toolOfServer(name, prefix) !== undefined);
    return whole.length > 0
      ? whole
      : this.backends.filter(
          ({ prefix }) => prefix.length > KEPT_PREFIX_CHARS && name.startsWith(prefix.slice(0, KEPT_PREFIX_CHARS)),
        );
  }

  revalidate(): void {
    for (const kind of LIST_KINDS) {
      for (const { listings } of this.backends) listings[kind].revalidate();
    }
  }

  async #findLater(kind: NamedKind, name: string, known: Listed | undefined): Promise<Listed | undefined> {
    const owners = known ? [known.backend] : this.candidateOwners(name);
    const rivals = known?.backend.config.prefix ? [] : this.#unlistedBare(kind);
    await Promise.all([
      ...owners.map((backend) => backend.catchUp(kind)),
      ...rivals.map((backend) => backend.relist(kind)),
    ]);
    return this.owners(kind, name)[0];
  }

  /** Servers that may yet claim any bare name. */
  #unlistedBare(kind: NamedKind): Backend[] {
    return this.backends.filter(({ config, listings }) => !config.prefix && !listings[kind].isLoaded);
  }

  #takeChange(kind: ListKind, isAnnounced: boolean): void {
    this.#tables.delete(kind);
    // No list_changed while the client is fetching this list, nor for a list that it never had and no server announced.
    if (this.#listsUnderWay[kind] > 0 || (!isAnnounced && !this.#known.has(kind))) return;
    const text = stringifyJson(this.#table(kind).visible);
    const isNew = text !== this.#known.get(kind);
    this.#known.set(kind, text);
    if (isNew) this.#events.changed(kind);
    else if (isAnnounced) this.#events.mayHaveChanged?.(kind);
  }

  #table(kind: ListKind): Table {
    return getOrMake(this.#tables, kind, () =>
      merge(kind, this.backends, this.#guard.config.limits.max_tool_name_length),
    );
  }
}
