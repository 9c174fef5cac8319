import { type GitRun, listFromGit } from "./git.js";

interface Ref {
  readonly tip: string;
  /** Set for a local branch that was never pushed, is not checked out, and that the reflog would not keep. */
  readonly branchAtRisk: string | undefined;
}

/** The branches of one repository, and what would keep their commits. */
export class Branches {
  readonly #run: GitRun;
  /** By the earlier removals of the call. */
  readonly #gone = new Set<Ref>();
  #refs: Promise<readonly Ref[]> | undefined;

  constructor(run: GitRun) {
    this.#run = run;
  }

  /** Those of the deleted branches whose last commit nothing else would keep. */
  async onlyCopiesAmong(isDeleted: (branch: string) => boolean): Promise<string[]> {
    this.#refs ??= this.#listRefs();
    const refs = await this.#refs;
    const deleted = new Set(refs.filter(({ branchAtRisk }) => branchAtRisk !== undefined && isDeleted(branchAtRisk)));
    if (deleted.size === 0) return [];
    for (const ref of deleted) this.#gone.add(ref);
    const input = refs.map((ref) => `${this.#gone.has(ref) ? "" : "^"}${ref.tip}\n`).join("");
    const unreachable = new Set(await this.#lines("rev-list", ["--stdin"], input));
    return [...deleted].flatMap(({ tip, branchAtRisk = "" }) => (unreachable.has(tip) ? branchAtRisk : []));
  }

  async #listRefs(): Promise<Ref[]> {
    const lines = await this.#lines("for-each-ref", ["--format=%(objectname) %(refname) %(upstream) %(HEAD)"]);
    // `git gc` drops older entries that nothing else reaches. A branch with no commit yet has no reflog to walk.
    const recent = new Set(
      await this.#lines("rev-list", ["--walk-reflogs", "--since=30.days", "HEAD", "--"]).catch(() => []),
    );
    return lines.map((line) => {
      const [tip = "", name = "", upstream = "", star] = line.split(" ");
      const [, branch] = /^refs\/heads\/(.+)/.exec(name) ?? [];
      // Once its pull request has been squashed, a branch's upstream may be gone.
      const isKept = star === "*" || upstream.endsWith(`/${branch}`) || recent.has(tip);
      return { tip, branchAtRisk: isKept ? undefined : branch };
    });
  }

  async #lines(command: "for-each-ref" | "rev-list", args: readonly string[], input = ""): Promise<string[]> {
    return (await listFromGit(command, args, { ...this.#run, input })).join().match(/.+/g) ?? [];
  }
}
