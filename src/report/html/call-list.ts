import { VERDICTS } from "../../audit/read.js";
import { printable } from "../../util/printable.js";
import type { Bookmark } from "../bookmarks.js";
import type { ReportBuilder } from "../builder.js";
import { type Call, describeTarget } from "../calls.js";
import { exceptionLines, nameFinding } from "../findings.js";
import { formatCount, formatMoment, shorten } from "../format.js";
import { Latest } from "../latest.js";
import { html, Markup } from "./markup.js";

/** For each verdict, so that ordinary calls never crowd out the few that matter. */
const MAX_CALLS = 1500;
const MAX_TEXT_LENGTH = 1000;

/** The filterable table of calls. The page's script builds its rows from JSON, a screenful at a time. */
export class CallList {
  readonly #latest = new Map(VERDICTS.map((verdict) => [verdict, new Latest<readonly Bookmark[]>(MAX_CALLS)]));

  add(call: Call): void {
    this.#latest.get(call.verdict)?.add(call.bookmarks);
  }

  render(builder: ReportBuilder, total: number): Markup {
    const kept = [...this.#latest.values()].flatMap((latest) => latest.list());
    const calls = kept.flatMap((bookmarks) => builder.recall(bookmarks) ?? []);
    calls.sort((a, b) => (b.seq ?? 0) - (a.seq ?? 0) || Date.parse(b.ts) - Date.parse(a.ts));
    // Without `<`, nothing in the data can end the element or open a comment.
    const data = JSON.stringify(calls.map(toRow)).replaceAll("<", "\\u003c");
    const limit = `the latest ${formatCount(MAX_CALLS)} of each verdict; filter the report to see older ones`;
    return html`<h2>Calls <small>${calls.length < total ? limit : "newest first"}</small></h2>
      <form id="filters">
        <input type="search" name="text" placeholder="Filter by tool, path, rule, call or session" aria-label="Filter calls">
        <fieldset aria-label="Verdict">
          <label><input type="radio" name="verdict" value="" checked>all</label>
          ${VERDICTS.map((verdict) => html`<label><input type="radio" name="verdict" value="${verdict}">${verdict}</label>`)}
        </fieldset>
      </form>
      <noscript><p class="muted">The list of calls needs JavaScript.</p></noscript>
      <div id="calls"></div>
      <p class="more"><span id="shown" role="status"></span><button id="more" type="button" hidden>Show more</button></p>
      <script type="application/json" id="data">${new Markup(data)}</script>`;
  }
}

function toRow(call: Call): unknown {
  const details: [string, string | null][] = [
    ["Arguments", call.args_summary],
    ...call.detections.map((found): [string, string] => [
      "Finding",
      `${nameFinding(found)}, ${found.action}. ${found.why ?? ""}`,
    ]),
    ["Not scanned", call.scan_skipped],
    ["Took", call.duration_ms === null ? null : `${call.duration_ms} ms`],
    ["Call", call.call_id],
    ["Session", call.session_id],
    ["Run", call.parent_run_id],
  ];
  const findings = [...new Set(call.detections.map(({ type }) => type))].join(", ");
  return {
    verdict: call.verdict,
    cells: [formatMoment(call.ts), call.verdict, call.tool, describeTarget(call), findings].map(clean),
    details: [
      ...details.flatMap(([label, text]) => (text ? [[label, clean(text)]] : [])),
      ...exceptionLines(call).map((line) => ["To allow it", line]),
    ],
  };
}

function clean(text: string): string {
  return printable(shorten(text, MAX_TEXT_LENGTH));
}
