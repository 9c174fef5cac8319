import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf } from "../chars.js";
import type { Matches } from "../matches.js";
import { addEncoded, addStored, isDescriptive, judgeStored, textInBase64 } from "../secrets/stored.js";
import type { KeywordRule } from "../types.js";
import { jsonFields } from "./json-fields.js";
import type { Piece } from "./lines.js";
import type { MappedString, Mapping } from "./mapping.js";
import { yamlFields } from "./yaml-fields.js";

export const KUBERNETES_SECRET: Rule & KeywordRule = {
  id: "kubernetes_secret",
  why: "This is a value of a Kubernetes Secret.",
  examples: {
    match: [
      "apiVersion: v1\ndata:\n  signing: {base64:44}\nkind: Secret",
      `{"kind": "Secret", "data": {"smtp": "${btoa("Plum-5518")}"}}`,
      "kind: Secret\nstringData:\n  cookie: {alnum:32}",
    ],
    pass: [
      "kind: ConfigMap\ndata:\n  build: {hex:40}",
      "kind: Secret\ndata:\n  smtp: {{ .Values.smtp | b64enc }}",
      `kind: Secret\ndata:\n  username: ${btoa("shop_app")}\n  smtp: ${btoa("changeme")}`,
    ],
  },
  keywords: [" Secret", '"Secret', "'Secret"],
  inspect: inspectKind,
};

const KIND = /(?<=kind\\{0,7}"?: {0,8}\\{0,7}["']?)Secret(?:List)?\b/y;
export const SECRET_SECTIONS = ["data", "stringData"];
export const SECRET_KIND = /^Secret(?:List)?$/;

/** `section` is one of `SECRET_SECTIONS`. */
export function addSecretValue(section: string, key: string, { start, text }: Piece, found: Matches): void {
  if (isDescriptive(key) && judgeStored(textInBase64(text) ?? text) !== "secret") return;
  found.addName(start, key);
  (section === "data" ? addEncoded : addStored)(KUBERNETES_SECRET, start, text, found);
}

/** `kind` may come after `data`, so the first Secret has the whole text read, once. */
function inspectKind(text: string, keyword: Span, found: Matches): number {
  if (endOf(KIND, text, keyword.start + 1) === -1) return 0;
  const fields: MappedString[] = [...yamlFields(text), ...jsonFields(text, (inner) => inner.includes("Secret"))];
  const kinds = new Map<Mapping | undefined, string>();
  for (const { mapping, key, value } of fields) if (key === "kind") kinds.set(mapping, value.text);
  for (const { mapping, key, value } of fields) {
    if (!SECRET_SECTIONS.includes(mapping.key)) continue;
    // The API leaves out the kind of each item in a list.
    const kind = kinds.get(mapping.parent) ?? kinds.get(mapping.parent?.parent);
    if (kind !== undefined && SECRET_KIND.test(kind)) addSecretValue(mapping.key, key, value, found);
  }
  return text.length;
}
