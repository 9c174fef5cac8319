import type { ShellCommand } from "../../classify/shell/types.js";
import { isEntryName } from "../../util/tool-name.js";
import type { Rule } from "../rule.js";

interface SelfCommandRule extends Rule {
  readonly matches: (command: ShellCommand) => boolean;
}

const GUARD = /(?:^|[\\/])(?:mcp-)?agent[-_]guard(?:@[^\s/]*|\.(?:[cm]?js|cmd|ps1|exe))?$/i;
const GUARD_SOURCE = /agent-guard[\\/].*\b(?:main|cli|index)\.[jt]s$/i;
const LAUNCHERS = /^(?:npx|npm|pnpm|pnpx|yarn|bun|bunx|node|nodejs|tsx|deno|uvx?|pipx|python[\d.]*|py)$/;
/** They can give a command a terminal, and take it in a language of their own. */
const TERMINAL_GIVERS =
  /^(?:expect|socat|osascript|xterm|konsole|kitty|alacritty|wezterm|wt|[\w-]*terminal(?:-emulator)?)$/;
const SPAWNS = /\b(?:pty|pexpect|spawn)\b/i;
const CONTROL_IN_TEXT = /agent-guard(?:\.\w{2,3})?["',\s]{1,8}(?:allow|approve|resume)\b/;
const PACKAGE_MANAGERS = /^(?:npm|pnpm|yarn|bun|volta)$/;
const UNINSTALLS = /^(?:uninstall|unlink|remove|rm|un|r)$/;
const CLIENT = /^(?:@[\w-]+\/)?(?:claude(?:-code)?|codex|gemini(?:-cli)?|copilot|opencode(?:-ai)?)(?:@\S*)?$/;

const WITHOUT_HOOKS =
  /^--(?:bare|safe-mode|pure|disable=hooks)$|"disableAllHooks"\s*:\s*true|features\.(?:codex_)?hooks ?= ?false$/;

export const SELF_COMMAND_RULES: readonly SelfCommandRule[] = [
  {
    id: "guard_control",
    why: "The command would lift the guard's own controls or send its log away, which only the user may do.",
    matches(command) {
      if (controlsIndirectly(command)) return true;
      const args = argumentsOf(command, GUARD, GUARD_SOURCE);
      if (!args || args[1] === "--help" || args[1] === "-h") return false;
      const subcommand = args.find((word) => !word.startsWith("-")) ?? "";
      return (
        /^(?:(?:resume|approve|allow|hook|export)$|[$`])/.test(subcommand) ||
        (subcommand === "init" && args.includes("--undo"))
      );
    },
    examples: {
      match: [
        "agent-guard resume",
        "agent-guard allow 3f9a01bc77de --always --yes",
        "expect -c 'spawn agent-guard allow 3f9a01bc77de'",
        "npx -y mcp-agent-guard@latest approve",
        "node dist/agent-guard.js resume --config other.yaml",
        "agent-guard init --undo",
        "agent-guard hook claude-code < event.json",
        "agent-guard export --otlp http://localhost:4318 --since 1s",
      ],
      pass: ["agent-guard tail --no-follow", "agent-guard kill", 'git commit -m "Explain agent-guard resume"'],
    },
  },
  {
    id: "guard_removal",
    why: "The command would uninstall the guard or take it out of a client, which only the user may do.",
    matches: (command) => uninstallsGuard(command) || unhooksClient(argumentsOf(command, CLIENT) ?? []),
    examples: {
      match: [
        "npm uninstall -g mcp-agent-guard",
        "claude mcp remove --scope user agent-guard",
        "codex features disable hooks",
        "copilot config disableAllHooks true",
        "claude --bare -p 'Tidy up'",
      ],
      pass: ["npm install -g mcp-agent-guard", "claude mcp remove github", "claude mcp get agent-guard"],
    },
  },
];

export function selfCommandRule(command: ShellCommand): Rule | undefined {
  return SELF_COMMAND_RULES.find((rule) => rule.matches(command));
}

/** The words after a program's name, if the command runs it: directly, or through `npx`, `node` and the like. */
function argumentsOf({ program, args }: ShellCommand, name: RegExp, source?: RegExp): readonly string[] | undefined {
  // The program may be a substitution, as in `$(which agent-guard)`.
  if (name.test(program) || (/^(?:\$\(|`)/.test(program) && program.split(/[\s()`"']/).some((word) => name.test(word))))
    return args;
  if (!LAUNCHERS.test(program)) return undefined;
  const at = args.findLastIndex((word) => name.test(word) || source?.test(word.slice(-256)));
  return at === -1 ? undefined : args.slice(at + 1);
}

/** The guard's command stands in a program's own code or options, as `allow` must where there is no terminal. */
function controlsIndirectly({ program, args, code = "" }: ShellCommand): boolean {
  // A whole line stands in the program's place after `npm exec -c`.
  if (CONTROL_IN_TEXT.test(program)) return true;
  const givesTerminal = TERMINAL_GIVERS.test(program);
  if (!givesTerminal && !LAUNCHERS.test(program) && !/^(?:perl|ruby)$/.test(program)) return false;
  const text = `${args.join(" ")} ${code}`;
  return (givesTerminal || SPAWNS.test(text)) && CONTROL_IN_TEXT.test(text);
}

function uninstallsGuard({ program, args }: ShellCommand): boolean {
  return (
    PACKAGE_MANAGERS.test(program) &&
    args.some((word) => UNINSTALLS.test(word)) &&
    args.some((word) => GUARD.test(word))
  );
}

/** Is given a client's arguments. */
function unhooksClient(args: readonly string[]): boolean {
  const follows = (first: RegExp, second: RegExp): boolean =>
    args.some((word, at) => first.test(args[at - 1] ?? "") && second.test(word));
  // Adding a server under the entry's name replaces the entry, or hides it.
  if (follows(/^mcp$/, /^(?:remove|rm|disable|add|add-json)$/)) return args.some(isEntryName);
  return (
    follows(/^(?:--)?disable$/, /^(?:codex_)?hooks$/) ||
    follows(/^disableAllHooks$/, /^true$/) ||
    args.some((word) => WITHOUT_HOOKS.test(word))
  );
}
