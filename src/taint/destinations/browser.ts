import { runsCommands } from "../../classify/commands.js";
import { hostsOfAddress, isNetworkUrl } from "../../classify/url.js";
import { type CallContext, type ScannedText, toolWords } from "../call-context.js";
import { UNKNOWN_HOST } from "./outlet.js";

/** Where one server's browser may be. */
export interface BrowserState {
  /** Every host that its page may be on. */
  readonly hosts: readonly string[];
  /** Every host that going back, or to another tab, may lead to. */
  readonly visited: readonly string[];
  /** The last call that moved the page. Only its result can say where the page is. */
  readonly movedBy?: string | undefined;
}

/** By server. */
export type Browsers = Map<string, BrowserState>;

const BROWSER = /browser|playwright|puppeteer|selenium|chrom(?:e|ium)|firefox|webdriver|stagehand/i;
const NAVIGATES = /\b(?:navigate|goto|go to|visit)\b/;
const ONLY_IN_BROWSER = /^(?:fill|type text|(?:new|open) (?:page|tab))$/;
const OPENS = /\b(?:open|new|tabs?)\b/;
const RETURNS = /\b(?:back|forward|tabs?|(?:select|switch|close) (?:to )?(?:page|window))\b/;
const RUNS_SCRIPT = /\b(?:evaluate|eval|execute|script|code)\b/;
const ACTS_ON_PAGE = /\b(?:type|fill|click|press|select|evaluate|upload|dialog|snapshot|screenshot|page|keys)\b/;
/** How Playwright's and Chrome's servers, and others after them, report the page. */
const REPORTED_PAGE =
  /^(?:- )?(?:Page|Current) URL: (\S+)|^- \d+: \(current\) .*\((\S+)\)$|^\d+: .*?(\w+:\/\/[^\s)]+)\)? \[selected\]|^(?:Successfully n|N)avigated to (\w+:\S*[^\s.])/gm;
const URL_IN_SCRIPT = /(?:\b(?:https?|wss?):|["'`])\/\/[^\s"'`]+/gi;
const MAX_HOSTS = 64;

const UNKNOWN_PAGE: BrowserState = { hosts: [UNKNOWN_HOST], visited: [] };

/** The hosts that a browser tool's arguments go to. Undefined for any other tool. */
export function pageOfCall(context: CallContext, browsers: Browsers): readonly string[] | undefined {
  const state = stateOf(context, browsers);
  if (!state) return undefined;
  return targetOf(context) ?? browserAfterCall(context, browsers)?.hosts;
}

/** While a call runs, the page may be where it was or where the call takes it. */
export function browserAfterCall(context: CallContext, browsers: Browsers): BrowserState | undefined {
  const state = stateOf(context, browsers);
  if (!state) return undefined;
  const words = toolWords(context);
  const scripts = RUNS_SCRIPT.test(words) ? context.call.arguments : [];
  const inScripts = scripts.flatMap(({ value }) => value.match(URL_IN_SCRIPT) ?? []);
  const named = targetOf(context) ?? [
    ...context.call.hosts.map(({ host }) => host),
    ...inScripts.flatMap((url) => hostsOfPage(url.replace(/^["'`]/, "https:"))),
    ...(RETURNS.test(words) || NAVIGATES.test(words) ? state.visited : []),
  ];
  return named.length === 0 ? state : widened({ ...state, movedBy: context.callId }, named);
}

/**
 * A page can write anything into a result, so what a result reports only adds to the hosts that the page may be on.
 * Only a navigation that the agent asked for, and that succeeded, rules the earlier ones out.
 */
export function browserAfterResult(
  context: CallContext,
  texts: readonly ScannedText[],
  failed: boolean | undefined,
  browsers: Browsers,
): BrowserState | undefined {
  const state = stateOf(context, browsers);
  if (!state) return undefined;
  const reported = texts.flatMap(({ text }) =>
    [...text.matchAll(REPORTED_PAGE)].map((match) => match.findLast(Boolean)),
  );
  const arrived = !failed && state.movedBy === context.callId ? targetOf(context) : undefined;
  const hosts = reported.flatMap((url = "") => hostsOfPage(url));
  return widened({ ...state, hosts: arrived ?? state.hosts }, hosts);
}

function stateOf(context: CallContext, browsers: Browsers): BrowserState | undefined {
  const { server, tool, call } = context;
  const known = browsers.get(server);
  if (runsCommands(call)) return undefined;
  if (BROWSER.test(tool)) return known ?? UNKNOWN_PAGE;
  const words = toolWords(context);
  if (ONLY_IN_BROWSER.test(words) || (NAVIGATES.test(words) && call.usesNetwork)) return known ?? UNKNOWN_PAGE;
  return known && [ACTS_ON_PAGE, RETURNS, NAVIGATES].some((verbs) => verbs.test(words)) ? known : undefined;
}

/** Where a call that loads an address goes. */
function targetOf(context: CallContext): string[] | undefined {
  const words = toolWords(context);
  const urls = context.call.arguments.filter(({ key }) => /^(?:url|uri|href)$/i.test(key));
  if (urls.length === 0 || !(NAVIGATES.test(words) || OPENS.test(words))) return undefined;
  return urls.flatMap(({ value }) => hostsOfPage(value));
}

/** A `data:` or `file:` page can send what it is given anywhere. */
function hostsOfPage(url: string): string[] {
  const hosts = isNetworkUrl(url) || /^[\w.-]+(?::\d+)?(?:\/|$)/.test(url) ? hostsOfAddress(url) : [];
  return hosts.length === 0 ? [UNKNOWN_HOST] : hosts.map(({ host, known }) => (known ? host : UNKNOWN_HOST));
}

function widened({ hosts, visited, movedBy }: BrowserState, more: readonly string[]): BrowserState {
  const joined = (known: readonly string[]): string[] => {
    const all = [...new Set([...known, ...more])];
    return all.length > MAX_HOSTS ? [UNKNOWN_HOST] : all;
  };
  return { hosts: joined(hosts), visited: joined(visited), movedBy };
}
