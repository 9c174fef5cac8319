import type { Stats } from "node:fs";
import { posix } from "node:path";
import { Disk } from "../classify/paths/disk.js";
import { isWithin, join, normalise } from "../classify/paths/spelling.js";
import type { Change } from "../classify/removal/types.js";
import type { Site } from "../classify/types.js";
import { getOrMake } from "../util/lazy.js";
import type { History } from "./history.js";
import { makerOf } from "./maker.js";
import { isInHomeCache, isManifest, isPrivateKey, mayBeUsersDatabase, mayBeUsersSecret, outputName } from "./names.js";
import { absolutePathOf, ancestorsOf, overlap, type Start } from "./places.js";
import { BATCH, type Reader } from "./reader.js";
import { Repository } from "./repository.js";

/** What the session and the config add to the disk. */
export interface Circumstances {
  readonly site: Site;
  readonly server: string;
  readonly history: History;
  readonly isSecretFile: (path: string) => boolean;
  /** Those of the secret files that a credential may be written to. */
  readonly mayHoldSecrets: (path: string) => boolean;
}

/** Answers questions about paths for one call, each of them once. Paths are absolute, with links followed. */
export class Survey {
  readonly disk = new Disk();
  readonly reader: Reader;
  readonly circumstances: Circumstances;
  readonly #answers = new Map<string, Promise<unknown>>();
  readonly #places = new Map<Start["base"], Map<object, unknown>>();

  constructor(circumstances: Circumstances, reader: Reader) {
    this.circumstances = circumstances;
    this.reader = reader;
  }

  isSecret(path: string): boolean {
    return isPrivateKey(path) || this.circumstances.isSecretFile(path);
  }

  /** Where a move, a link or a `cd` leads. Each later removal of the line asks again. */
  placeOf<Place>(subject: object, { base }: Start, find: () => Place): Place {
    const places = getOrMake(this.#places, base, () => new Map());
    return getOrMake(places, subject, find) as Place;
  }

  /** The absolute path of something that the line makes or takes away. */
  pathOf(change: Change, start: Start): string | undefined {
    return this.placeOf(change, start, () => {
      const path = absolutePathOf(change, start);
      return path && normalise(path);
    });
  }

  async isOwn(path: string, stats: Stats): Promise<boolean> {
    const folder = posix.dirname(path);
    const maker = makerOf(path, stats, this.circumstances.history);
    if (maker === "unclear") return folder !== path && this.isOwnFolder(folder);
    return maker === "agent" && this.#keepsBirthTimes(folder);
  }

  isOwnFolder(folder: string): Promise<boolean> {
    return this.#once("own", folder, async () => {
      const stats = await this.reader.stat(folder);
      return stats !== undefined && this.isOwn(folder, stats);
    });
  }

  /** The work tree that a folder belongs to. */
  repositoryOf(folder: string): Promise<Repository | undefined> {
    return this.#once("repository", folder, async () => {
      if (await this.reader.stat(join(folder, ".git"))) return new Repository(folder, this.reader.signal);
      const [, parent] = ancestorsOf(folder);
      return parent === undefined ? undefined : this.repositoryOf(parent);
    });
  }

  /** True for a folder at or below the top of a project that the user works in. */
  isInProject(folder: string): Promise<boolean> {
    return this.#once("project", folder, async () => {
      const { projects, home } = this.circumstances.site;
      for (const project of projects.map((path) => this.disk.locate(path).real)) {
        const root = (await this.repositoryOf(project))?.root;
        const top = root === undefined || root === home ? project : root;
        // A home folder is no project, even if it is a repository, unless the user works in it.
        const candidates = ancestorsOf(folder).filter((each) => isWithin(each, top) && (each !== home || each === top));
        for (const each of candidates) if (await this.#isProjectTop(each)) return true;
      }
      return false;
    });
  }

  /** True if a folder is, or lies in, an output folder of the project in which git tracks nothing. */
  isInOutput(folder: string): Promise<boolean> {
    return this.#once("output", folder, async () => {
      const [, parent] = ancestorsOf(folder);
      return parent !== undefined && ((await this.isInOutput(parent)) || this.#isOutput(folder, parent));
    });
  }

  /** Its contents are not looked at. Nobody keeps files there, and its packages hold repositories and keys for tests. */
  isToolsCache(folder: string): Promise<boolean> {
    return this.#once("cache", folder, async () => {
      const home = this.disk.locate(this.circumstances.site.home).real;
      return isInHomeCache(folder, home) && !this.#touchesMoved(folder, overlap);
    });
  }

  /** True if an entry of an output folder is no repository, secret or database, and was not moved there. */
  isMadeByTool(path: string, name: string): boolean {
    const isUsers = mayBeUsersDatabase(path, name) || (mayBeUsersSecret(path, name) && this.isSecret(path));
    return name !== ".git" && !isUsers && !this.#touchesMoved(path, isWithin);
  }

  /** True if a tool can make all of a folder again. Only names are read, since such folders are large. */
  async isRebuildable(top: string): Promise<boolean> {
    if (await this.isToolsCache(top)) return true;
    if (!(await this.isInOutput(top)) || this.#touchesMoved(top, overlap) || /\/\.git(?:\/|$)/.test(top)) return false;
    const folders = [top];
    while (folders.length > 0) {
      const batch = folders.splice(-BATCH);
      const listings = await Promise.all(batch.map((folder) => this.reader.list(folder)));
      for (const [at, entries] of listings.entries()) {
        for (const entry of entries) {
          const path = join(batch[at] as string, entry.name);
          if (entry.isDirectory() && entry.name !== ".git") folders.push(path);
          else if (!this.isMadeByTool(path, entry.name)) return false;
        }
      }
    }
    return true;
  }

  async #isOutput(folder: string, parent: string): Promise<boolean> {
    const kind = outputName(posix.basename(folder));
    if (!kind || !(await this.isInProject(parent))) return false;
    const repository = await this.repositoryOf(folder);
    if (await repository?.tracksAnythingIn(folder)) return false;
    if (kind === "always" || (kind === "usually" && (await this.#isProjectTop(parent)))) return true;
    return (await repository?.ignores(folder)) === true;
  }

  #isProjectTop(folder: string): Promise<boolean> {
    return this.#once("top", folder, async () => (await this.reader.list(folder)).some(({ name }) => isManifest(name)));
  }

  #touchesMoved(path: string, touches: typeof overlap): boolean {
    return this.circumstances.history.movedIn.some((moved) => touches(path, moved));
  }

  /** Where a system keeps no time of birth, Node gives that of the last change, for every entry alike. */
  #keepsBirthTimes(folder: string): Promise<boolean> {
    return this.#once("birth", folder, async () => {
      const stats = await this.reader.stat(folder);
      const [, parent] = ancestorsOf(folder);
      return stats?.birthtimeMs !== stats?.ctimeMs || (parent !== undefined && this.#keepsBirthTimes(parent));
    });
  }

  #once<Answer>(question: string, path: string, find: () => Promise<Answer>): Promise<Answer> {
    return getOrMake(this.#answers, `${question} ${path}`, find) as Promise<Answer>;
  }
}
