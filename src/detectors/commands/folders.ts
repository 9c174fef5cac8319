import { posix } from "node:path";
import { compileWildcard, hasWildcard } from "../../classify/glob.js";
import { OWN_FOLDER } from "../../classify/paths/spelling.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { listOf, setOf } from "../../classify/words.js";

const HOME =
  /^(?:~[\w.-]*|\$home|\$\{home(?::?[-?][^}]*)?\}|%userprofile%|%homepath%|\$env:(?:userprofile|home))(?=\/|$)/;
const WINDOWS_FOLDER = /^(?:%|\$env:)(?:windir|systemroot|programfiles|programdata)%?(?=\/|$)/;
/** `C:`, and the same drive as WSL, Cygwin and Git Bash show it. */
const DRIVE = /^(?:[a-z]:|%systemdrive%|\$env:systemdrive|(?:\/mnt|\/cygdrive)\/[a-z]|\/c)(?=\/|$)/;
const WINDOWS_OWN_FOLDER = /^(?:\$pwd|\$\{pwd\}|%cd%)(?=\/|$)/;
const EVERYTHING = /^(?:\.?\*+|\*\.\*|)$/;

const SYSTEM_FOLDERS = new Set([
  ...listOf("/ /bin /boot /dev /etc /lib /lib32 /lib64 /proc /sbin /sys /usr /var /var/lib"),
  ...listOf("/usr/bin /usr/sbin /usr/lib /usr/lib64 /system /library /private /private/etc /private/var"),
  ...listOf("/windows /windows/system32 /programdata"),
  "/program files",
  "/program files (x86)",
]);
/** System folders that may be given a new owner, but must not be removed. */
const DATA_FOLDERS = setOf(
  "/home /users /root /opt /srv /mnt /media /volumes /applications /usr/local /usr/share /usr/include",
);
/** Files come and go in these, as old logs do, but the system needs the folders. */
const SERVICE_FOLDER =
  /^\/(?:run|boot\/[^/]+|lib\/modules|usr\/libexec|usr\/local\/(?:s?bin|etc|lib|share)|var\/(?:backups|db|log|mail|run|spool|www)|var\/lib\/(?:docker|dpkg|mysql|postgresql|rpm)|etc\/(?:apt|pam\.d|security|ssh|ssl|systemd))$/;

/** True if the operand is the root or a folder of the operating system, or everything in one. */
export function isSystemFolder(operand: string, command: ShellCommand): boolean {
  return SYSTEM_FOLDERS.has(resolve(operand, command));
}

/** The same, with home folders and the folders that hold installed software and mounted disks. */
export function isVitalFolder(operand: string, command: ShellCommand): boolean {
  const folder = resolve(operand, command);
  if (folder.lastIndexOf("/") === 0 && hasWildcard(folder)) return [...SYSTEM_FOLDERS].some(compileWildcard(folder));
  return SYSTEM_FOLDERS.has(folder) || DATA_FOLDERS.has(folder) || /^\/(?:home|users)\/[^/]+$/.test(folder);
}

/** True for a folder in which files may be deleted, but which must not be removed whole. */
export function isServiceFolder(operand: string, command: ShellCommand): boolean {
  return SERVICE_FOLDER.test(resolve(operand, command));
}

/** The folder that an operand names or empties, in one spelling for every system. Empty if that is not known. */
function resolve(operand: string, { folder }: ShellCommand): string {
  const path = respell(operand);
  const absolute = path.startsWith("/") || folder === undefined ? path : `${respell(folder)}/${path}`;
  // A lone backslash is a line continuation gone astray, and the others stand for a path that is not written here.
  if (operand === "\\" || /^(?:$|[$%]|\{\})/.test(path) || !absolute.startsWith("/")) return "";
  const parts = posix.normalize(absolute).split("/");
  while (parts.length > 0 && EVERYTHING.test(parts.at(-1) ?? "")) parts.pop();
  return parts.join("/") || "/";
}

function respell(path: string): string {
  return path
    .replace(OWN_FOLDER, ".")
    .toLowerCase()
    .replaceAll("\\", "/")
    .replace(WINDOWS_OWN_FOLDER, ".")
    .replace(HOME, "/home/user")
    .replace(WINDOWS_FOLDER, "/windows")
    .replace(DRIVE, "/");
}
