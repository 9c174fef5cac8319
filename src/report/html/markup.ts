import { printable } from "../../util/printable.js";

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** HTML that is known to be safe. Everything else is text. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = Markup | string | number | false | readonly Content[];

/** A template that escapes every value but other `Markup`. */
export function html(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(String.raw({ raw: parts }, ...values.map(render)));
}

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(render).join("");
  return content === false ? "" : printable(String(content)).replace(/[&<>"']/g, (mark) => ENTITIES[mark] as string);
}
