import { printable } from "../../util/printable.js";
import { formatCount } from "../format.js";

const MORE_AT_ONCE = 100;

export type Child = Node | string | false | undefined | readonly Child[];
type Attributes = Readonly<Record<string, string | undefined>>;

/** Makes an element. Strings become text nodes, with control and bidirectional characters shown as escapes. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  const given = typeof attributes === "string" ? { class: attributes || undefined } : attributes;
  for (const [name, value] of Object.entries(given)) if (value !== undefined) node.setAttribute(name, value);
  fill(node, ...children);
  return node;
}

export function fill(node: Element, ...children: Child[]): void {
  node.replaceChildren(...nodesOf(children));
}

export function card(id: string, title: string, note: Child, ...content: Child[]): HTMLElement {
  const heading = el("h2", { id: `${id}-title`, tabindex: "-1" }, title, " ", el("small", "", note));
  return el("section", { id, class: "card", "aria-labelledby": heading.id }, heading, content);
}

/** A list that starts with `first` items and grows on request, up to `total`. `items` makes those in a range. */
export function growingList(total: number, first: number, items: (from: number, to: number) => Child[]): Child {
  const list = el("ul", "");
  const button = el("button", { type: "button", class: "more" });
  const grow = (count: number): void => {
    const shown = list.childElementCount;
    list.append(...items(shown, Math.min(total, shown + count)).map((item) => el("li", "", item)));
    const rest = total - list.childElementCount;
    button.hidden = rest <= 0;
    fill(button, rest > MORE_AT_ONCE ? `Show more (${formatCount(rest)} left)` : `Show ${rest} more`);
  };
  button.addEventListener("click", () => {
    const shown = list.childElementCount;
    grow(MORE_AT_ONCE);
    list.children[shown]?.querySelector<HTMLElement>("a, summary")?.focus({ preventScroll: true });
  });
  // A button for one more item would take the room of that item.
  grow(total === first + 1 ? total : first);
  return [list, button];
}

function nodesOf(child: Child): (Node | string)[] {
  if (child === undefined || child === false) return [];
  if (typeof child === "string") return [printable(child)];
  return child instanceof Node ? [child] : child.flatMap(nodesOf);
}
