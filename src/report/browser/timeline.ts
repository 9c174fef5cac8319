import { VERDICTS, type Verdict } from "../../audit/record.js";
import { formatCount, formatMoment, localTime } from "../format.js";
import type { Summary } from "../summary.js";
import { card, el } from "./dom.js";
import type { Item } from "./log.js";
import { narrowedHref } from "./query.js";

const PIXELS_PER_BAR = 11;
const PIXELS_PER_LABEL = 150;
const WIDEST = 1240;
const DAY = 86_400;
const STEP_SECONDS = [1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, DAY];
const STACK_ORDER: readonly Verdict[] = ["blocked", "warned", "error", "allowed"];
const ARROWS: Readonly<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

type Bar = Record<Verdict, number>;

/** Calls over time, as stacked bars. Each bar narrows the page to its own stretch. */
export function timeline(calls: readonly Item[], { from, to }: Summary["period"]): HTMLElement | false {
  if (from > to) return false;
  const width = Math.min(innerWidth, WIDEST);
  const room = Math.floor(width / PIXELS_PER_BAR);
  const ideal = (to - from) / 1000 / room;
  const seconds = STEP_SECONDS.find((step) => step >= ideal) ?? Math.ceil(ideal / DAY) * DAY;
  const step = seconds * 1000;
  // Bars begin on round local times.
  const zone = new Date(from).getTimezoneOffset() * 60_000;
  const start = Math.floor((from - zone) / step) * step + zone;
  const bars = countBars(calls, start, step, Math.max(room >> 1, Math.floor((to - start) / step) + 1));
  const peak = Math.max(...bars.map(heightOf));
  const labelEvery = Math.ceil(bars.length / Math.max(3, width / PIXELS_PER_LABEL));
  const columns = bars.map((bar, index) => {
    const time = start + index * step;
    const hasLabel = index % labelEvery === 0 && index + labelEvery / 2 < bars.length;
    const label = hasLabel && el("span", "tick", axisLabel(time, seconds, to - from));
    return el("div", "", heightOf(bar) > 0 && stack(bar, peak, time, step), label);
  });
  const chart = el("div", "bars", columns);
  addArrowKeys(chart);
  return card(
    "timeline",
    "Timeline",
    `each bar is ${describeStep(seconds)}; the tallest has ${formatCount(peak)}`,
    chart,
  );
}

function countBars(calls: readonly Item[], start: number, step: number, length: number): Bar[] {
  const bars = Array.from({ length }, (): Bar => ({ allowed: 0, warned: 0, blocked: 0, error: 0 }));
  for (const { call, time } of calls) {
    const bar = bars[Math.floor((time - start) / step)];
    if (bar !== undefined) bar[call.verdict]++;
  }
  return bars;
}

function heightOf(bar: Bar): number {
  return VERDICTS.reduce((sum, verdict) => sum + bar[verdict], 0);
}

function stack(bar: Bar, peak: number, time: number, step: number): HTMLElement {
  const present = STACK_ORDER.filter((verdict) => bar[verdict] > 0);
  const parts = present.map((verdict) => {
    const part = el("i", verdict);
    part.style.height = `${(bar[verdict] / peak) * 100}%`;
    return part;
  });
  const title = `${formatMoment(time)}: ${present.map((verdict) => `${formatCount(bar[verdict])} ${verdict}`).join(", ")}`;
  const href = narrowedHref({ since: new Date(time).toJSON(), until: new Date(time + step).toJSON() });
  return el("a", { class: "bar", href, title, tabindex: "-1" }, parts);
}

/** The chart is one stop for the Tab key. */
function addArrowKeys(chart: HTMLElement): void {
  const links = [...chart.querySelectorAll("a")];
  links[0]?.removeAttribute("tabindex");
  chart.addEventListener("keydown", ({ key, target }) => {
    links[links.indexOf(target as HTMLAnchorElement) + (ARROWS[key] ?? 0)]?.focus();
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
