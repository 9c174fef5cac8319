import { VERDICTS } from "../../audit/read.js";
import type { LeakPath } from "../builder.js";
import { type Call, describeTarget, repeatKey, stops } from "../calls.js";
import { exceptionLines, findingFacts, nameFinding } from "../findings.js";
import { describeUnlisted, formatCount, formatMoment, plural, shorten } from "../format.js";
import type { Group, Latest } from "../latest.js";
import { type LeakStep, leakSteps } from "../leaks.js";
import type { Summary } from "../summary.js";
import { type Count, type Tally, topFolders } from "../tally.js";
import { html, type Markup } from "./markup.js";

const OPEN_ITEMS = 5;
const MAX_ROWS = 100;
const FILES_IN_FOLDER = 6;
const MAX_TEXT_LENGTH = 300;

export function figures({ calls, verdicts, wouldBlock }: Summary): Markup {
  const figure = (label: string, count: number, tone = ""): Markup =>
    html`<p class="card ${tone}"><span class="label">${label}</span><b>${formatCount(count)}</b></p>`;
  return html`<section class="figures">${figure("Calls", calls)}
    ${VERDICTS.map((verdict) => figure(verdict, verdicts[verdict], verdict))}
    ${wouldBlock.total > 0 && figure("Would block", wouldBlock.total, "warned")}</section>`;
}

export function leakSection(leaks: readonly LeakPath[], unlisted: number): Markup | false {
  const step = ({ label, subject, facts }: LeakStep, tone = ""): Markup =>
    html`<div class="${tone}"><p class="label">${label}</p><code>${shorten(subject, MAX_TEXT_LENGTH)}</code>
      <p class="muted">${facts.join(" · ")}</p></div>`;
  const items = leaks.map((leak) => {
    const [read, sent] = leakSteps(leak);
    return html`<div class="leak">${step(read)}<span>&rarr;</span>${step(sent, toneOf(leak.call))}</div>`;
  });
  return newestFirst(html`Leak paths <small>where a value was read, and where it was sent</small>`, items, unlisted);
}

export function blockSection(title: string, blocks: Latest<Call>): Markup | false {
  return newestFirst(
    html`${title} <small>${plural(blocks.total, "time")}; the grey lines, added under exceptions, would allow them</small>`,
    blocks.groups(repeatKey).map(block),
    blocks.unlisted,
  );
}

export function lists(summary: Summary): Markup {
  const { top, size } = topFolders(summary.paths, MAX_ROWS);
  const folders = top.map(({ name, calls, files }) => {
    const names = files.top(FILES_IN_FOLDER).map((file) => file.name);
    const rest = files.size > names.length ? ` and ${formatCount(files.size - names.length)} more` : "";
    return { name: name || "./", calls, note: `${names.join(", ")}${rest}` };
  });
  const tally = (title: string, names: Tally): Markup | false => list(title, names.top(MAX_ROWS), names);
  return html`<div class="lists">${list("Files by folder", folders, { size, unlisted: summary.paths.unlisted })}${tally("Commands", summary.commands)}
    ${tally("Tools", summary.tools)}${tally("Hosts", summary.hosts)}${tally("Tables", summary.tables)}
    ${tally("Calls by detection", summary.detections)}${tally("Findings outside calls", summary.noticed)}</div>`;
}

function block({ latest: call, count }: Group<Call>): Markup {
  const reasons = call.detections.filter(stops).map((found) => {
    return html`<p><code class="finding">${nameFinding(found)}</code> ${findingFacts(found).join(" ")}</p>`;
  });
  return html`<div class="block ${toneOf(call)}">
    <div><code>${call.tool}</code><p class="muted">${formatMoment(call.ts)}</p>
      ${count > 1 && html`<p class="muted">the last of ${formatCount(count)}</p>`}</div>
    <div><code><b>${shorten(describeTarget(call), MAX_TEXT_LENGTH)}</b></code>${reasons}
      ${exceptionLines(call).map((line) => html`<code class="allow">${line}</code>`)}
    </div></div>`;
}

/** What got through is a warning, whether or not the call then failed. */
function toneOf({ verdict }: Call): string {
  return verdict === "blocked" ? verdict : "warned";
}

function newestFirst(title: Markup, oldestFirst: readonly Markup[], unlisted: number): Markup | false {
  if (oldestFirst.length === 0) return false;
  const items = oldestFirst.toReversed();
  const earlier = items.slice(OPEN_ITEMS);
  return html`<section class="card"><h2>${title}</h2>${items.slice(0, OPEN_ITEMS)}
    ${earlier.length > 0 && html`<details class="earlier"><summary>${formatCount(earlier.length)} earlier</summary>${earlier}</details>`}
    ${unlisted > 0 && html`<p class="muted">${plural(unlisted, "older one")} not shown; report --json lists every block.</p>`}
  </section>`;
}

function list(
  title: string,
  rows: readonly (Count & { readonly note?: string })[],
  { size, unlisted }: Pick<Tally, "size" | "unlisted">,
): Markup | false {
  const most = rows[0]?.calls;
  if (most === undefined) return false;
  const items = rows.map(({ name, calls, note }) => {
    const bar = html`<svg aria-hidden="true"><rect width="${Math.ceil((calls / most) * 100)}%" height="100%" rx="5"/></svg>`;
    return html`<li>${bar}<div><code>${shorten(name, MAX_TEXT_LENGTH)}</code>
      ${note !== undefined && html`<small>${shorten(note, MAX_TEXT_LENGTH)}</small>`}</div><span>${formatCount(calls)}</span></li>`;
  });
  const extent = size > rows.length ? `the top ${rows.length} of ${formatCount(size)}` : size;
  return html`<section class="card"><h2>${title} <small>${extent}</small></h2><ul>${items}</ul>
    ${unlisted > 0 && html`<p class="muted">${describeUnlisted(unlisted)}.</p>`}</section>`;
}
