import { networkProgram } from "../programs/network.js";
import { isNetworkUrl, parseScpAddress } from "../url.js";
import { networkOf } from "./hosts.js";
import type { Word } from "./scope.js";
import type { ShellCommand } from "./types.js";

const MESSENGER = /^(?:mail|mailx|sendmail|mutt|swaks|socat|websocat|grpcurl)$|^openssl s_client$|^gh gist$/;
const COPIER = /^(?:scp|pscp|rsync|rclone|gsutil|s3cmd)$|^(?:aws s3|gcloud storage)$/;
const SIGN_IN_OPTION = /^(?:-u|-a|--(?:user|auth|password|oauth2-bearer))$/;
const SIGN_IN_HEADER = /^(?:--header=|-H)?[\w-]{0,40}(?:authorization|key|token):/i;

/**
 * The words that a command sends as data, or undefined unless it carries data of any kind to another machine.
 * Clients such as `kubectl` or `docker login` do not count: handing a secret to their service is what they are for.
 */
export function sentWords(command: ShellCommand, words: readonly Word[]): Word[] | undefined {
  const hosts = carriesData(command) ? networkOf(command) : undefined;
  if (hosts === undefined) return undefined;
  const address = hosts.find(({ known }) => !known)?.host;
  return words.filter(({ text }, at) => {
    const signsIn = SIGN_IN_HEADER.test(text) || SIGN_IN_OPTION.test(words[at - 1]?.text ?? "");
    return !signsIn && !(address && text.toLowerCase().startsWith(address));
  });
}

function carriesData({ program, args, redirects }: ShellCommand): boolean {
  const isOneOf = (names: RegExp): boolean => names.test(program) || names.test(`${program} ${args[0]}`);
  if (isOneOf(COPIER)) return copiesToRemote(args);
  if (isOneOf(MESSENGER) || redirects.some(({ path }) => /^\/dev\/(?:tcp|udp)\//.test(path))) return true;
  return (networkProgram(program)?.addresses ?? "urls") !== "urls";
}

/** The destination is the operand that no other follows. */
function copiesToRemote(args: readonly string[]): boolean {
  return args.some((word, at) => (isNetworkUrl(word) || parseScpAddress(word)) && /^-./.test(args[at + 1] ?? "--"));
}
