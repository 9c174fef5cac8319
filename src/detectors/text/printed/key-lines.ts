import { allCommandsOf } from "../../../classify/commands.js";
import type { ClassifiedCall } from "../../../classify/types.js";
import { setOf } from "../../../classify/words.js";
import { isEscapedSpace } from "../chars.js";
import { looksRandom } from "../secrets/randomness.js";
import type { Piece } from "../structures/lines.js";

const KEY_FILE =
  /(?:\.(?:key|pem|p8|ppk)|(?:^|[\\/:])(?:id_(?:rsa|dsa|ecdsa|ed25519)[\w-]{0,40}|ssh_host_\w{1,20}_key))$/i;
const PUBLIC_FILE = /(?:cert|crt|chain|bundle|pub|public|csr|dhparams?|\bca)\d{0,3}\.(?:pem|key)$/i;
const VIEWERS = setOf(`cat tac nl head tail sed awk grep egrep rg cut tr less more bat strings dd fold diff
  type get-content`);

const RUN_OR_ARMOUR = /-----(BEGIN|END) ([A-Z\d ]{1,40})-|[A-Za-z\d+/]{1,4096}={0,2}/g;
/** The narrowest that tools wrap a key at is 64. A cut or a line's margin may take some of that. */
const MIN_LINE = 40;
/** A key's last line may be short, so it is known by standing alone under a full one. */
const LINE_BREAK = /^\$?(?:\r?\n|(?:\\r)?\\n)(?: {0,8}\d{1,7}[\t:-]|\[[^\]\n]{1,40}\])?[ \t]{0,40}$/;
const LINE_END = /^(?:$|[\r\n"\\$])/;

/** Whether a call shows a private key's file, on this machine or another. */
export function showsKeyFile(call: ClassifiedCall): boolean {
  const isKeyFile = (path: string): boolean => KEY_FILE.test(path) && !PUBLIC_FILE.test(path);
  return (
    call.paths.some(({ written, inShell, access }) => access === "read" && !inShell && isKeyFile(written)) ||
    allCommandsOf(call).some(
      ({ program, args, redirects }) =>
        VIEWERS.has(program) &&
        (args.some(isKeyFile) || redirects.some(({ path, writes }) => !writes && isKeyFile(path))),
    )
  );
}

/** The lines of base64 that may be a key's, with or without its armour. A certificate's own armour clears its lines. */
export function keyLinesIn(text: string): Piece[] {
  const lines: Piece[] = [];
  let isPublic = false;
  for (const { 0: match, 1: edge, 2: kind = "", index } of text.matchAll(RUN_OR_ARMOUR)) {
    if (edge !== undefined) isPublic = edge === "BEGIN" && !kind.includes("PRIVATE");
    if (edge !== undefined || isPublic) continue;
    const skipped = isEscapedSpace(text, index) ? 1 : 0;
    const run = { start: index + skipped, text: match.slice(skipped) };
    if (isFullLine(run.text) || isLastLine(text, run, lines.at(-1))) lines.push(run);
  }
  return lines;
}

/** OpenSSH's keys hold long runs of zero bytes, which do not look random. */
function isFullLine(run: string): boolean {
  return run.length >= MIN_LINE && !/^[\da-f]+$/i.test(run) && (looksRandom(run) || run.includes("AAAA"));
}

function isLastLine(text: string, run: Piece, previous: Piece | undefined): boolean {
  if (previous === undefined || previous.text.length < MIN_LINE || run.text.length < 4) return false;
  const gapStart = previous.start + previous.text.length;
  const end = run.start + run.text.length;
  return (
    run.start - gapStart < 64 && LINE_BREAK.test(text.slice(gapStart, run.start)) && LINE_END.test(text.charAt(end))
  );
}
