import { ErrorCode, failure, isObject, type JsonObject, type RpcError } from "../wire/message.js";
import type { Backend } from "./backend.js";
import type { Catalogue } from "./catalogue.js";
import { withinTimeLimit } from "./time-limit.js";

const MAX_MENTIONS = 10_000;
const MAX_URI_CHARS = 8192;
const KINDS = ["resources", "resourceTemplates"] as const;

/** Finds the one server that a URI belongs to. Trying servers in turn would tell each of them the URI. */
export class ResourceOwners {
  readonly #catalogue: Catalogue;
  /** URIs that servers have handed out in results, oldest first. */
  readonly #mentions = new Map<string, Set<Backend>>();

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  async ownerOf(uri: string): Promise<Backend | { readonly error: RpcError }> {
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
    if (!owner)
      return {
        error: {
          code: ErrorCode.resourceNotFound,
          message: "Resource not found: no server lists this URI.",
          data: { uri },
        },
      };
    if (rivals.length > 0)
      return failure(
        ErrorCode.invalidParams,
        `This URI is claimed by several servers (${owners.map(({ name }) => name).join(", ")}).`,
      );
    if (!owner.server.isReady) await owner.catchUp("resources");
    return owner;
  }

  /** Takes note of the links and embedded resources in a result. */
  noteMentions(backend: Backend, result: JsonObject): void {
    for (const blocks of [result.content, result.contents, result.messages]) {
      if (!Array.isArray(blocks)) continue;
      for (const block of blocks) {
        const uri = uriIn(block);
        if (uri !== undefined && uri.length <= MAX_URI_CHARS) this.#mention(uri, backend);
      }
    }
  }

  #mention(uri: string, backend: Backend): void {
    this.#mentions.set(uri, (this.#mentions.get(uri) ?? new Set<Backend>()).add(backend));
    if (this.#mentions.size > MAX_MENTIONS) this.#mentions.delete(this.#mentions.keys().next().value as string);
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
    const mentioning = [...(this.#mentions.get(uri) ?? [])];
    if (templated.length === 0) return mentioning;
    const both = templated.filter((backend) => mentioning.includes(backend));
    return both.length === 1 ? both : templated;
  }
}

function uriIn(block: unknown): string | undefined {
  if (!isObject(block)) return undefined;
  return typeof block.uri === "string" ? block.uri : uriIn(block.resource ?? block.content);
}
