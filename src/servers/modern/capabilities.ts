import { isObject, type JsonObject } from "../../util/json-value.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import { ModernErrorCode } from "./revision.js";

/** What a client must have declared before it is sent each kind of question. */
export const CAPABILITY_BY_METHOD: ReadonlyMap<string, string> = new Map([
  ["elicitation/create", "elicitation"],
  ["sampling/createMessage", "sampling"],
  ["roots/list", "roots"],
]);

/** Gives the error for a question that a client with these capabilities cannot be asked. */
export function checkCapability(method: string, params: JsonObject, capabilities: JsonObject): Reply | undefined {
  const name = CAPABILITY_BY_METHOD.get(method);
  if (name === undefined) return failure(ErrorCode.internal, "The server asked for input of an unknown kind.");
  const declared = capabilities[name];
  const isByUrl = params.mode === "url";
  if (isObject(declared) && (!isByUrl || "url" in declared)) return undefined;
  const needed = isByUrl ? `${name} by URL` : name;
  const orConfig = name === "roots" ? ", or the config does not relay (roots: true)" : "";
  const message = `The server needs ${needed} for this request, which the client does not offer${orConfig}.`;
  const data = { requiredCapabilities: { [name]: isByUrl ? { url: {} } : {} } };
  return { error: { code: ModernErrorCode.missingCapability, message, data } };
}
