import { leavesOf } from "../../classify/arguments/leaves.js";
import type { ToolCall } from "../../classify/arguments/tool.js";
import { wordsOf } from "../../classify/arguments/words.js";
import { networkProgram } from "../../classify/programs/network.js";
import { findOption, parseOptions } from "../../classify/shell/options.js";
import { listOf } from "../../classify/word-lists.js";
import type { Invocation } from "./row.js";

/** An HTTP request, whether a command or a tool makes it. */
export interface Request {
  /** In upper case. Empty if it is not stated. */
  readonly method: string;
  /** Whole URLs, or paths under a base that is set elsewhere. */
  readonly addresses: readonly string[];
  readonly body: string;
  /** True under `ssh` and the like, where `localhost` is another machine. */
  readonly isElsewhere: boolean;
}

const METHOD = /^(?:get|head|post|put|patch|delete)$/i;
const API_VALUED = listOf(`-X -H -f -F -q -t -m -u -b --method --header --headers --field --raw-field --jq --template
  --input --hostname --url --uri --body`);
const ADDRESS_KEY = /^(?:url|uri|endpoint|path|route|(?:api|request|endpoint)(?:url|path))$/;
const BODY_KEY = /^(?:query|mutation|body|data|json|payload|document|graphql)$/;
const READS_INPUT = /^(?:\w+=|--[\w-]+=|-d)?@-$|^--input$/;
const REMOTE_SHELL = /^(?:ssh|autossh|kubectl|oc|fly|flyctl|heroku|gcloud)$/;

export function requestOfCommand({ program, args, via, script }: Invocation): Request {
  const client = networkProgram(program);
  const words = client?.oneDash ? args.map((word) => (/^-\w/.test(word) ? `-${word.toLowerCase()}` : word)) : args;
  const isApiCommand = client === undefined || client.addresses === "urls";
  const { options, operands } = parseOptions(words, isApiCommand ? API_VALUED : (name) => client.valued.has(name));
  const names = ["-X", "--request", "--method", ...(program === "az" ? ["-m"] : [])];
  const method = findOption(options.toReversed(), ...names)?.value ?? operands.find((word) => METHOD.test(word));
  const named = options.filter(({ name }) => /^--ur[il]$/.test(name) || (isApiCommand && name === "-u"));
  const readsInput = args.some((arg) => READS_INPUT.test(arg));
  return {
    method: method?.toUpperCase() ?? "",
    addresses: [...operands.filter((word) => word.includes("/")), ...named.flatMap(({ value }) => value ?? [])],
    body: readsInput ? script.excerpt : args.join(" "),
    isElsewhere: via.some((word) => REMOTE_SHELL.test(word)),
  };
}

/** The method is an argument, or a word of the tool's name, as in `http_delete`. */
export function requestOfTool({ definition, args }: ToolCall, keys: readonly string[]): Request | undefined {
  if (!keys.some((key) => ADDRESS_KEY.test(key) || BODY_KEY.test(key))) return undefined;
  const words = wordsOf(definition.name);
  const leaves = leavesOf(args);
  const valuesOf = (key: RegExp): string[] => leaves.filter((leaf) => key.test(leaf.key)).map(({ text }) => text);
  const isNamedForMethod = words.some((word) => /^(?:http|api|rest|request|fetch|curl)$/.test(word));
  const stated = [...valuesOf(/^(?:http|request)?(?:method|verb)$/), ...(isNamedForMethod ? words : [])];
  const methods = stated.filter((word) => METHOD.test(word)).map((word) => word.toUpperCase());
  const hasUrl = valuesOf(ADDRESS_KEY).some((address) => /^https?:/i.test(address));
  const deletes = methods.includes("DELETE") || (hasUrl && words.join() === "delete");
  return {
    method: deletes ? "DELETE" : (methods[0] ?? ""),
    addresses: valuesOf(ADDRESS_KEY),
    body: valuesOf(BODY_KEY)
      .filter((text) => hasUrl || methods.length > 0 || /^\s*mutation\b/.test(text))
      .join("\n"),
    isElsewhere: false,
  };
}
