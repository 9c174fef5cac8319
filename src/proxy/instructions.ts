import { exposedNames } from "../util/exposed-names.js";
import type { JsonObject } from "../util/json-value.js";
import type { Definition } from "./lists.js";

/** One server's instructions, as the guard has passed them. */
export interface Section {
  readonly prefix: string;
  readonly heading: string;
  readonly text: string;
}

/**
 * Every server's instructions as one text. For a client that would cut it, those that do not fit become the
 * descriptions of tools of our own, where each has as much room as on a direct connection.
 */
export class Instructions {
  readonly text: string | undefined;
  readonly tools: Definition[] = [];

  constructor(sections: readonly Section[], maxChars: number, maxNameChars: number) {
    const names = exposedNames(
      sections.map(({ prefix }) => ({ prefix, isPrefixed: false, name: `instructions_for_${prefix}` })),
      maxNameChars,
    );
    const choices = sections.map(({ heading, text }, index) => ({
      name: names[index] as string,
      text,
      whole: `${heading}\n\n${text}`,
      pointer: `${heading}\n\nIts instructions are the description of the tool ${names[index]}.`,
    }));
    const parts = choices.map(({ whole }) => whole);
    for (const choice of choices.toSorted((a, b) => b.text.length - a.text.length)) {
      if (parts.join("\n\n").length <= maxChars) break;
      parts[choices.indexOf(choice)] = choice.pointer;
      this.tools.push(toolFor(choice.name, choice.text));
    }
    this.text = parts.join("\n\n") || undefined;
  }

  /** The result of a call, if it is to one of these tools. */
  resultFor(name: unknown): JsonObject | undefined {
    const tool = this.tools.find((candidate) => candidate.name === name);
    return tool && { content: [{ type: "text", text: tool.description }] };
  }
}

function toolFor(name: string, description: string): Definition {
  return {
    name,
    description,
    inputSchema: { type: "object" },
    annotations: { readOnlyHint: true },
    // Otherwise Claude Code shows a description only once the model has searched for its tool.
    _meta: { "anthropic/alwaysLoad": true },
  };
}
