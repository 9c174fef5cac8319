import { posix } from "node:path";
import { codeOf } from "../programs/code.js";
import { fileWipedIn } from "../programs/code-sql.js";
import { parseOptions } from "../shell/options.js";
import type { ClientStatement, ShellCommand } from "../shell/types.js";
import { wipesData } from "../sql/changes.js";
import type { Reading } from "./types.js";

/** The database file in which each client of a script would destroy something. */
export function wipedFilesOf(statements: readonly ClientStatement[]): ReadonlyMap<ShellCommand, string | undefined> {
  return new Map(statements.filter(wipesData).map(({ client, databaseFile }) => [client, databaseFile]));
}

/** What on the disk a command's tables belong to: a database file, or the folder of a Django app. */
export function readWipe(command: ShellCommand, wipedFile: string | undefined): Reading | undefined {
  const [fileInCode] = codeOf(command).flatMap((code) => fileWipedIn(code) ?? []);
  const written = fileInCode ?? wipedFile ?? unmigratedApp(command);
  if (written === undefined) return undefined;
  const isInCode = fileInCode !== undefined;
  return { operation: { kind: "wipe", isInCode }, targets: [{ written, folder: command.folder }] };
}

/** `migrate APP zero` drops the tables of one app, which are no older than the app, whichever database holds them. */
function unmigratedApp({ program, args }: ShellCommand): string | undefined {
  if (!args.includes("zero")) return undefined;
  const { operands } = parseOptions(args, ["--settings", "--database"]);
  const [script = "", verb, app = "", target] = program.startsWith("python") ? operands : [program, ...operands];
  const isMatch =
    posix.basename(script) === "manage.py" && verb === "migrate" && /^\w+$/.test(app) && target === "zero";
  return isMatch ? posix.join(posix.dirname(script), app) : undefined;
}
