import { hash } from "node:crypto";
import { basename } from "node:path";
import type { Report, ReportBuilder } from "../builder.js";
import { describeChain } from "../chain.js";
import { describePeriod, formatMoment, plural } from "../format.js";
import { CallList } from "./call-list.js";
import { html, Markup } from "./markup.js";
import { SCRIPT } from "./script.js";
import { blockSection, figures, leakSection, lists } from "./sections.js";
import { STYLE } from "./style.js";
import { timeline } from "./timeline.js";

/** The report as one web page, which loads nothing and runs no script but its own. */
export function formatPage(builder: ReportBuilder): string {
  const calls = new CallList();
  const report = builder.run((call) => {
    if (call.phase !== "notice") calls.add(call);
  });
  const { summary, leaks, log } = report;
  const policy = `default-src 'none'; style-src ${allow(STYLE)}; script-src ${allow(SCRIPT)}; base-uri 'none'; form-action 'none'`;
  const { from, to } = summary.period;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Markup(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Agent Guard report</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
${header(report)}
<main>
${figures(summary)}
${from <= to && html`<section class="card">${timeline(summary)}</section>`}
${leakSection(leaks, summary.leaks.unlisted)}
${blockSection("Blocked", summary.blocks)}
${blockSection("Would have been blocked outside audit-only mode", summary.wouldBlock)}
${lists(summary)}
<section class="card">${calls.render(builder, summary.calls)}</section>
</main>
<footer class="muted">Made from ${basename(log)} on ${formatMoment(Date.now())}.
Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}.</footer>
<script>${new Markup(SCRIPT)}</script>
</body>
</html>
`.source;
}

function header({ chain, summary, filters }: Report): Markup {
  const { title, headline, notes } = describeChain(chain);
  const facts = [describePeriod(summary.period), plural(summary.sessions.size, "session"), filters];
  return html`<header>
    <div><p class="label">Agent Guard</p><h1>What your agent did</h1>
      <p class="muted">${facts.filter((fact) => fact !== "").join(" · ")}</p></div>
    <div class="chain ${chain.status}"><p><strong>${title}</strong> ${headline}</p>
      ${notes.map((note) => html`<p class="muted">${note}</p>`)}</div>
  </header>`;
}

function allow(source: string): string {
  return `'sha256-${hash("sha256", source, "base64")}'`;
}
