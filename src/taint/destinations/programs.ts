import { readGitCommand } from "../../classify/programs/git.js";
import { networkProgram } from "../../classify/programs/network.js";
import { networkOf } from "../../classify/shell/hosts.js";
import { findOption, parseOptions } from "../../classify/shell/options.js";
import { namedFor } from "../../classify/shell/paths.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { setOf } from "../../classify/words.js";
import type { CallContext } from "../call-context.js";
import { distinct, type Outlet } from "./outlet.js";
import { recipientsIn } from "./publishing.js";
import { storesForOthers, storesSecret } from "./stores.js";
import { fileOutletOf } from "./tool-outlets.js";
import { usesOf } from "./uses.js";

/** These pass on what they are given, to their output or into a file. */
export const TEXT_PROGRAMS = setOf(`echo printf cat tac tee sponge dd sed gsed awk gawk jq yq perl envsubst tr cut rev
  head tail sort uniq base64 xxd od gzip write-output set-content add-content out-file`);

/** These put a credential into the environment. */
export const SETS_VARIABLES = setOf("export env set declare typeset local readonly cross-env");

/** These use a credential, and keep it nowhere. */
const LOCAL_PROGRAMS = setOf(`test [ [[ wc grep egrep fgrep rg md5sum sha1sum sha256sum shasum psql pg_dump pg_restore
  pg_isready mysql mariadb mysqldump mysqladmin redis-cli mongosh mongo pytest jest vitest mocha playwright cypress make`);
const LOCAL_SUBCOMMAND =
  /^(?:(?:npm|pnpm|yarn|bun|go|cargo|mvn|gradle|dotnet) (?:test|run|start|dev)|(?:docker|podman) (?:run|exec|compose)|docker-compose .*|git (?:grep|log))$/;

const MAILER = /^(?:mail|mailx|sendmail|mutt|swaks)$/;
const PUBLISHER = /^(?:gh|glab|hub|gist|twine|pastebinit|wgetpaste|ffsend|croc|wormhole)$/;
const NOT_PUBLISHED = /^(?:ssh-key|gpg-key|repo|\S+ (?:download|view|list|diff|checkout))\b/;
/** A message, or a name for a branch or a tag, goes wherever the repository is pushed. */
const GIT_TEXT = /^(?:commit|tag|branch|notes|merge|revert|cherry-pick|commit-tree|update-ref)$/;
const MAKES_BRANCH = /^(?:-[bBcC]|--(?:orphan|create))$/;

/** The commands of a shell call. Those that a git tool stands for, or that an argument merely reads as, are left out. */
export function shellCommandsOf({ call }: CallContext): ShellCommand[] {
  return call.commands.flatMap(({ argument, guessed, script }) => (guessed || argument === "" ? [] : script.commands));
}

export function usesLocally({ program, args }: ShellCommand): boolean {
  return LOCAL_PROGRAMS.has(program) || SETS_VARIABLES.has(program) || LOCAL_SUBCOMMAND.test(`${program} ${args[0]}`);
}

export function isSourcing({ program }: ShellCommand): boolean {
  return program === "source" || program === ".";
}

export function publishesInput(command: ShellCommand): boolean {
  const { program, args } = command;
  return MAILER.test(program) || (PUBLISHER.test(program) && args[0] !== "auth") || storesForOthers(command);
}

/** The same, unless it hands a value to the store that is meant for it, or only downloads. */
export function showsInput(command: ShellCommand): boolean {
  return publishesInput(command) && !NOT_PUBLISHED.test(command.args.slice(0, 2).join(" ")) && !storesSecret(command);
}

export function writesGitMessage({ program, args }: ShellCommand): boolean {
  if (program !== "git") return false;
  const { subcommand, options } = readGitCommand(args);
  if (/^(?:checkout|switch|worktree)$/.test(subcommand)) return options.some(({ name }) => MAKES_BRANCH.test(name));
  return GIT_TEXT.test(subcommand) && !findOption(options, "-d", "-D", "--delete", "--list");
}

/** True for `npm install` or `git push`, which take nothing from a pipe but a password to sign in with. */
export function ignoresInput({ program }: ShellCommand): boolean {
  return program === "git" || networkProgram(program)?.subcommands?.has("install") === true;
}

export function printsWords({ program }: ShellCommand): boolean {
  return program === "echo" || program === "printf";
}

/** The redirection of `{ a; b; } > file` or of a loop stands before the commands that it serves, as `exec > file` does. */
export function redirectsGroup({ program, args }: ShellCommand): boolean {
  return program === "" || (program === "exec" && args.length === 0);
}

/** Where a command sends what it is given, if it names no host for that. */
export function serviceOutletOf(command: ShellCommand): Outlet | undefined {
  const { program, args } = command;
  if (program === "gh" && args[0] === "auth" && args.includes("--with-token") && args.length <= 3) {
    return { kind: "host", host: "github.com", known: true, signsIn: true };
  }
  if (!publishesInput(command) && networkOf(command)?.length !== 0) return undefined;
  const recipients = MAILER.test(program)
    ? args.filter((word) => /^[^\s@]+@\S+$/.test(word)).flatMap(recipientsIn)
    : [];
  const repository = findOption(parseOptions(args, ["-R", "--repo"]).options, "-R", "--repo")?.value;
  const name = repository ?? (/^[a-z\d]+$/.test(args[0] ?? "") ? `${program} ${args[0]}` : program);
  return { kind: "service", destinations: recipients.length > 0 ? distinct(recipients) : [{ kind: "scope", name }] };
}

/** The files that a command's output or edit goes into. */
export function filesWrittenBy(command: ShellCommand, context: CallContext): Outlet[] {
  const redirected = command.redirects.filter(({ writes }) => writes).map(({ path }) => path);
  const named = namedFor(command, "write");
  return fileOutletsFor([...redirected, ...named], command, context);
}

export function fileOutletsFor(names: readonly string[], command: ShellCommand, context: CallContext): Outlet[] {
  const outlets = usesOf(names, command, context).map((use) => fileOutletOf(use, context));
  return command.machine ? outlets.map((outlet) => ({ ...outlet, isLocal: false })) : outlets;
}
