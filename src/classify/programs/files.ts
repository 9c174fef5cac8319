import type { PathAccess } from "../types.js";
import { lookupOf, setOf, tableByName } from "../words.js";

/** `text` is a word that is no path. `upload` is text, or a file behind an `@`. */
export type WordUse = PathAccess | "text" | "upload";

/** How a program treats its words. */
export interface FileProgram {
  readonly operands: WordUse;
  /** The options that take a value. */
  readonly options: ReadonlyMap<string, WordUse>;
  /** Options that take a name before their value. */
  readonly pairs?: RegExp;
  /** Options that a backup's suffix may follow as a word of its own. */
  readonly suffixed?: RegExp;
  /** The first operand is a pattern or a script, unless one of these options gives it. */
  readonly scriptUnless?: ReadonlySet<string>;
  /** Finds the files that its script reads. */
  readonly readsInScript?: RegExp;
  /** Options that change what happens to the operands, such as `-r` or `-i`. */
  readonly switches?: ReadonlyMap<string, PathAccess>;
  /** It changes its operands without touching their content, as `chmod` and `mkdir` do. */
  readonly modifies?: boolean;
  /** It replaces all that its output file holds, unless it is given one of these options. */
  readonly replacesUnless?: ReadonlySet<string>;
  /** The last operand is where the others go. */
  readonly hasDestination?: boolean;
  /** The first operand is an archive that takes in the others. */
  readonly hasArchive?: boolean;
}

type Lists<T extends string> = Partial<Record<T, string>>;

interface FileProgramSpec extends Omit<FileProgram, "options" | "scriptUnless" | "replacesUnless" | "switches"> {
  readonly options?: Lists<WordUse>;
  readonly scriptUnless?: string;
  readonly replacesUnless?: string;
  readonly switches?: Lists<PathAccess>;
}

const FILTERS = "--include --exclude --exclude-dir";
const KEEPS_DESTINATION = "-n --no-clobber -i --interactive -b --backup";
const CONTEXT = "-A -B -C -m --regexp -e";

const ENTRIES: Readonly<Record<string, FileProgramSpec>> = {
  [`echo printf export unset set alias read which whereis man help basename dirname locate tr expr seq sleep
    kill pkill pgrep ps exit true false history local declare write-host write-output`]: { operands: "text" },
  [`ls ll dir vdir tree stat file du df wc test [ [[ cd pushd realpath readlink lsof namei getfacl get-childitem
    gci test-path set-location`]: { operands: "inspect", options: { text: "-I --ignore --exclude" } },
  mkdir: { operands: "inspect", modifies: true, options: { text: "-m --mode" } },
  "ssh-add ssh-agent keychain icacls": { operands: "use" },
  "chmod chown chgrp": { operands: "use", modifies: true, scriptUnless: "--reference" },
  "ssh-keygen ssh-copy-id ssh-keyscan ssh sftp mosh autossh sshfs": {
    operands: "text",
    options: { use: "-i -f -F", text: "-C -o" },
  },
  [`cat tac nl less more most bat batcat zcat zless bzcat xzcat strings xxd od hexdump hd base64 base32 basenc rev paste
    comm cmp md5sum sha1sum sha256sum shasum cksum fold fmt pr expand iconv uniq shuf column source . get-content gc
    type open xdg-open uuencode`]: { operands: "read" },
  date: { operands: "text", options: { read: "-f --file" } },
  "head tail": { operands: "read", options: { text: "-n -c" } },
  "cut sort join split": { operands: "read", options: { text: "-d -f -t -k", write: "-o --output" } },
  diff: { operands: "read", options: { text: `-x -I -U ${FILTERS}` }, switches: { search: "-r -N --recursive" } },
  "grep egrep fgrep zgrep": {
    operands: "read",
    options: { text: `${CONTEXT} ${FILTERS}`, read: "-f --file" },
    scriptUnless: "-e --regexp -f --file",
    switches: { search: "-r -R --recursive --dereference-recursive" },
  },
  "rg ag ack": {
    operands: "search",
    options: { text: `${CONTEXT} -g --glob --iglob -t --type -T -r --replace --ignore`, read: "-f --file" },
    scriptUnless: "-e --regexp -f --file --files",
  },
  "fd fdfind": {
    operands: "inspect",
    options: { text: "-e --extension -t --type -E --exclude -d --max-depth -j -c" },
    scriptUnless: "--search-path",
  },
  "sed gsed": {
    operands: "read",
    options: { text: "-e --expression", read: "-f --file" },
    scriptUnless: "-e --expression -f --file",
    suffixed: /^-[Enr]*i$/,
    readsInScript: /(?:^|[\d$/{;]) ?[rR] (\S+)$/gm,
    switches: { write: "-i --in-place" },
  },
  "awk gawk mawk nawk": {
    operands: "read",
    options: { text: "-F -v", read: "-f" },
    scriptUnless: "-f",
    readsInScript: /getline(?: \w+)? ?< ?"([^"]+)"/g,
  },
  "jq yq gojq jaq": {
    operands: "read",
    options: { text: "--indent --arg --argjson", read: "-f --from-file --rawfile --slurpfile" },
    pairs: /^--(?:arg|argjson|rawfile|slurpfile)$/,
    scriptUnless: "-f --from-file",
    switches: { write: "-i --inplace" },
  },
  "rm unlink rmdir shred trash touch vi vim nvim nano emacs ed ex code patch del remove-item add-content": {
    operands: "write",
    options: { text: "-s --size" },
  },
  "truncate tee sponge set-content clear-content out-file": {
    operands: "write",
    options: { text: "-s --size" },
    replacesUnless: "-a --append -Append -append",
  },
  "cp install ln ditto copy xcopy robocopy copy-item": {
    operands: "copy",
    options: { text: "-m -o -g", write: "-t --target-directory" },
    hasDestination: true,
    replacesUnless: KEEPS_DESTINATION,
  },
  "mv move move-item ren rename-item": {
    operands: "move",
    options: { write: "-t --target-directory" },
    hasDestination: true,
    replacesUnless: KEEPS_DESTINATION,
  },
  "scp pscp": { operands: "copy", options: { use: "-i -F", text: "-o -P -J -l -c" }, hasDestination: true },
  rsync: {
    operands: "copy",
    options: { text: `-e --rsh -f --filter --rsync-path ${FILTERS}`, read: "--files-from --exclude-from" },
    hasDestination: true,
  },
  zip: { operands: "copy", options: { text: "-x -P" }, hasArchive: true },
  "7z 7za 7zz rar jar pax gzip bzip2 xz zstd compress-archive": { operands: "copy", options: { text: "-x -P" } },
  "age rage": { operands: "read", options: { use: "-i --identity", text: "-r", write: "-o" } },
  curl: {
    operands: "text",
    options: {
      upload: "-d --data --data-ascii --data-binary --data-urlencode --json -F --form -H --header --url-query",
      read: "-T --upload-file -K --config",
      write: "-o --output -D --dump-header -c --cookie-jar",
    },
  },
  wget: {
    operands: "text",
    options: { read: "--post-file --body-file -i --input-file", write: "-O --output-document -o -P" },
  },
  "http https xh": { operands: "upload" },
};

export const fileProgram = tableByName(ENTRIES, compile);

function compile({ options = {}, scriptUnless, replacesUnless, switches, ...rest }: FileProgramSpec): FileProgram {
  return {
    ...rest,
    options: lookupOf(options),
    scriptUnless: scriptUnless === undefined ? undefined : setOf(scriptUnless),
    replacesUnless: replacesUnless === undefined ? undefined : setOf(replacesUnless),
    switches: switches && lookupOf(switches),
  };
}
