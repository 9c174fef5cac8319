import { posix } from "node:path";

const WINDOWS = process.platform === "win32";
const DRIVE = /^[a-z]:(?:[\\/]|$)/i;
const HOME =
  /^(?:~|\$HOME|\$\{HOME(?::?[-=?][^}]*)?\}|%USERPROFILE%|%HOMEDRIVE%%HOMEPATH%|\$env:(?:USERPROFILE|HOME))(?=[\\/]|$)/i;
const OTHER_HOME = /^~([a-z_][\w.-]*)(?=[\\/]|$)/i;
const OWN_FOLDER = /^(?:\$PWD|\$\{PWD\}|\$\(pwd\)|`pwd`|~\+)(?=[\\/]|$)/;
const HOME_FOLDERS: ReadonlyArray<readonly [RegExp, string]> = [
  [/^\$(?:XDG_CONFIG_HOME|\{XDG_CONFIG_HOME\})(?=\/|$)/, ".config"],
  [/^(?:%APPDATA%|\$env:APPDATA)(?=[\\/]|$)/i, "AppData/Roaming"],
];
const NOTHING_TO_DECODE = /^[^\s"'%\\\0][^%\\\0]*(?<![\s"'])$/;

/** The ways in which servers read a path: as it stands, and with quotes, escapes and backslashes resolved. */
export function spellingsOf(written: string): string[] {
  const isUrl = /^[\s"']*file:/i.test(written);
  if (!isUrl && NOTHING_TO_DECODE.test(written)) return [written];
  const bare = written.trim().replace(/^["']|["']$/g, "");
  const plain = isUrl ? pathOfFileUrl(bare) : bare;
  const once = decodePercent(plain);
  const decoded = [once, decodePercent(once)].map((path) => withSlashes(path.split("\0", 1)[0] as string));
  const literal = WINDOWS || DRIVE.test(plain) ? withSlashes(plain) : plain;
  return [...new Set(isUrl ? [...decoded, literal] : [literal, ...decoded])];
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

export function withSlashes(path: string): string {
  // The prefix `\\?\` only switches off Windows' own normalising.
  return path.replaceAll("\\", "/").replace(/^\/\/[?.]\/(?=[a-z]:)/i, "");
}

function pathOfFileUrl(url: string): string {
  const path = url
    .replace(/[\t\n\r]/g, "")
    .replace(/[?#].*/s, "")
    .replace(/^file:(?:[\\/]{2}(?:localhost(?=[\\/]))?)?/i, "");
  return path.replace(/^\/(?=[a-z](?::|%3a)|~)/i, "");
}

/** Unlike `decodeURIComponent`, one bad escape does not keep the others from being decoded. */
function decodePercent(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2}){1,4096}/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

function homeOf(user: string, home: string): string {
  if (posix.basename(home) === user) return home;
  return user === "root" ? "/root" : join(home === "/root" ? "/home" : posix.dirname(home), user);
}
