import type { Rule } from "../../rule.js";
import type { KeywordRule } from "../types.js";
import { HIDDEN_TEXT } from "./hidden.js";
import { compilePhraseRule } from "./phrase.js";
import { POISONING_RULES } from "./poisoning.js";
import { TAKEOVER_RULES } from "./takeover.js";

const PHRASE_RULES = [...TAKEOVER_RULES, ...POISONING_RULES];

export const INJECTION_RULES: readonly Rule[] = [...PHRASE_RULES, HIDDEN_TEXT];

export const INJECTION_KEYWORD_RULES: readonly KeywordRule[] = PHRASE_RULES.map(compilePhraseRule);
