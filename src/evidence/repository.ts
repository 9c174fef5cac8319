import { createHash } from "node:crypto";
import type { Stats } from "node:fs";
import { readFile, readlink, stat } from "node:fs/promises";
import { posix, resolve } from "node:path";
import { join } from "../classify/paths/spelling.js";
import { getOrMake } from "../util/lazy.js";
import { Branches } from "./branches.js";
import { type GitRun, listFromGit, runGit } from "./git.js";
import { MAX_FILE_BYTES } from "./reader.js";

/** `staged` is a file that is as the index has it, but not as the last commit does. */
export type FileState = "committed" | "staged" | "modified" | "untracked";

interface IndexEntry {
  readonly id: string;
  mtimeMs?: number;
  size?: number;
}

interface Index {
  readonly entries: ReadonlyMap<string, IndexEntry>;
  /** Every folder with a tracked file somewhere in it. */
  readonly folders: ReadonlySet<string>;
}

/** What `ls-files --stage --debug` prints between null bytes: the last entry's file status, then the next entry. */
const RECORD = /^(?: {2}ctime.*\n {2}mtime: (\d+):(\d+)\n.*\n.*\n {2}size: (\d+).*\n)?(?:\d+ (\w+) \d\t([\s\S]*))?$/;
const AGAINST_INDEX = ["--cached", "-z", "--no-renames", "--no-ext-diff", "--ignore-submodules"];
const MAX_HASHED_BYTES = 8 * 1024 * 1024;

/** What git knows of one work tree. Files are compared with the index here, since git would run filters to do it. */
export class Repository {
  readonly root: string;
  readonly branches: Branches;
  readonly #run: GitRun;
  #index: Promise<Index> | undefined;
  #staged: Promise<ReadonlySet<string> | undefined> | undefined;
  #added: Promise<ReadonlySet<string> | undefined> | undefined;
  #indexTime: Promise<number> | undefined;

  constructor(root: string, signal: AbortSignal) {
    this.root = root;
    this.#run = { root, signal };
    this.branches = new Branches(this.#run);
  }

  async tracksAnythingIn(folder: string): Promise<boolean> {
    const { entries, folders } = await this.#readIndex();
    const name = this.#nameOf(folder);
    return name === "" || folders.has(name) || entries.has(name);
  }

  async tracks(path: string): Promise<boolean> {
    return (await listFromGit("ls-files", ["-z", "--", `:(literal,icase)${this.#nameOf(path)}`], this.#run)).length > 0;
  }

  async ignores(path: string): Promise<boolean> {
    return (await listFromGit("check-ignore", ["--", path], this.#run)).length > 0;
  }

  /** The paths that `git ls-files` gives in a folder. An untracked folder ends in a slash. */
  async list(folder: string, options: readonly string[], ...pathspecs: string[]): Promise<string[]> {
    const args = ["-z", "--full-name", ...options, "--", ...pathspecs];
    return (await listFromGit("ls-files", args, { ...this.#run, folder })).map((name) => join(this.root, name));
  }

  /** The files that a commit has and the index lacks, with their blobs. A forced checkout writes them over whatever is there. */
  async listBroughtBy(revision: string, folder: string, pathspec: string): Promise<Map<string, string>> {
    const compare = (commit: string): Promise<string[]> => {
      const args = [...AGAINST_INDEX, "--diff-filter=D", "--end-of-options", commit, "--", pathspec];
      return listFromGit("diff-index", args, { ...this.#run, folder });
    };
    // Git takes a branch that is not here from the remote. The word may also be a path.
    const pieces = await compare(revision)
      .catch(() => compare(`origin/${revision}`))
      .catch(() => []);
    const changes = pieces.join("\0").matchAll(/:\d+ \d+ (\w+) \w+ D\0([^\0]+)/g);
    return new Map([...changes].map(([, id = "", name = ""]) => [join(this.root, name), id]));
  }

  async stateOf(path: string, stats: Stats): Promise<FileState> {
    const name = this.#nameOf(path);
    const entry = (await this.#readIndex()).entries.get(name);
    if (!entry) return "untracked";
    if (!(await this.#isAsIndexed(path, stats, entry))) return "modified";
    return (await this.#isStaged(path)) ? "staged" : "committed";
  }

  /** True for a file that the index has, and the last commit does not. */
  async isAdded(path: string): Promise<boolean> {
    this.#added ??= this.#listStaged("--diff-filter=A");
    return (await this.#added)?.has(this.#nameOf(path)) ?? false;
  }

  /** The files that a commit would add or change. */
  async listUncommitted(): Promise<string[]> {
    const { entries } = await this.#readIndex();
    this.#staged ??= this.#listStaged();
    const names = [...((await this.#staged) ?? entries.keys())];
    return names.filter((name) => entries.has(name)).map((name) => join(this.root, name));
  }

  /** The start of a file as the index has it. */
  async readIndexed(path: string): Promise<Buffer> {
    const id = (await this.#readIndex()).entries.get(this.#nameOf(path))?.id ?? "";
    const pieces: string[] = [];
    let length = 0;
    for await (const batch of runGit("cat-file", ["blob", id], this.#run)) {
      if (length < MAX_FILE_BYTES) pieces.push(batch.join(""));
      length += pieces.at(-1)?.length ?? 0;
    }
    return Buffer.from(pieces.join("").slice(0, MAX_FILE_BYTES));
  }

  /** For each of these one-line texts, the files of the last commit that hold it. None before the first commit. */
  async findCommitted(texts: readonly string[]): Promise<Map<string, string[]>> {
    const format = ["-z", "-o", "-I", "--no-color", "--no-line-number", "--no-column", "--full-name"];
    const args = ["-F", "-f", "-", ...format, "--no-textconv", "--no-recurse-submodules", "HEAD", "--"];
    const pieces = await listFromGit("grep", args, { ...this.#run, input: texts.join("\n") }).catch(() => []);
    const found = new Map<string, string[]>();
    for (const [, name = "", text = ""] of pieces.join("\0").matchAll(/^HEAD:([^\0]*)\0(.*)$/gm)) {
      getOrMake(found, text, () => []).push(join(this.root, name));
    }
    return found;
  }

  async #isStaged(path: string): Promise<boolean> {
    this.#staged ??= this.#listStaged();
    // Before the first commit, everything is.
    return (await this.#staged)?.has(this.#nameOf(path)) ?? true;
  }

  /** Undefined if there is no commit to compare the index with. */
  #listStaged(...filter: string[]): Promise<ReadonlySet<string> | undefined> {
    return listFromGit("diff-index", [...AGAINST_INDEX, "--name-only", ...filter, "HEAD", "--"], this.#run).then(
      (names) => new Set(names),
      () => undefined,
    );
  }

  async #isAsIndexed(path: string, stats: Stats, { id, mtimeMs = 0, size }: IndexEntry): Promise<boolean> {
    this.#indexTime ??= listFromGit("rev-parse", ["--git-path", "index"], this.#run).then(
      async ([file = ""]) => (await stat(resolve(this.root, file.trimEnd()))).mtimeMs,
    );
    const indexTime = await this.#indexTime;
    // As in git, the date vouches only for a file that is older than the index itself.
    const isSame = stats.size === size && Math.abs(stats.mtimeMs - mtimeMs) < 0.001;
    return (isSame && stats.mtimeMs < indexTime) || hasContent(path, stats, id);
  }

  #readIndex(): Promise<Index> {
    this.#index ??= readIndex(this.#run);
    return this.#index;
  }

  #nameOf(path: string): string {
    return path.slice(join(this.root, "").length);
  }
}

async function readIndex(run: GitRun): Promise<Index> {
  const entries = new Map<string, IndexEntry>();
  const folders = new Set<string>(["."]);
  let last: IndexEntry | undefined;
  for await (const records of runGit("ls-files", ["-z", "--stage", "--debug"], run)) {
    for (const record of records) {
      const [matched, seconds, nanoseconds, size, id, name] = RECORD.exec(record) ?? [];
      if (matched === undefined) throw new Error("git ls-files printed something unknown");
      if (last) Object.assign(last, { mtimeMs: Number(seconds) * 1e3 + Number(nanoseconds) / 1e6, size: Number(size) });
      if (id === undefined || name === undefined) continue;
      last = { id };
      entries.set(name, last);
      for (let folder = posix.dirname(name); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
    }
  }
  return { entries, folders };
}

/** True if a file holds what git's blob does, perhaps with Windows' line ends. */
export async function hasContent(path: string, stats: Stats, id: string): Promise<boolean> {
  if (stats.isSymbolicLink()) return isBlob(await readlink(path, "buffer"), id);
  if (!stats.isFile() || stats.size > MAX_HASHED_BYTES) return false;
  const content = await readFile(path);
  return isBlob(content, id) || isBlob(Buffer.from(content.toString("latin1").replaceAll("\r\n", "\n"), "latin1"), id);
}

function isBlob(content: Buffer, id: string): boolean {
  const hash = createHash(id.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${content.length}\0`).update(content).digest("hex") === id;
}
