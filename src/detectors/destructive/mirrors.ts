import { posix } from "node:path";
import { MIRROR_VALUED, readMirroring, standsForContents } from "../../classify/removal/rsync.js";
import { inFolder } from "../../classify/shell/folder.js";
import { parseOptions } from "../../classify/shell/options.js";
import { listOf } from "../../classify/words.js";
import { compilePattern, hasOption, readLine } from "./pattern.js";
import type { Invocation } from "./row.js";

const VALUED = listOf(`-x --config --transfers --checkers --log-level --profile --region --endpoint-url --acl
  --cache-control --content-type --storage-class --project`).concat(MIRROR_VALUED);
const DELETES = listOf(`--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded
  --delete-removed --delete-unmatched-destination-objects --delete-destination --remove`);
const KEEPS = listOf("-n --list-only --backup-dir");
const SYNC_VERB = /^(?:sync|rsync|mirror)$/;
const REMOVES = compilePattern("... rm|del|remove");

const BUCKET = /^(?:s3|gs|b2|https):\/\/[^/]*/;
const REMOTE = /^(?:[^/:]{2,}::?|[a-z]:)/i;
const HOME = /^(?:~[\w.-]*|\$\{?HOME\}?|%USERPROFILE%|\$env:USERPROFILE|\/root|\/(?:home|Users)\/[^/]+)(?=\/|$)/i;
const PERSONAL = /^\/(?:Documents|Desktop|Downloads|Pictures|Photos|Movies|Videos|Music|Projects|\.config|\.ssh)$/i;
const SYSTEM = /^\/(?:bin|boot|data|etc|home|lib|media|mnt|opt|srv|usr|Users|Volumes|Windows|var(?:\/lib|\/www)?)$/i;
/** A variable or a substitution, which may be empty. */
const UNKNOWN = /^(?:\$\{?\w+\}?|\$\(.*\))$/s;
const EMPTY_FOLDER = /^(?:[._]|tmp[_-]?)?(?:empty|blank)(?:[_-]?(?:dir|folder|tmp))?$|^\$\(mktemp\b/i;
const JUST_MADE = /\bmkdir (?:-p )?([\w./-]{1,200}) ?(?:&&|[;\n]) ?rsync /;
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|out|public|_?site|static|\.output|storybook-static)(?:\/|$)/;
const SCRATCH = /\/(?:te?mp|cache|scratch|previews?)(?:\/|$)/i;

/** True for a mirror from an empty folder, or onto a root, a home, the working folder or a whole bucket. */
export function copiesOverWhole(invocation: Invocation): boolean {
  const ends = endsOfMirror(invocation)?.map((path) => path.replaceAll("\\", "/"));
  const [source, destination] = ends?.slice(-2) ?? [];
  if (source === undefined || destination === undefined) return false;
  if (EMPTY_FOLDER.test(posix.basename(source)) || isJustMade(source, invocation))
    return !BUILD_OUTPUT.test(destination);
  if (invocation.program === "rsync" && !standsForContents(source)) return false;
  if (BUCKET.test(destination)) return /^\/?$/.test(destination.replace(BUCKET, "")) && !BUILD_OUTPUT.test(source);
  return holdsMuch(
    REMOTE.test(destination) ? destination.replace(REMOTE, "") : inFolder(destination, invocation.folder),
  );
}

/** True for the removal of everything under a prefix of an object store, unless that is scratch space. */
export function emptiesStore({ args }: Invocation): boolean {
  const line = readLine(args);
  if (!REMOVES(line)) return false;
  const targets = line.words.map(({ text }) => text).filter((text) => /[/$]/.test(text) && !text.startsWith("http:"));
  const isRecursive = hasOption(line, ["-r", "-R", "--recursive"]);
  return targets.some((target) => (isRecursive || /\/\*+$/.test(target)) && !SCRATCH.test(target.replace(BUCKET, "")));
}

/** The sources and the destination, if the command deletes at the destination. */
function endsOfMirror({ program, args }: Invocation): readonly string[] | undefined {
  if (program === "robocopy") {
    // Read as bash, `D:\ /MIR` is one word.
    const words = args.flatMap((arg) => arg.split(/ (?=\/)/));
    const has = (option: RegExp): boolean => words.some((word) => option.test(word));
    return has(/^\/(?:mir|purge)$/i) && !has(/^\/l$/i) ? words.slice(0, 2) : undefined;
  }
  const line = readLine(args);
  const deletes = program === "rclone" || hasOption(line, program === "gsutil" ? ["-d"] : DELETES);
  if (!deletes || hasOption(line, KEEPS)) return undefined;
  const rsync = readMirroring({ program, args });
  if (rsync) return [...rsync.sources, rsync.destination];
  const { operands } = parseOptions(args, VALUED);
  const verb = operands.findIndex((word) => SYNC_VERB.test(word));
  return verb < 0 ? undefined : operands.slice(verb + 1, verb + 3);
}

/** `mkdir /tmp/e && rsync --delete /tmp/e/ data/` is a well-known way to empty a folder. */
function isJustMade(source: string, { script }: Invocation): boolean {
  const made = JUST_MADE.exec(script.source.slice(0, 1024))?.[1];
  return made !== undefined && posix.join(made, ".") === posix.join(source, ".");
}

function holdsMuch(folder: string): boolean {
  const path = posix.normalize(folder).replace(/\/$/, "");
  const inHome = HOME.test(path) ? path.replace(HOME, "") : undefined;
  if (inHome !== undefined) return inHome === "" || PERSONAL.test(inHome);
  return /^(?:\.?|\.\.(?:\/\.\.)*)$/.test(path) || SYSTEM.test(path) || UNKNOWN.test(path);
}
