import type { PathMention } from "../paths/resolve.js";
import type { PathAccess } from "../types.js";
import { looksLikePath } from "./irregular.js";

export const INTERPRETER = /^(?:python[\d.]*|py|node|deno|bun|ruby|perl|php)$/;

const SIGN_IN_OPTION =
  /^-{1,2}(?:[\w-]*-)?(?:key|inkey|signkey|CAkey|keyout|key-?file|key-path|identity(?:-file)?|cert|cacert|kubeconfig|userconfig|netrc-file)$/;
const TEXT_OPTION = /^(?:-m|--(?:message|title|body|description|comment|exclude|ignore|filter|grep|query|format))$/;
const MOUNT_OPTION = /^(?:-v|--volume|--mount)$/;
const TRANSFER = /^(?:cp|sync|copy|upload|upload-batch)$/;
/** `open("a")`, `readFileSync('a')` and their kin in code given on the command line. */
const OPENED_FILE =
  /\b(?:open|Path|expanduser|(?:read|write|append)_?[A-Za-z]{0,12}|file_get_contents)\( ?r?["'`]([^"'`\n]+)["'`]/g;

/** The paths of a program that is not in the table: words that are shaped as one, or that name a file. */
export function unlistedPaths(program: string, args: readonly string[]): PathMention[] {
  const isInterpreter = INTERPRETER.test(program);
  // `aws s3 sync`, `docker cp`, `rclone copy`
  const transfers = args.slice(0, 2).some((word) => TRANSFER.test(word));
  const editsInPlace = isInterpreter && args.some((word) => /^-[pn]?i/.test(word));
  const found: PathMention[] = [];
  for (const [at, word] of args.entries()) {
    const [, name, assigned] = /^([\w.-]+)=(.*)/s.exec(word) ?? [];
    const option = name ?? args[at - 1] ?? "";
    const value = assigned ?? word;
    if (isInterpreter && /^(?:-[a-z]{0,3}[cer]|-p|--eval|eval)$/.test(args[at - 1] ?? "")) {
      for (const [, written = ""] of word.matchAll(OPENED_FILE)) found.push({ written, access: "read" });
    } else if (MOUNT_OPTION.test(args[at - 1] ?? "") && /^(?:docker|podman)$/.test(program)) {
      found.push({ written: mountSource(word), access: "search" });
    } else if (!value.startsWith("-") && !TEXT_OPTION.test(option)) {
      const written = value.replace(/^@|^fileb?:\/\//, "");
      const usual: PathAccess = transfers && at < args.length - 1 ? "copy" : editsInPlace ? "write" : "read";
      found.push({ written, access: SIGN_IN_OPTION.test(option) ? "use" : usual, tentative: !looksLikePath(written) });
    }
  }
  return found;
}

function mountSource(mount: string): string {
  return /(?:^|,)(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? mount.replace(/(?<=..):.*/s, "");
}
