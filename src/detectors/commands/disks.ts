import { posix } from "node:path";
import { findOption, parseOptions } from "../../classify/shell/options.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { CommandRule } from "../rule.js";

export const DISK_RULES: readonly CommandRule[] = [
  {
    id: "disk_format",
    why: "It formats or repartitions a disk, which erases what is on it.",
    matches: formatsDisk,
    examples: {
      match: ["mkfs.ext4 /dev/sdb1", "wipefs -a /dev/nvme0n1", "diskutil eraseDisk APFS New disk2", "format D: /q"],
      pass: ["mkfs.ext4 disk.img", "mkswap /swapfile", "wipefs /dev/sda", "parted /dev/sda print", "man mkfs"],
    },
  },
  {
    id: "disk_overwrite",
    why: "It writes straight to a disk device, over the file system that is there.",
    matches: (command) => diskRedirects(command).length > 0 || writtenFiles(command).some(isDisk),
    examples: {
      match: ["dd if=/dev/zero of=/dev/sda bs=1M", "cat image.iso > /dev/disk2", "shred -n 1 /dev/nvme0n1"],
      pass: ["dd if=/dev/zero of=/dev/null count=1", "dd if=/dev/sda of=backup.img", "make 2> /dev/null"],
    },
  },
];

const DISK = /^\/dev\/(?:(?:s|h|v|xv)d[a-z$*?[]|nvme|mmcblk|r?disk|md\d|dm-|loop|nbd|a?da\d|root$|k?mem$|\$)/;
/** A volume group's folder in /dev can have any name, so this lists the folders that are not one. */
const VOLUME = /^\/dev\/(?!(?:fd|shm|pts|tcp|udp|input|snd|serial|bus|usb|net|mqueue)\/)[^/]+\/./;
const DISK_VARIABLE = /^\$\{?(?:\w+_)?(?:disk|dev|device|drive)\}?$/i;
const WINDOWS_DISK = /^[\\/]{2}\.[\\/](?:physicaldrive|[a-z]:$)/i;
const MAKES_FILE_SYSTEM = /^(?:mkfs(?:\.\w+)?|mke2fs|mkswap|mkdosfs|mkntfs|newfs(?:_\w+)?|blkdiscard)$/;
/** Programs that erase a disk only with one of these arguments. */
const ERASING_ARGUMENTS = new Map([
  ["wipefs", /^(?:-[a-z]*[ao]|--all$|--offset)/],
  ["sgdisk", /^(?:-[Zzod]$|--zap|--clear|--delete)/],
  ["sfdisk", /^--delete$/],
  ["parted", /^(?:mklabel|mktable|rm)$/],
  ["cryptsetup", /^(?:luksFormat|luksErase|erase)$/],
  ["nvme", /^(?:format|sanitize)$/],
]);

/** The redirections that write to a disk, as words for the finding's subject. */
export function diskRedirects({ redirects }: ShellCommand): string[] {
  return redirects.flatMap(({ writes, path }) => (writes && isDisk(path) ? [">", path] : []));
}

function formatsDisk({ program, args, via, operandsFrom }: ShellCommand): boolean {
  if (["format-volume", "clear-disk"].includes(program)) return !args.some((arg) => /^-whatif$/i.test(arg));
  if (program === "format") return args.some((arg) => /^[a-z]:\\?$/i.test(arg));
  if (program === "diskutil") return /^(?:erase|zero|random|secureerase|partitiondisk|reformat)/i.test(args[0] ?? "");
  const erasing = ERASING_ARGUMENTS.get(program);
  if (erasing ? !args.some((arg) => erasing.test(arg)) : !MAKES_FILE_SYSTEM.test(program)) return false;
  // An image file may be formatted freely. A target that we cannot see may be a disk.
  const isHidden = (operandsFrom !== undefined && via.length > 0) || /^\$[^/.]*$/.test(args.at(-1) ?? "");
  return isHidden || args.some((arg) => arg.startsWith("/dev/") && !arg.startsWith("/dev/shm/"));
}

function writtenFiles({ program, args }: ShellCommand): readonly string[] {
  switch (program) {
    case "dd":
    case "gdd":
    case "dcfldd":
      return args.filter((arg) => arg.startsWith("of=")).map((arg) => arg.slice("of=".length));
    case "tee":
    case "shred":
      return args;
    case "cp":
      return parseOptions(args).operands.slice(-1);
    case "badblocks":
      return findOption(parseOptions(args).options, "-w") ? args : [];
    default:
      return [];
  }
}

function isDisk(path: string): boolean {
  if (!path.includes("dev/")) return WINDOWS_DISK.test(path) || DISK_VARIABLE.test(path);
  const normal = posix.normalize(path);
  return DISK.test(normal) || VOLUME.test(normal);
}
