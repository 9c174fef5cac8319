export interface Option {
  /** With its dashes. A cluster such as `-rf` gives one option for each letter. */
  readonly name: string;
  readonly value?: string;
}

export interface ParsedOptions {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
}

/** The options that take a value, as a list or a test. */
export type Valued = readonly string[] | ((name: string) => boolean);

/** Reads arguments as GNU programs do: options may follow operands, until `--`. */
export function parseOptions(args: readonly string[], valued: Valued = []): ParsedOptions {
  const options: Option[] = [];
  const operands: string[] = [];
  for (let index = 0; index < args.length; ) {
    const arg = args[index] ?? "";
    if (arg === "--") return { options, operands: operands.concat(args.slice(index + 1)) };
    if (isOption(arg)) index = readOption(args, index, valued, options);
    else operands.push(args[index++] ?? "");
  }
  return { options, operands };
}

/** Reads options from `start` up to the first operand, whose index is `end`. */
export function parseLeadingOptions(
  args: readonly string[],
  valued: Valued,
  start = 0,
): { options: Option[]; end: number } {
  const options: Option[] = [];
  let end = start;
  while (isOption(args[end] ?? "")) {
    if (args[end] === "--") return { options, end: end + 1 };
    end = readOption(args, end, valued, options);
  }
  return { options, end: Math.min(end, args.length) };
}

export function findOption(options: readonly Option[], ...names: readonly string[]): Option | undefined {
  return options.find(({ name }) => names.includes(name));
}

export function valuesOf(options: readonly Option[], ...names: readonly string[]): string[] {
  return options.filter(({ name }) => names.includes(name)).map(({ value = "" }) => value);
}

/** True if `name` is the long option, or one of the abbreviations that GNU programs and git accept for it. */
export function abbreviates(name: string, option: string): boolean {
  return name.length > 2 && option.startsWith(name);
}

function isOption(arg: string): boolean {
  return arg.length > 1 && arg.startsWith("-");
}

/** Adds the options in one argument, and gives the index of the next unread argument. */
function readOption(args: readonly string[], index: number, valued: Valued, options: Option[]): number {
  const arg = args[index] ?? "";
  const takesValue = (name: string): boolean => (typeof valued === "function" ? valued(name) : valued.includes(name));
  const add = (name: string, attached: string | undefined): number => {
    options.push({ name, value: attached ?? args[index + 1] });
    return index + (attached === undefined ? 2 : 1);
  };
  if (arg.startsWith("--")) {
    const equals = arg.indexOf("=");
    if (equals > 0) return add(arg.slice(0, equals), arg.slice(equals + 1));
    if (takesValue(arg)) return add(arg, undefined);
    options.push({ name: arg });
    return index + 1;
  }
  for (let at = 1; at < arg.length; at++) {
    const name = `-${arg[at]}`;
    if (takesValue(name)) return add(name, arg.slice(at + 1) || undefined);
    options.push({ name });
  }
  return index + 1;
}
