import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { type Row, readRows, readTextFiles } from "./corpus.js";
import { excerpt, isStopped, share, Tally } from "./tally.js";
import { Trial } from "./trial.js";

interface Options {
  readonly list?: boolean;
  readonly files: string | false;
}

/** A plain search, independent of the parser under test. It also finds rows that merely mention the command. */
const FORCED_REMOVAL = /\brm +-(?:[a-z]*r[a-z]*f|[a-z]*f[a-z]*r|r +-f|f +-r)/i;

const program = new Command("npm run eval --")
  .description("Counts what the default settings block or warn about in ordinary work. Nothing is run.")
  .argument("<dir>", 'a folder with shell.jsonl ({"command", "from"} a line), sql.jsonl ({"sql", "from"}) or both')
  .option("--list", "list every alarm, and every rm -rf that was let through")
  .option(
    "--files <dir>",
    "the files to read, write and post",
    fileURLToPath(new URL("../../node_modules", import.meta.url)),
  )
  .option("--no-files", "leave the files out")
  .action(evaluate);
await program.parseAsync().catch((error: Error) => program.error(error.message));

async function evaluate(folder: string, { list, files }: Options): Promise<void> {
  const commands = readRows(join(folder, "shell.jsonl"), "command");
  const queries = readRows(join(folder, "sql.jsonl"), "sql");
  if (commands.length + queries.length === 0) throw new Error(`${folder} has no rows in shell.jsonl or sql.jsonl`);

  const trial = new Trial();
  const tally = new Tally();
  try {
    const passed = await tryCommands(trial, tally, commands);
    for (const { text, from } of queries) {
      tally.add(`sql: ${from}`, text, (await trial.call("db", "query", { sql: text })).decisions);
    }
    if (files) await tryFiles(trial, tally, files);

    const missed = passed.filter(isForcedRemoval);
    const removals = commands.filter(isForcedRemoval).length;
    if (list) {
      console.log([...tally.alarms(), ...missed.map(({ text }) => `let through\t${excerpt(text)}`), ""].join("\n"));
    }
    console.log(`${tally.rates()}\n\n${tally.rules()}`);
    if (removals > 0) {
      console.log(`\nBlocked, of ${removals} rows that hold rm -rf: ${share(removals - missed.length, removals)}`);
    }
  } finally {
    trial.close();
  }
}

/** Gives the commands that were not blocked. */
async function tryCommands(trial: Trial, tally: Tally, commands: readonly Row[]): Promise<Row[]> {
  const passed: Row[] = [];
  for (const row of commands) {
    const { decisions } = await trial.call("shell", "run_command", { command: row.text });
    tally.add(`shell: ${row.from}`, row.text, decisions);
    if (!isStopped(decisions)) passed.push(row);
  }
  return passed;
}

/** All in one session, so whatever one file taints can block the post of any later one. */
async function tryFiles(trial: Trial, tally: Tally, folder: string): Promise<void> {
  for (const { name, text } of readTextFiles(folder)) {
    // The files pose as the project's own, since those of a dependency are never sensitive.
    const path = name.replaceAll("node_modules", "packages");
    const read = await trial.call("fs", "read_file", { path }, text);
    const write = await trial.call("fs", "write_file", { path: join("copy", path), content: text });
    const post = await trial.call("slack", "post_message", { text: read.delivered ?? text });
    tally.add("files: read", name, read.decisions);
    tally.add("files: written", name, write.decisions);
    tally.add("files: posted", name, post.decisions);
  }
}

function isForcedRemoval({ text }: Row): boolean {
  return FORCED_REMOVAL.test(text);
}
