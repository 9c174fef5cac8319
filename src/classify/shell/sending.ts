import { networkProgram } from "../programs/network.js";
import { isNetworkUrl, parseScpAddress } from "../url.js";
import { networkOf } from "./hosts.js";
import type { Word } from "./scope.js";
import type { ShellCommand } from "./types.js";

const MESSENGER = /^(?:mail|mailx|sendmail|mutt|swaks|socat|websocat|grpcurl)$|^openssl s_client$|^gh gist$/;
const COPIER = /^(?:scp|pscp|rsync|rclone|gsutil|s3cmd)$|^(?:aws s3|gcloud storage)$/;
const DATA_OPTION = /^(?:-[a-zA-Z]{0,8}[dF]$|--?(?:data|form|json|post|[bB]ody|url-query))/;
export const SIGN_IN_OPTION = /^(?:-u|-a|--(?:user|auth|password|oauth2-bearer))$/;
const SIGN_IN_HEADER = /^(?:--header=|-H)?[\w-]{0,40}(?:authorization|key|token):/i;

/**
 * The words that a command sends as data, or undefined unless it carries data of any kind to another machine.
 * Clients such as `kubectl` or `docker login` do not count: handing a secret to their service is what they are for.
 */
export function sentWords(command: ShellCommand, words: readonly Word[]): Word[] | undefined {
  if (!carriesData(command) || networkOf(command) === undefined) return undefined;
  return words.filter(({ text }, at) => {
    const option = words[at - 1]?.text ?? "";
    return DATA_OPTION.test(option) || !(SIGN_IN_OPTION.test(option) || SIGN_IN_HEADER.test(text) || isAddress(text));
  });
}

function carriesData({ program, args, redirects }: ShellCommand): boolean {
  const isOneOf = (names: RegExp): boolean => names.test(program) || names.test(`${program} ${args[0]}`);
  if (isOneOf(COPIER)) return copiesToRemote(args);
  if (isOneOf(MESSENGER) || redirects.some(({ path }) => /^\/dev\/(?:tcp|udp)\//.test(path))) return true;
  return (networkProgram(program)?.addresses ?? "urls") !== "urls";
}

/** True if only the host or the port is filled in, as in `$URL/health` or `localhost:$PORT`. */
function isAddress(word: string): boolean {
  const [, path] = /^(?:\w{1,16}:\/\/)?(?!-)[\w.@:-]{0,256}[$`][^/?]*(.*)/s.exec(word) ?? [];
  return path !== undefined && !/[$`]/.test(path);
}

/** The destination is the operand that no other follows. */
function copiesToRemote(args: readonly string[]): boolean {
  return args.some((word, at) => (isNetworkUrl(word) || parseScpAddress(word)) && /^-./.test(args[at + 1] ?? "--"));
}
