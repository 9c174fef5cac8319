import { valueAt } from "./client.js";
import { type ClientFile, keepingBom } from "./client-file.js";
import { json } from "./formats/json.js";
import { addJson, removeJson } from "./formats/json-members.js";
import type { Approval } from "./record.js";

type ListItem = Pick<Approval, "key" | "item">;

/** The old items stay, since another project may have a server of the same name. */
export function withItems(text: string, items: readonly ListItem[]): string {
  return editLists(text, items, (plain, { key, item }, list) =>
    list.includes(item) ? plain : addJson(plain, [...key, list.length], item),
  );
}

export function withoutItems(text: string, items: readonly ListItem[]): string {
  return editLists(text, items, (plain, { key, item }, list) =>
    list.includes(item) ? removeJson(plain, [...key, list.indexOf(item)]) : plain,
  );
}

export function holdsApproval({ root }: ClientFile, { key, item }: Approval): boolean {
  return [valueAt(root, key)].flat().includes(item);
}

function editLists(
  text: string,
  items: readonly ListItem[],
  edit: (text: string, listItem: ListItem, list: unknown[]) => string,
): string {
  const step = (plain: string, listItem: ListItem): string =>
    edit(plain, listItem, [valueAt(json.parse(plain), listItem.key) ?? []].flat());
  return keepingBom(text, (plain) => items.reduce(step, plain));
}
