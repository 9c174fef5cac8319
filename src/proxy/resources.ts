import { isObject, type JsonObject } from "../util/json-value.js";
import { BLOCK_LISTS, ErrorCode, failure, type RpcError } from "../wire/message.js";
import type { Backend } from "./backend.js";
import type { Catalogue } from "./catalogue.js";
import { qualifyUri, splitUri, viewOf } from "./shared-uris.js";
import { withinTimeLimit } from "./time-limit.js";
import { matchesTemplate } from "./uri-template.js";

const MAX_MENTIONS = 10_000;
const MAX_URI_CHARS = 8192;
const KINDS = ["resources", "resourceTemplates"] as const;
const NOT_FOUND = { code: ErrorCode.resourceNotFound, message: "Resource not found: no server lists this URI." };

export interface Owner {
  readonly backend: Backend;
  /** Without the part that names the server, if the client gave one. */
  readonly uri: string;
  /** The URI as that server handed it out, if it did. The client may know it with a secret masked. */
  readonly issuedUri: string | undefined;
}

/** Finds the one server that a URI belongs to. Trying servers in turn would tell each of them the URI. */
export class ResourceOwners {
  readonly #catalogue: Catalogue;
  /** URIs that servers have handed out in results, oldest first: as the client saw each, and as its server wrote it. */
  readonly #mentions = new Map<string, Map<Backend, string>>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  async ownerOf(asked: string): Promise<Owner | { readonly error: RpcError }> {
    const { uri, serverPrefix } = splitUri(asked);
    const { backends } = this.#catalogue;
    const kinds = uri.startsWith("ui://") ? [...KINDS, "tools" as const] : KINDS;
    const relist = (some: readonly Backend[]): Promise<unknown> =>
      Promise.all(some.flatMap((backend) => kinds.map((kind) => backend.relist(kind))));
    const candidates = backends.filter(({ prefix }) => prefix === (serverPrefix ?? prefix));
    await relist(candidates.filter((backend) => !kinds.every((kind) => backend.isCurrent(kind))));
    let owners = this.#claimants(uri, candidates);
    if (owners.length === 0) {
      // Not every server announces a new resource.
      await relist(candidates);
      owners = this.#claimants(uri, candidates);
    }

    const [owner, ...rivals] = owners;
    if (!owner) return { error: { ...NOT_FOUND, data: { uri: asked } } };
    if (rivals.length > 0) {
      const endings = owners.map(({ prefix }) => qualifyUri("", prefix)).join(" or ");
      return failure(ErrorCode.invalidParams, `Several servers offer this URI. Choose one by adding ${endings}`);
    }
    if (!owner.server.isReady) await owner.catchUp("resources");
    const listed = this.#catalogue.owners("resources", uri).find(({ backend }) => backend === owner);
    return { backend: owner, uri, issuedUri: listed?.id ?? this.#mentions.get(uri)?.get(owner) };
  }

  /** Takes note of the links and embedded resources in a result, which may have been masked on its way. */
  noteMentions(backend: Backend, written: JsonObject, delivered: JsonObject): void {
    for (const key of BLOCK_LISTS) {
      const blocks = written[key];
      if (!Array.isArray(blocks)) continue;
      blocks.forEach((block, index) => {
        const uri = uriIn(block);
        const seen = uri && uri.length <= MAX_URI_CHARS && uriIn((delivered[key] as unknown[] | undefined)?.[index]);
        if (seen) this.#mentions.set(seen, (this.#mentions.get(seen) ?? new Map()).set(backend, uri));
        if (this.#mentions.size > MAX_MENTIONS) this.#mentions.delete(this.#mentions.keys().next().value as string);
      });
    }
  }

  /** No server can take a URI by mentioning it: a mention only settles a tie, or counts where there is no other claim. */
  #claimants(uri: string, candidates: readonly Backend[]): Backend[] {
    const lists = (backend: Backend): boolean =>
      KINDS.some((kind) => this.#catalogue.owners(kind, uri).some((listed) => listed.backend === backend));
    const mentions = (backend: Backend): boolean => this.#mentions.get(uri)?.has(backend) === true;
    const claims = [
      lists,
      (backend: Backend) => namesView(backend, uri),
      (backend: Backend) => hasTemplate(backend, uri),
    ];
    for (const claim of claims) {
      const claimants = candidates.filter(claim);
      const mentioning = claimants.filter(mentions);
      if (claimants.length > 0) return mentioning.length === 1 ? mentioning : claimants;
    }
    return candidates.filter(mentions);
  }
}

function namesView({ listings }: Backend, uri: string): boolean {
  return listings.tools.entries.some(({ verdict }) => verdict.allowed && viewOf(verdict.body) === uri);
}

function hasTemplate({ listings }: Backend, uri: string): boolean {
  const templates = listings.resourceTemplates.entries
    .map(({ id }) => id)
    .filter((id) => uri.startsWith(id.split("{", 1)[0] as string));
  return templates.length > 0 && withinTimeLimit(() => templates.some((id) => matchesTemplate(uri, id))) === true;
}

function uriIn(block: unknown): string | undefined {
  if (!isObject(block)) return undefined;
  return typeof block.uri === "string" ? block.uri : uriIn(block.resource ?? block.content);
}
