import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { posix } from "node:path";
import { attempt } from "../../util/errors.js";
import { isFile } from "../../util/files.js";
import { getOrMake } from "../../util/lazy.js";
import { isAbsolute, join, normalise } from "./spelling.js";

/** As many as Linux follows before it reports a loop. */
const MAX_LINKS = 40;
/** Folder entries that one call may look through. */
const MAX_ENTRIES = 10_000;

interface Located {
  readonly real: string;
  readonly exists: boolean;
}

/** The file system as one call sees it. It reads names and links, never contents. */
export class Disk {
  #steps: Map<string, Located> | undefined;
  #folders: Map<string, readonly Dirent[]> | undefined;
  #entriesLeft = MAX_ENTRIES;

  /** Follows the links in an absolute path, as far as the path exists. */
  locate(path: string, links = { left: MAX_LINKS }): Located {
    if (!isLocal(path)) return { real: normalise(path), exists: false };
    const whole = realPathOf(path);
    if (whole !== undefined) return { real: whole, exists: true };

    // Most missing paths are new files in a folder that is there.
    const parent = realPathOf(join(posix.dirname(path), ""));
    const [root, ...names] = parent === undefined ? path.split("/") : [parent, posix.basename(path)];
    let here: Located = { real: root || "/", exists: true };
    let next = 0;
    while (here.exists && next < names.length) here = this.#step(here.real, names[next++] as string, links);
    return { real: normalise([here.real, ...names.slice(next)].join("/")), exists: here.exists };
  }

  isFile(path: string): boolean {
    return isLocal(path) && existsSync(path) && isFile(path);
  }

  /** Empty for anything but a readable folder, and once the call has looked through its share of entries. */
  list(folder: string): readonly Dirent[] {
    if (this.#entriesLeft <= 0) return [];
    const entries = this.#read(folder).slice(0, this.#entriesLeft);
    this.#entriesLeft -= entries.length;
    return entries;
  }

  #read(folder: string): readonly Dirent[] {
    this.#folders ??= new Map();
    return getOrMake(this.#folders, folder, () => {
      const isFolder = isLocal(folder) && existsSync(join(folder, "."));
      return (isFolder && attempt(() => readdirSync(folder, { withFileTypes: true }))) || [];
    });
  }

  #step(folder: string, name: string, links: { left: number }): Located {
    if (name === "" || name === ".") return { real: folder, exists: true };
    if (name === "..") return { real: posix.dirname(folder), exists: true };
    const path = join(folder, name);
    this.#steps ??= new Map();
    const known = this.#steps.get(path);
    if (known !== undefined) return known;
    const found = this.#follow(folder, this.#nameOnDisk(folder, name), links);
    if (links.left > 0) this.#steps.set(path, found);
    return found;
  }

  #follow(folder: string, name: string, links: { left: number }): Located {
    const path = join(folder, name);
    const stats = attempt(() => lstatSync(path, { throwIfNoEntry: false }));
    if (!stats?.isSymbolicLink()) return { real: path, exists: stats !== undefined };
    const target = links.left-- > 0 ? attempt(() => readlinkSync(path)) : undefined;
    if (target === undefined) return { real: path, exists: false };
    return this.locate(isAbsolute(target) ? normalise(target) : join(folder, target), links);
  }

  /** The reference filesystem server treats composed and decomposed Unicode (NFC and NFD) as the same name. */
  #nameOnDisk(folder: string, name: string): string {
    if (/^[ -~]*$/.test(name)) return name;
    const forms = [name, name.normalize("NFC"), name.normalize("NFD")];
    return forms.find((form) => existsSync(join(folder, form))) ?? name;
  }
}

function realPathOf(path: string): string | undefined {
  // `existsSync` is several times cheaper than the exception for a missing file.
  return existsSync(path) ? attempt(() => normalise(realpathSync.native(path))) : undefined;
}

/** Looking at a network share would connect to its host. */
function isLocal(path: string): boolean {
  return process.platform === "win32" ? !/^[\\/]{2}/.test(path) : path.startsWith("/");
}
