import { createClassifier } from "../../src/classify/call.js";
import { createScanner } from "../../src/detectors/text/scanner.js";
import { detectLeaks } from "../../src/guard/leaks.js";
import { taintedValuesIn } from "../../src/taint/learn/tainted-values.js";
import { Fingerprinter } from "../../src/taint/lookup/fingerprinter.js";
import { TaintMemory } from "../../src/taint/memory.js";
import { MentionFinder } from "../../src/taint/mentions.js";
import { Placeholders } from "../../src/taint/placeholders.js";
import { compileTaintRules } from "../../src/taint/rules.js";
import { TaintTracker } from "../../src/taint/tracker.js";

const scanner = createScanner({ secrets: [], injection: [] });
let calls = 0;

export function callTo(tool: string, args: Record<string, unknown> = {}) {
  const [server, name = tool] = tool.split("__");
  const call = createClassifier({ name })(args, { home: "/home/user", bases: ["/srv/app"] });
  return { server, tool, callId: `call-${++calls}`, call, args };
}

export function resource(server: string, uri: string) {
  return { ...callTo(`${server}__read`, { uri }), tool: `${server}__resources/read`, uri };
}

export function scanned(text: string, key = "text") {
  return { text, key, name: key, scan: scanner.scan(text, key), isWholeOutput: key === "text" };
}

export function settings({ sinks = [], maxEntries = 10_000, maxValueBytes = 512, ...sources } = {}) {
  return {
    sensitive_sources: {
      files: [".env", ".env.*", "*secret*", "*credentials*", "id_rsa*"],
      db_tables: [],
      uris: ["*.env", "*secret*", "*credential*", "*id_rsa*", "vault:*"],
      tools: [],
      ...sources,
    },
    external_sinks: { tools: ["http__*", "email__*", "slack__*", "*send*", "*post*", ...sinks] },
    scanner,
    hasDefaultSinks: true,
    trusted_hosts: [],
    maxEntries,
    maxValueBytes,
    rememberDays: 0,
    home: "/home/user",
    configFolder: "/srv/app",
  };
}

/** A tracker with the default settings, and short ways to feed it results and calls. */
export function session(overrides = {}) {
  const memory = new TaintMemory(new Fingerprinter());
  const tracker = new TaintTracker(memory.store);
  let rules = compileTaintRules(settings(overrides));
  const learn = (context, texts) => memory.remember(taintedValuesIn(context, texts, rules), rules, String);
  const read = (tool: string, args, text: string) => {
    const one = callTo(tool, args);
    learn(one, [scanned(text)]);
    return one;
  };
  const check = (tool: string, args) => {
    const one = callTo(tool, args);
    const texts = one.call.arguments.map(({ value, key }) => scanned(value, key));
    const state = { memory, taint: tracker, placeholders: newPlaceholders(), credentialFiles: new Map() };
    return detectLeaks({ context: one, rules }, texts, [], { rules: { scanner, taint: rules }, session: state })
      .findings;
  };
  const leaks = (tool: string, args) => check(tool, args).some(({ detection }) => detection === "taint_leak");
  return {
    tracker,
    learn,
    configure: (changed) => {
      rules = compileTaintRules(settings(changed));
    },
    read,
    check,
    leaks,
    readFile: (path: string, text: string) => read("fs__read_file", { path }, text),
    isTainted: (text: string) => leaks("slack__post_message", { text: `see ${text} please` }),
  };
}

export const newPlaceholders = (key?) => new Placeholders(new Fingerprinter(key && (() => key)));

/** What the placeholders in a call stand for, by what this session alone has seen. */
export const mentionsIn = (placeholders, context, text: string) =>
  new MentionFinder(context, { placeholders, knowsTag: () => false, targetFile: () => undefined }).find(text);
