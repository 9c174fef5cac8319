import type { ToolCall } from "../../classify/arguments/tool.js";
import { networkProgram, withStandardOptions } from "../../classify/programs/network.js";
import { findOption, parseOptions } from "../../classify/shell/options.js";
import { listOf } from "../../classify/words.js";
import { isObject } from "../../util/json-value.js";
import type { Invocation } from "./row.js";
import { ScriptText } from "./script-text.js";
import { factsOf, valuesOf } from "./tool-facts.js";

/** An HTTP request, whether a command or a tool makes it. */
export interface Request {
  /** In upper case. Empty if it is not stated. */
  readonly method: string;
  /** Whole URLs, or paths under a base that is set elsewhere. */
  readonly addresses: readonly string[];
  readonly body: ScriptText;
  /** True under `ssh` and the like, where `localhost` is another machine. */
  readonly isElsewhere: boolean;
}

const METHOD = /^(?:get|head|post|put|patch|delete)$/i;
const API_VALUED = listOf(`-X -H -f -F -q -t -m -u -b --method --header --headers --field --raw-field --jq --template
  --input --hostname --url --uri --body`);
const METHOD_KEY = /^(?:http|request)?(?:method|verb)$/;
const HTTP_TOOL = /^(?:http|api|rest|request|fetch|curl)$/;
const ADDRESS_KEY = /^(?:url|uri|endpoint|path|route|(?:api|request|endpoint)(?:url|path))$/;
const BODY_KEY = /^(?:query|mutation|body|data|json|payload|document|graphql)$/;
const READS_INPUT = /^(?:\w+=|--[\w-]+=|-d)?@-$|^--input$/;

export function requestOfCommand({ program, args, machine, script }: Invocation): Request {
  const client = networkProgram(program);
  const words = withStandardOptions(args, client);
  const isApiCommand = client === undefined || client.addresses === "urls";
  const { options, operands } = parseOptions(words, isApiCommand ? API_VALUED : (name) => client.valued.has(name));
  const names = ["-X", "--request", "--method", ...(program === "az" ? ["-m"] : [])];
  const method = findOption(options.toReversed(), ...names)?.value ?? operands.find((word) => METHOD.test(word));
  const named = options.filter(({ name }) => /^--ur[il]$/.test(name) || (isApiCommand && name === "-u"));
  const readsInput = args.some((arg) => READS_INPUT.test(arg));
  return {
    method: method?.toUpperCase() ?? "",
    addresses: [...operands.filter((word) => word.includes("/")), ...named.flatMap(({ value }) => value ?? [])],
    body: readsInput ? script : new ScriptText(args.join(" ")),
    isElsewhere: machine === "other",
  };
}

/** The method is an argument, or a word of the tool's name, as in `http_delete`. */
export function requestOfTool(call: ToolCall): Request | undefined {
  const addresses = valuesOf(call, ADDRESS_KEY).filter((address) => typeof address === "string");
  const bodies = valuesOf(call, BODY_KEY);
  if (addresses.length === 0 && bodies.length === 0) return undefined;
  const { words, summary } = factsOf(call);
  const hasUrl = addresses.some((address) => /^https?:/i.test(address));
  const nested = valuesOf(call, /^(?:options|init|config)$/).map((options) => isObject(options) && options.method);
  const isNamedForMethod = words.some((word) => HTTP_TOOL.test(word)) || (hasUrl && words.length === 1);
  const methods = [...valuesOf(call, METHOD_KEY), ...nested, ...(isNamedForMethod ? words : [])]
    .map((word) => String(word).toUpperCase())
    .filter((word) => METHOD.test(word));
  // Elsewhere a `body` is an issue's or a mail's, and may well quote a mutation.
  const isMutation = valuesOf(call, /^(?:query|mutation)$/).some((query) => /^\s*mutation\b/.test(String(query)));
  const sendsBody = hasUrl || methods.length > 0 || isMutation || /graphql|gql/i.test(summary);
  const texts = sendsBody ? bodies.map((body) => (typeof body === "string" ? body : JSON.stringify(body))) : [];
  const method = methods.includes("DELETE") ? "DELETE" : (methods[0] ?? "");
  if (method === "" && texts.length === 0) return undefined;
  return { method, addresses, body: new ScriptText(texts.join("\n")), isElsewhere: false };
}
