import { isObject, type JsonObject } from "../util/json-value.js";
import { ErrorCode, failure, type RpcError } from "../wire/message.js";
import type { Backend } from "./backend.js";
import type { Catalogue } from "./catalogue.js";
import { withinTimeLimit } from "./time-limit.js";

const MAX_MENTIONS = 10_000;
const MAX_URI_CHARS = 8192;
const KINDS = ["resources", "resourceTemplates"] as const;
const BLOCK_LISTS = ["content", "contents", "messages"];
const NOT_FOUND = { code: ErrorCode.resourceNotFound, message: "Resource not found: no server lists this URI." };

export interface Owner {
  readonly backend: Backend;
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

  async ownerOf(uri: string): Promise<Owner | { readonly error: RpcError }> {
    const { backends } = this.#catalogue;
    const relist = (some: readonly Backend[]): Promise<unknown> =>
      Promise.all(some.flatMap((backend) => KINDS.map((kind) => backend.relist(kind))));
    await relist(backends.filter((backend) => !KINDS.every((kind) => backend.isCurrent(kind))));
    let owners = await this.#claimants(uri);
    if (owners.length === 0) {
      // Not every server announces a new resource.
      await relist(backends);
      owners = await this.#claimants(uri);
    }

    const [owner, ...rivals] = owners;
    if (!owner) return { error: { ...NOT_FOUND, data: { uri } } };
    if (rivals.length > 0) {
      const names = owners.map(({ name }) => name).join(", ");
      return failure(ErrorCode.invalidParams, `This URI is claimed by several servers (${names}).`);
    }
    if (!owner.server.isReady) await owner.catchUp("resources");
    const issuedUri = this.#catalogue.owners("resources", uri)[0]?.id ?? this.#mentions.get(uri)?.get(owner);
    return { backend: owner, issuedUri };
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

  /** A list outranks a template, and a template a mention, so that no server can take a URI by mentioning it. */
  async #claimants(uri: string): Promise<Backend[]> {
    const listed = KINDS.flatMap((kind) => this.#catalogue.owners(kind, uri).map(({ backend }) => backend));
    if (listed.length > 0) return [...new Set(listed)];

    const { UriTemplate } = await import("@modelcontextprotocol/sdk/shared/uriTemplate.js");
    const matches = (template: string): boolean =>
      // The SDK's matcher wants every query parameter, though each is optional.
      new UriTemplate(template).match(uri) !== null ||
      (template.includes("{?") &&
        new UriTemplate(template.slice(0, template.indexOf("{?"))).match(uri.replace(/\?.*/s, "")) !== null);
    const templated = this.#catalogue.backends.filter(({ listings }) => {
      const templates = listings.resourceTemplates.entries
        .map(({ id }) => id)
        .filter((id) => uri.startsWith(id.split("{", 1)[0] as string));
      return templates.length > 0 && withinTimeLimit(() => templates.some(matches));
    });
    const mentioning = [...(this.#mentions.get(uri)?.keys() ?? [])];
    if (templated.length === 0) return mentioning;
    const both = templated.filter((backend) => mentioning.includes(backend));
    return both.length === 1 ? both : templated;
  }
}

function uriIn(block: unknown): string | undefined {
  if (!isObject(block)) return undefined;
  return typeof block.uri === "string" ? block.uri : uriIn(block.resource ?? block.content);
}
