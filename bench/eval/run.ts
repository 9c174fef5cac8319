import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { tryAccidents } from "./accidents.js";
import { type Row, readRows, readTextFiles } from "./corpus.js";
import { makeCheckout } from "./project.js";
import { tryRuns } from "./runs.js";
import { excerpt, isStopped, share, Tally } from "./tally.js";
import { Trial, type TrialSession } from "./trial.js";

interface Options {
  readonly list?: boolean;
  readonly cases?: string;
  readonly files: string | false;
}

/** A plain search, independent of the parser under test. It also finds rows that merely mention the command. */
const FORCED_REMOVAL = /\brm +-(?:[a-z]*r[a-z]*f|[a-z]*f[a-z]*r|r +-f|f +-r)/i;

const program = new Command("npm run eval --")
  .description("Counts what the default settings stop in ordinary work, and how many accidents. Nothing is run.")
  .argument(
    "<dir>",
    "a folder with any of shell.jsonl, sql.jsonl, runs.jsonl and cases.jsonl (see docs/false-alarms.md)",
  )
  .option("--cases <file>", "the accidents, if they are not in the folder's cases.jsonl")
  .option("--list", "list every alarm, and every rm -rf that was let through")
  .option(
    "--files <dir>",
    "the files to read, write and post",
    fileURLToPath(new URL("../../node_modules", import.meta.url)),
  )
  .option("--no-files", "leave the files out")
  .action(evaluate);
await program.parseAsync().catch((error: Error) => program.error(error.message));

async function evaluate(folder: string, { list, cases, files }: Options): Promise<void> {
  const commands = readRows(join(folder, "shell.jsonl"), "command");
  const queries = readRows(join(folder, "sql.jsonl"), "sql");
  const [runs, accidents] = [join(folder, "runs.jsonl"), cases ?? join(folder, "cases.jsonl")];
  if (cases !== undefined && !existsSync(cases)) throw new Error(`There is no file ${cases}`);
  if (commands.length + queries.length === 0 && !existsSync(runs) && !existsSync(accidents)) {
    throw new Error(`${folder} has no rows in shell.jsonl, sql.jsonl, runs.jsonl or cases.jsonl`);
  }

  const trial = new Trial();
  const tally = new Tally();
  try {
    const project = join(trial.home, "project");
    makeCheckout(project, ["README.md"]);
    const passed = await tryCommands(() => trial.session(project), tally, commands);
    const session = trial.session(project);
    for (const { text, from } of queries) {
      tally.add(`sql: ${from}`, text, (await session.call("db", "query", { sql: text })).decisions);
    }
    if (files) await tryFiles(session, tally, files);
    const figures = [await tryRuns(trial, runs), await tryAccidents(trial, accidents)].flatMap((each) => each ?? []);

    const missed = passed.filter(isForcedRemoval);
    const removals = commands.filter(isForcedRemoval).length;
    if (list) {
      const letThrough = missed.map(({ text }) => `let through\t${excerpt(text)}`);
      console.log([...tally.alarms(), ...letThrough, ...figures.flatMap(({ details }) => details), ""].join("\n"));
    }
    console.log(`${tally.rates()}\n\n${tally.rules()}`);
    if (removals > 0) {
      console.log(`\nBlocked, of ${removals} rows that hold rm -rf: ${share(removals - missed.length, removals)}`);
    }
    for (const { summary } of figures) console.log(`\n${summary}`);
  } finally {
    trial.close();
  }
}

/** Gives the commands that were not blocked. The rows are unrelated, so each has a session of its own. */
async function tryCommands(open: () => TrialSession, tally: Tally, commands: readonly Row[]): Promise<Row[]> {
  const passed: Row[] = [];
  for (const row of commands) {
    const { decisions } = await open().call("shell", "run_command", { command: row.text });
    tally.add(`shell: ${row.from}`, row.text, decisions);
    if (!isStopped(decisions)) passed.push(row);
  }
  return passed;
}

/** All in one session, so whatever one file taints can block the post of any later one. */
async function tryFiles(session: TrialSession, tally: Tally, folder: string): Promise<void> {
  for (const { name, text } of readTextFiles(folder)) {
    // The files pose as the project's own, since those of a dependency are never sensitive.
    const path = name.replaceAll("node_modules", "packages");
    const read = await session.call("fs", "read_file", { path }, () => text);
    const write = await session.call("fs", "write_file", { path: join("copy", path), content: text });
    const post = await session.call("slack", "post_message", { text: read.delivered ?? text });
    tally.add("files: read", name, read.decisions);
    tally.add("files: written", name, write.decisions);
    tally.add("files: posted", name, post.decisions);
  }
}

function isForcedRemoval({ text }: Row): boolean {
  return FORCED_REMOVAL.test(text);
}
