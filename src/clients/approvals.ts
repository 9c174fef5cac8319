import { valueAt } from "./client.js";
import { behindBom, type ClientFile } from "./client-file.js";
import { json } from "./formats/json.js";
import { addJson, removeJson } from "./formats/json-members.js";
import type { Approval } from "./record.js";

/** The old items stay, since another project may have a server of the same name. */
export function withApprovals(text: string, approvals: readonly Approval[]): string {
  return editLists(text, approvals, (plain, { key, item }, list) =>
    list.includes(item) ? plain : addJson(plain, [...key, list.length], item),
  );
}

export function withoutApprovals(text: string, approvals: readonly Approval[]): string {
  return editLists(text, approvals, (plain, { key, item }, list) =>
    list.includes(item) ? removeJson(plain, [...key, list.indexOf(item)]) : plain,
  );
}

export function holdsApproval({ root }: ClientFile, { key, item }: Approval): boolean {
  return [valueAt(root, key)].flat().includes(item);
}

function editLists(
  text: string,
  approvals: readonly Approval[],
  edit: (text: string, approval: Approval, list: unknown[]) => string,
): string {
  const step = (plain: string, approval: Approval): string =>
    edit(plain, approval, [valueAt(json.parse(plain), approval.key) ?? []].flat());
  return behindBom(text, (plain) => approvals.reduce(step, plain));
}
