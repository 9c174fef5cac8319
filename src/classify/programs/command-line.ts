export interface Option {
  /** With its dashes. */
  readonly name: string;
  readonly value: string;
}

export interface CommandLine {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
}

/** Sorts arguments as getopt does. `valued` holds the options that take the next word. */
export function readCommandLine(args: readonly string[], valued: { has(name: string): boolean }): CommandLine {
  const options: Option[] = [];
  const operands: string[] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as string;
    if (word === "--") return { options, operands: operands.concat(args.slice(at + 1)) };
    if (!word.startsWith("-") || word === "-") operands.push(word);
    else if (valued.has(word)) options.push({ name: word, value: args[++at] ?? "" });
    else if (word.startsWith("--")) {
      const [name = "", value = ""] = word.split(/=(.*)/s);
      options.push({ name, value });
    } else {
      for (let letter = 1; letter < word.length; letter++) {
        const name = `-${word[letter]}`;
        options.push({ name, value: valued.has(name) ? word.slice(letter + 1) || (args[++at] ?? "") : "" });
        if (valued.has(name)) break;
      }
    }
  }
  return { options, operands };
}
