import { posix } from "node:path";

/** The longest path that Linux opens. */
export const MAX_PATH_LENGTH = 4096;

const WINDOWS = process.platform === "win32";
const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
/** `\\localhost\C$`, the share by which Windows offers each drive. Any host may be this machine under another name. */
const DRIVE_SHARE = /^\/\/[^/]+\/+([a-z])\$(?:\/|$)/i;
/** As Git Bash, Cygwin and WSL spell a drive. Without the last slash it may be a switch, as in `cmd /c`. */
const DRIVE_MOUNT = /^(?:\/cygdrive|\/mnt)?\/([a-z])\//i;
const DRIVE_RELATIVE = /^([a-z]):(?=[^/])/i;
const HOME =
  /^(?:~|\$HOME|\$\{HOME(?::?[-=?][^}]*)?\}|%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%|\$env:(?:USERPROFILE|HOME))(?=[\\/]|$)/i;
const OTHER_HOME = /^~([a-z_][\w.-]*)(?=[\\/]|$)/i;
export const OWN_FOLDER = /^(?:\$PWD|\$\{PWD\}|\$\(pwd\)|`pwd`|~\+)(?=[\\/]|$)/;
const HOME_FOLDERS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^\$(?:XDG_CONFIG_HOME|\{XDG_CONFIG_HOME\})(?=\/|$)/, ".config"],
  [/^(?:%APPDATA%|\$env:APPDATA)(?=[\\/]|$)/i, "AppData/Roaming"],
];
const NOTHING_TO_DECODE = /^(?!file:|view-source:)[^\s"'%\\\0][^%\\\0]*(?<![\s"'])$/i;

/** The ways in which servers read a path: as it stands, and with quotes, escapes and backslashes resolved. */
export function spellingsOf(written: string): string[] {
  const spellings = decodingsOf(written);
  return WINDOWS ? [...new Set(spellings.flatMap(onDrives))] : spellings;
}

/** What a path with forward slashes may mean on Windows, which has several ways to name a place on a drive. */
export function onDrives(path: string): string[] {
  const found = DRIVE_SHARE.exec(path) ?? DRIVE_MOUNT.exec(path) ?? DRIVE_RELATIVE.exec(path);
  if (found === null) return [path];
  const rest = path.slice(found[0].length);
  // `C:name` starts from the working folder if that is on the drive, and otherwise as a rule from the drive's root.
  return DRIVE_RELATIVE.test(path) ? [rest, `${found[1]}:/${rest}`] : [`${found[1]}:/${rest}`, path];
}

/** On Windows, `\Users` starts from the drive of the working folder, which need not be the guard's. */
export function fromDriveRoots(path: string, folders: readonly string[]): string[] {
  if (!WINDOWS || !/^\/(?!\/)/.test(path)) return [];
  return [...new Set(folders.filter((folder) => DRIVE.test(folder)).map((folder) => folder.slice(0, 2) + path))];
}

function decodingsOf(written: string): string[] {
  if (NOTHING_TO_DECODE.test(written)) return [written];
  const bare = written.trim().replace(/^["']|["']$|^view-source:/gi, "");
  if (/^file:/i.test(bare)) return [...new Set(pathsOfFileUrl(bare).flatMap((path) => [...decoded(path), path]))];
  return [...new Set([WINDOWS || DRIVE.test(bare) ? withSlashes(bare) : bare, ...decoded(bare)])];
}

/** Replaces a leading `~`, `$HOME` or the like. */
export function expandHome(path: string, home: string): string {
  if (!/^[~$%`]/.test(path)) return path;
  const folder = normalise(home);
  if (HOME.test(path)) return path.replace(HOME, () => folder);
  for (const [variable, inside] of HOME_FOLDERS) {
    if (variable.test(path)) return path.replace(variable, () => `${folder}/${inside}`);
  }
  return path.replace(OWN_FOLDER, ".").replace(OTHER_HOME, (_, user: string) => homeOf(user, folder));
}

export function isAbsolute(path: string): boolean {
  return path.startsWith("/") || DRIVE.test(path);
}

/** Resolves `.`, `..` and doubled or final slashes, without looking at the disk. */
export function normalise(path: string): string {
  if (!/[\\:]|\/\/|(?:^|\/)\.\.?(?:\/|$)|\/$/.test(path)) return path;
  const slashed = WINDOWS || DRIVE.test(path) ? withSlashes(path) : path;
  const drive = DRIVE.test(slashed) ? slashed.slice(0, 2).toUpperCase() : "";
  const share = WINDOWS && /^\/\/[^/]/.test(slashed) ? "/" : "";
  return drive + share + posix.normalize(slashed.slice(drive.length) || "/").replace(/(?<=.)\/$/s, "");
}

/** Joins without normalising, since `link/..` is not the folder that holds the link. */
export function join(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(join(folder, ""));
}

/** Bounds the length of a folder that is joined to many names. Gives `.` for one too long for any system. */
export function shortened(folder: string): string {
  const short = folder.length > MAX_PATH_LENGTH ? normalise(folder) : folder;
  return short.length > MAX_PATH_LENGTH ? "." : short;
}

export function withSlashes(path: string): string {
  // The prefix `\\?\` only switches off Windows' own normalising.
  return path.replaceAll("\\", "/").replace(/^\/\/[?.]\/(?:(?=[a-z]:)|(UNC\/))/i, (_, share) => (share ? "//" : ""));
}

/** Some servers drop the host of `file://a/b`, and some take it for the first folder. */
function pathsOfFileUrl(url: string): string[] {
  const plain = withSlashes(url.replace(/[\t\n\r]|[?#].*/gs, ""));
  const [, host = "", path = ""] = /^file:(?:\/\/([^/]*))?(.*)/is.exec(plain) ?? [];
  // Windows takes it for a server, and the first folder for its share.
  const share = WINDOWS && DRIVE_SHARE.test(`//${host}${path}`) ? [`//${host}${path}`] : [];
  if (host === "" || host.toLowerCase() === "localhost")
    return [...share, path.replace(/^\/(?=[a-z](?::|%3a)|~)/i, "")];
  return /^(?:~|\.\.?|[a-z]:|\$HOME)$/i.test(host) ? [host + path] : [...share, path || "/", host + path];
}

/** Decoded once and twice, and cut at a null byte as C does. */
function decoded(path: string): string[] {
  const once = decodePercent(path);
  return [once, decodePercent(once)].map((each) => withSlashes(each.split("\0", 1)[0] as string));
}

/** Unlike `decodeURIComponent`, one bad escape does not keep the others from being decoded. */
function decodePercent(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2}){1,4096}/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

function homeOf(user: string, home: string): string {
  if (posix.basename(home) === user) return home;
  return user === "root" ? "/root" : join(home === "/root" ? "/home" : posix.dirname(home), user);
}
