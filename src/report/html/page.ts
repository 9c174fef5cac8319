import { hash } from "node:crypto";
import type { ReportScope } from "../builder.js";
import { describeChain } from "../chain.js";
import { nameOf } from "../format.js";
import type { CallReader } from "../reader.js";
import type { PageFacts } from "./rows.js";
import { PageStore, scriptJson } from "./store.js";

/** The build bundles src/report/browser into these two. */
declare const PAGE_SCRIPT: string;
declare const PAGE_STYLE: string;

/**
 * The report as one web page, in pieces. It loads nothing and runs no script but its own. Logged text is in it only as
 * JSON, and the policy forbids the script every way of turning a string into markup.
 */
export function formatPage(reader: CallReader, { log, filter, filters }: ReportScope): (string | Buffer)[] {
  const store = new PageStore();
  for (const batch of reader.batches()) for (const call of batch) if (filter(call)) store.add(call);
  const chunks = store.finish();
  const chain = describeChain(reader.chain());
  const facts: PageFacts = { log: nameOf(log), filters, made: Date.now(), chain, leftOut: store.leftOut };
  const policy = [
    "default-src 'none'",
    `style-src ${hashSource(PAGE_STYLE)}`,
    `script-src ${hashSource(PAGE_SCRIPT)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  const head = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Agent Guard report</title>
<style>${PAGE_STYLE}</style>
</head>
<body>
<noscript>This page needs JavaScript. "agent-guard report" prints the same summary as text.</noscript>
<script type="application/json" id="facts">${scriptJson(facts)}</script>
`;
  return [
    head,
    ...chunks.flatMap((json) => ['<script type="application/json" class="chunk">', json, "</script>\n"]),
    `<script>${PAGE_SCRIPT}</script>\n</body>\n</html>\n`,
  ];
}

function hashSource(source: string): string {
  return `'sha256-${hash("sha256", source, "base64")}'`;
}
