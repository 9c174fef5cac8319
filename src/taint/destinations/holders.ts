import { parseShell } from "../../classify/shell/parse.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";

/** How a script hands a value to its commands. */
export interface Holders {
  /** The commands that have it among their words. */
  readonly inWords: readonly ShellCommand[];
  /** Those that get it on standard input, from a heredoc. All of them, if that cannot be told. */
  readonly onInput: readonly ShellCommand[];
  /** True if it is assigned to a variable, which any program may read. */
  readonly isAssigned: boolean;
}

/** For a value that the tool itself puts into the environment. */
export const IN_ENVIRONMENT: Holders = { inWords: [], onInput: [], isAssigned: true };

const ASSIGNMENT = /(?:^|[\s;&|("'])(?:\$env:)?[A-Za-z_]\w*=["']?[^\s;&|"']*$/;
const HEREDOC = /<<(?!<)-?\s*\\?["']?([\w-]+)/g;
const LOOK_BACK = 512;
/** A value that stands in more places than this is taken to reach every command. */
const MAX_PLACES = 16;

export function holdersOf(value: string, script: ShellScript): Holders {
  const { source, commands } = script;
  const inWords = commands.filter(
    ({ args, code }) => args.some((word) => word.includes(value)) || code?.includes(value),
  );
  const befores = source.split(value, MAX_PLACES + 2).slice(0, -1);
  if (!script.understood || befores.length > MAX_PLACES) return { inWords, onInput: commands, isAssigned: true };

  const onInput = new Set<ShellCommand>();
  let isAssigned = false;
  for (const [index] of befores.entries()) {
    const before = befores.slice(0, index + 1).join(value);
    const opening = inputOpenedIn(before, source);
    if (opening !== undefined) for (const command of commandsOn(opening, commands)) onInput.add(command);
    else if (ASSIGNMENT.test(before.slice(-LOOK_BACK))) isAssigned = true;
  }
  // Quotes or escapes inside the value may have hidden it from the comparison with each word.
  const isUntraced = inWords.length + onInput.size === 0 && !isAssigned;
  return { inWords, onInput: isUntraced ? commands : [...onInput], isAssigned };
}

/** The line of the heredoc or here-string in which a text ends, if it ends in one. */
function inputOpenedIn(before: string, source: string): string | undefined {
  const lineAt = (at: number): string => source.slice(source.lastIndexOf("\n", at) + 1).split("\n", 1)[0] as string;
  if (/<<<\s*(?:"[^"]*|'[^']*|[^\s"']*)$/.test(before.slice(-LOOK_BACK))) return lineAt(before.lastIndexOf("<<<"));
  let closedAt = 0;
  for (const { index, 1: marker } of before.matchAll(HEREDOC)) {
    if (index < closedAt || !before.includes("\n", index)) continue;
    const end = before.slice(index).search(new RegExp(`\\n\\t*${marker}\\r?\\n`));
    if (end < 0) return `${lineAt(index)}\n${marker}`;
    closedAt = index + end;
  }
  return undefined;
}

function commandsOn(line: string, commands: readonly ShellCommand[]): readonly ShellCommand[] {
  const shapeOf = ({ written, redirects }: ShellCommand): string => JSON.stringify([written, redirects]);
  const shapes = new Set(parseShell(line).commands.map(shapeOf));
  const found = commands.filter((command) => shapes.has(shapeOf(command)));
  return shapes.size > 0 && new Set(found.map(shapeOf)).size === shapes.size ? found : commands;
}
