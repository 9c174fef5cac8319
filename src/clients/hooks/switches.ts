import { isObject } from "../../util/json-value.js";
import { isEntryName } from "../../util/tool-name.js";
import { type KeyPath, matchPaths, valueAt } from "../client.js";
import { guardArguments } from "../guard-entry.js";

/** A setting that keeps a client from running the guard's hooks, or the entry that answers them. */
export interface Switch {
  /** A `*` stands for any key. */
  keys: readonly KeyPath[];
  isOff: (value: unknown, path: KeyPath) => boolean;
}

const isTrue = (value: unknown): boolean => value === true;
const isFalse = (value: unknown): boolean => value === false;
const namesGuard = (value: unknown): boolean => /agent-guard|"guard-\d+"/.test(JSON.stringify(value));
const isImpostor = (entry: unknown, path: KeyPath): boolean => isEntryName(path.at(-1)) && !guardArguments(entry);

export const CLAUDE_CODE_SWITCHES: readonly Switch[] = [
  { keys: [["disableAllHooks"], ["allowManagedHooksOnly"]], isOff: isTrue },
  {
    keys: ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"].map((name) => ["env", name]),
    isOff: (value) => /^(?:1|true|yes|on)$/i.test(String(value)),
  },
  {
    keys: [
      ["deniedMcpServers"],
      ["disabledMcpjsonServers"],
      ["projects", "*", "disabledMcpServers"],
      ["projects", "*", "disabledMcpjsonServers"],
    ],
    isOff: namesGuard,
  },
  // A project's server hides the user's of the same name.
  {
    keys: [
      ["mcpServers", "*"],
      ["projects", "*", "mcpServers", "*"],
    ],
    isOff: isImpostor,
  },
];

export const CODEX_SWITCHES: readonly Switch[] = [
  {
    keys: ["hooks", "codex_hooks"].flatMap((name) => [
      ["features", name],
      ["profiles", "*", "features", name],
    ]),
    isOff: isFalse,
  },
  { keys: [["allow_managed_hooks_only"]], isOff: isTrue },
  { keys: [["mcp_servers", "*", "enabled"]], isOff: (value, [, name]) => value === false && isEntryName(name) },
  {
    keys: [["mcp_servers", "*"]],
    isOff: (entry, path) =>
      isObject(entry) && ["command", "args", "url"].some((key) => key in entry) && isImpostor(entry, path),
  },
];

export const GEMINI_SWITCHES: readonly Switch[] = [
  {
    keys: [
      ["hooksConfig", "enabled"],
      ["tools", "enableHooks"],
    ],
    isOff: isFalse,
  },
  { keys: [["hooksConfig", "disabled"]], isOff: namesGuard },
];

export const COPILOT_SWITCHES: readonly Switch[] = [{ keys: [["disableAllHooks"]], isOff: isTrue }];

export const VSCODE_SWITCHES: readonly Switch[] = [
  { keys: [["chat.useHooks"], ["chat.hookFilesLocations", "~/.copilot/hooks"]], isOff: isFalse },
];

const SWITCH_NAMES =
  /disableAllHooks|managed_?hooks_?only|CLAUDE_CODE_S(?:IMPLE|AFE_MODE)|hooksConfig|hookFilesLocations/i;
const SWITCH_VALUES = /hooks\W{1,4}false|["'.]agent-guard\\?["'\]]/i;

/** For a file whose next content cannot be worked out: whether text on its way there may hold a switch. */
export function mentionsSwitch(text: string): boolean {
  return SWITCH_NAMES.test(text) || SWITCH_VALUES.test(text);
}

/** The names of the settings in `root` that are switched off. */
export function switchesOff(root: unknown, switches: readonly Switch[]): string[] {
  return switches.flatMap(({ keys, isOff }) =>
    keys
      .flatMap((pattern) => matchPaths(root, pattern))
      .filter((path) => isOff(valueAt(root, path), path))
      .map((path) => path.join(".")),
  );
}
