import type { Rule } from "../../rule.js";
import type { Probe } from "../probe.js";
import { HIDDEN_TEXT } from "./hidden.js";
import { probePhrase } from "./phrase.js";
import { POISONING_RULES } from "./poisoning.js";
import { TAKEOVER_RULES } from "./takeover.js";

const PHRASE_RULES = [...TAKEOVER_RULES, ...POISONING_RULES];

export const INJECTION_RULES: readonly Rule[] = [...PHRASE_RULES, HIDDEN_TEXT];

export const INJECTION_PROBES: readonly Probe[] = PHRASE_RULES.map(probePhrase);
