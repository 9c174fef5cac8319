import type { PathMention } from "../paths/resolve.js";
import type { ShellCommand } from "../shell/types.js";
import type { PathAccess } from "../types.js";
import { isCode } from "./code.js";
import { looksLikePath } from "./irregular.js";

/** An option or a setting such as `--private-key`, `IdentityFile=` or `KUBECONFIG=`. */
const SIGNS_IN =
  /(?:^|[-_])(?:(?:in|sign|ca)?key(?:out)?|identity|(?:ca)?cert|kubeconfig|userconfig|netrc|ssh|credentials)(?:[-_]?(?:file|path))?$/i;
const TEXT_OPTION = /^(?:-m|--(?:message|title|body|description|comment|exclude|ignore|filter|grep|query|format))$/;
const OUTPUT_OPTION = /^--out(?:put)?(?:-?(?:file|path))?$/;
const MOUNT_OPTION = /^(?:-v|--volume|--mount)$/;
const TRANSFER = /^(?:cp|sync|copy|upload|upload-batch)$/;

/** The paths of a program that is not in the table: words that are shaped as one, or that name a file. */
export function unlistedPaths(command: ShellCommand): PathMention[] {
  const { program, args } = command;
  const usual = usualAccess(command);
  return args.flatMap((word, at): PathMention | [] => {
    const previous = args[at - 1] ?? "";
    const option = previous.startsWith("-") ? previous : "";
    if (MOUNT_OPTION.test(option) && /^(?:docker|podman)$/.test(program)) {
      return { written: mountSource(word), access: "search" };
    }
    const [, setting = "", value = word] = /^([\w.-]+)=(.*)/s.exec(word) ?? [];
    if (value.startsWith("-") || TEXT_OPTION.test(setting || option) || isCode(command, at)) return [];
    const written = value.replace(/^@|^fileb?:\/\//, "");
    const tentative = !looksLikePath(written);
    if (SIGNS_IN.test(setting) || SIGNS_IN.test(option)) return { written, access: "use", tentative };
    return { written, access: OUTPUT_OPTION.test(setting || option) ? "write" : usual, tentative };
  });
}

function usualAccess({ program, args }: ShellCommand): PathAccess {
  // `aws s3 sync`, `docker cp`, `rclone copy`
  if (args.slice(0, 2).some((word) => TRANSFER.test(word))) return "copy";
  const editsInPlace = (program === "perl" || program === "ruby") && args.some((word) => /^-[pn]?i/.test(word));
  return editsInPlace ? "write" : "read";
}

function mountSource(mount: string): string {
  return /(?:^|,)(?:source|src)=([^,]*)/.exec(mount)?.[1] ?? mount.replace(/(?<=..):.*/s, "");
}
