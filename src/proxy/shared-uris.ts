import { isObject, type JsonObject } from "../util/json-value.js";

// A fragment keeps the scheme, by which clients know a `ui://` view, and survives the expansion of a template.
const MARK = "#agent-guard-server=";
const OLDER_VIEW_KEY = "ui/resourceUri";

/** How the client names one server's copy of a URI, or of a template, that several servers offer. */
export function qualifyUri(uri: string, serverPrefix: string): string {
  return uri + MARK + serverPrefix;
}

export function splitUri(qualified: string): { uri: string; serverPrefix?: string } {
  const at = qualified.lastIndexOf(MARK);
  return at === -1
    ? { uri: qualified }
    : { uri: qualified.slice(0, at), serverPrefix: qualified.slice(at + MARK.length) };
}

/** The URI of the view that a tool names in MCP Apps. Its server need not list it. */
export function viewOf({ _meta }: JsonObject): string | undefined {
  if (!isObject(_meta)) return undefined;
  const uri = (isObject(_meta.ui) ? _meta.ui.resourceUri : undefined) ?? _meta[OLDER_VIEW_KEY];
  return typeof uri === "string" && uri.startsWith("ui://") ? uri : undefined;
}

export function withView<Tool extends JsonObject>(tool: Tool, resourceUri: string): Tool {
  const _meta = { ...(tool._meta as JsonObject) };
  if (isObject(_meta.ui)) _meta.ui = { ..._meta.ui, resourceUri };
  if (OLDER_VIEW_KEY in _meta) _meta[OLDER_VIEW_KEY] = resourceUri;
  return { ...tool, _meta };
}

/** Gives what was read the URI that the client asked for. */
export function withQualifiedContents(result: JsonObject, qualified: string): JsonObject {
  if (!Array.isArray(result.contents)) return result;
  const { uri } = splitUri(qualified);
  return {
    ...result,
    contents: result.contents.map((part) => (isObject(part) && part.uri === uri ? { ...part, uri: qualified } : part)),
  };
}
