import { quoteForShell } from "../util/quote.js";
import { failureOf, type HookClient, type HookReply, type Launch } from "./client.js";

type Refuse = (text: string) => HookReply;

/** What a hook says when the guard cannot be started. */
export function brokenInstallText({ name }: HookClient): string {
  return (
    "Blocked by Agent Guard: it could not start, so nothing can be checked. Tell the user: install it again and run " +
    `agent-guard init, or remove the agent-guard hooks from the settings of ${name}.`
  );
}

/** The hook's command for the shell that clients use on that platform. */
export function commandLine(
  client: HookClient,
  launch: Launch,
  ifBroken: Refuse = (text) => failureOf(client, text),
): string {
  return launch.platform === "win32" ? powerShellLine(client, launch, ifBroken) : posixLine(client, launch, ifBroken);
}

/**
 * Most clients run a call whose hook has crashed, so the line itself refuses if Node or the guard is gone.
 * It clears NODE_OPTIONS, which Gemini CLI would take from the project's `.env`.
 */
function posixLine(client: HookClient, launch: Launch, ifBroken: Refuse): string {
  const { json, stderr, status = 0 } = ifBroken(brokenInstallText(client));
  const refuse = [json && `echo ${quotePosix(JSON.stringify(json))}`, stderr && `echo ${quotePosix(stderr)} >&2`];
  const run = `[ -f ${quotePosix(launch.script)} ] && NODE_OPTIONS= ${wordsOf(client, launch).map(quotePosix).join(" ")}`;
  return `${run} || { [ $? = 2 ] && exit 2; ${refuse.filter(Boolean).join("; ")}; exit ${status}; }`;
}

function powerShellLine(client: HookClient, launch: Launch, ifBroken: Refuse): string {
  const { json, stderr, status = 0 } = ifBroken(brokenInstallText(client));
  const refuse = [
    json && `[Console]::Out.WriteLine(${quotePowerShell(JSON.stringify(json))})`,
    stderr && `[Console]::Error.WriteLine(${quotePowerShell(stderr)})`,
  ];
  return [
    "$env:NODE_OPTIONS = ''",
    // A program that is not found sets no status.
    "$global:LASTEXITCODE = 1",
    `try { & ${wordsOf(client, launch).map(quotePowerShell).join(" ")} } catch {}`,
    "if ($LASTEXITCODE -in 0, 2) { exit $LASTEXITCODE }",
    ...refuse.filter(Boolean),
    `exit ${status}`,
  ].join("; ");
}

export function quotePosix(word: string): string {
  return quoteForShell(word, /^[\w/.-]+$/);
}

/** PowerShell takes curly quotes for straight ones. */
function quotePowerShell(word: string): string {
  return /^[a-z][a-z-]*$/.test(word) ? word : `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`;
}

function wordsOf({ id }: HookClient, { node, script, config }: Launch): string[] {
  return [node, script, "hook", id, ...(config === undefined ? [] : ["--config", config])];
}
