import { VERDICTS } from "../../audit/read.js";
import type { Verdict } from "../../audit/record.js";
import { formatCount, formatMoment, localTime } from "../format.js";
import type { Summary } from "../summary.js";
import { html, type Markup } from "./markup.js";

const MAX_BARS = 96;
const MIN_BARS = 12;
const AXIS_LABELS = 6;
const DAY = 86_400;
const STEP_SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, DAY];
/** In percent of the chart's height: one block among thousands of calls must still show. */
const MIN_HEIGHT = 2.5;
const STACK_ORDER: readonly Verdict[] = ["allowed", "error", "warned", "blocked"];

type Bar = Record<Verdict, number>;

/** Calls over time, as stacked bars. */
export function timeline({ period: { from, to }, times }: Summary): Markup {
  const ideal = (to - from) / 1000 / MAX_BARS;
  const seconds = STEP_SECONDS.find((step) => step >= ideal) ?? Math.ceil(ideal / DAY) * DAY;
  const step = seconds * 1000;
  // Bars begin on round local times.
  const zone = new Date(from).getTimezoneOffset() * 60_000;
  const start = Math.floor((from - zone) / step) * step + zone;
  const bars = countBars(times, start, step, Math.max(MIN_BARS, Math.floor((to - start) / step) + 1));
  const peak = Math.max(...bars.map((bar) => VERDICTS.reduce((sum, verdict) => sum + bar[verdict], 0)));
  const labelEvery = Math.ceil(bars.length / AXIS_LABELS);
  const width = 100 / bars.length;
  const columns = bars.map((bar, index) => {
    const time = start + index * step;
    const counts = VERDICTS.filter((verdict) => bar[verdict] > 0).map(
      (verdict) => `${formatCount(bar[verdict])} ${verdict}`,
    );
    return html`<svg x="${percent(index * width)}" width="${percent(width)}" height="86%">
        <title>${formatMoment(time)}: ${counts.join(", ") || "no calls"}</title>
        <rect class="slot" width="100%" height="100%"/>${stack(bar, peak)}</svg>
        ${index % labelEvery === 0 && html`<text x="${percent(index * width)}" y="98%">${axisLabel(time, seconds, to - from)}</text>`}`;
  });
  return html`<h2>Timeline <small>each bar is ${describeStep(seconds)}; the tallest has ${formatCount(peak)}</small></h2>
      <svg class="timeline" role="img" aria-label="Calls over time, by verdict">
        <line x2="100%" y1="86%" y2="86%"/>${columns}</svg>`;
}

function countBars(times: Summary["times"], start: number, step: number, length: number): Bar[] {
  const bars = Array.from({ length }, (): Bar => ({ allowed: 0, warned: 0, blocked: 0, error: 0 }));
  for (const verdict of VERDICTS) {
    for (const time of times[verdict]) (bars[Math.floor((time - start) / step)] as Bar)[verdict]++;
  }
  return bars;
}

function stack(bar: Bar, peak: number): Markup[] {
  let top = 100;
  return STACK_ORDER.filter((verdict) => bar[verdict] > 0).map((verdict) => {
    const height = Math.max(MIN_HEIGHT, (bar[verdict] / peak) * (100 - 3 * MIN_HEIGHT));
    top -= height;
    return html`<rect class="${verdict}" x="12%" width="76%" y="${percent(top)}" height="${percent(height)}"/>`;
  });
}

function axisLabel(moment: number, stepSeconds: number, span: number): string {
  const { day, time } = localTime(moment);
  if (stepSeconds >= DAY) return day;
  if (span > DAY * 1000) return `${day.slice(5)} ${time.slice(0, 5)}`;
  return stepSeconds < 60 ? time : time.slice(0, 5);
}

function describeStep(seconds: number): string {
  if (seconds >= DAY) return `${seconds / DAY} d`;
  if (seconds >= 3600) return `${seconds / 3600} h`;
  return seconds >= 60 ? `${seconds / 60} min` : `${seconds} s`;
}

function percent(value: number): string {
  return `${value.toFixed(2)}%`;
}
