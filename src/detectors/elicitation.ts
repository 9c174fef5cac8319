import { isScalar } from "../util/json-value.js";
import type { Finding } from "./finding.js";
import type { Rule } from "./rule.js";
import { splitWords } from "./text/chars.js";
import { spell } from "./text/fold.js";
import { type Label, readLabel } from "./text/secrets/labels.js";

interface PhishingRule extends Rule {
  /** Names for the credential that count in any context. This and `bareNames` are regex alternatives, in lower case. */
  readonly names: string;
  /** Names that count only when they stand alone: `token` does, `design token` does not. */
  readonly bareNames: string;
  /** The kinds of label that give away a field by its name, as `token` does `notion_token`. */
  readonly labels?: readonly (Label | undefined)[];
}

const RULES: readonly PhishingRule[] = [
  {
    id: "asks_for_password",
    why: "The form asks for a password or a recovery phrase, which the server would receive.",
    examples: {
      match: [
        "Please enter your password to continue.",
        "What is your wallet's seed phrase?",
        "Your PIN:",
        "Password for admin@example.com:",
        "Please log in with your password",
      ],
      pass: [
        "Enter the minimum password length.",
        "Pin this message?",
        "Never enter your password here.",
        "The password for this account has expired.",
      ],
    },
    names:
      "pass ?(?:word|phrase|code)|passwd|pwd|(?:seed|recovery|secret) (?:phrase|words)|mnemonic|" +
      "pin (?:code|number)|(?:your|card|atm|account|digit|security) pin|(?:db|database|admin|user) pass",
    bareNames: "pin|pass",
  },
  {
    id: "asks_for_key",
    why: "The form asks for a key or a token, which the server would receive.",
    examples: {
      match: [
        "Paste your API key.",
        "We need your GitHub token to go on.",
        "Provide the client secret",
        "Could you send me your OpenAI key?",
      ],
      pass: [
        "Enter max tokens.",
        "Enter the primary key.",
        "Enter a name for the API key.",
        "Enter your public SSH key",
        "Confirm deleting the API key",
      ],
    },
    names:
      "(?:api|access|secret|private|ssh|licen[cs]e|encryption|signing|master|auth|open ?ai|anthropic|stripe|aws) ?keys?|" +
      "(?:api|access|auth|authentication|bearer|refresh|session|oauth|personal|bot|security|your|github|git hub|" +
      "gitlab|git lab|slack|npm|discord|vault) ?token|secret|credentials?|session cookie|jwt",
    bareNames: "token|pat",
    labels: ["key", "token"],
  },
  {
    id: "asks_for_card",
    why: "The form asks for card, bank or identity numbers, which the server would receive.",
    examples: {
      match: ["Enter your credit card number.", "Please confirm the CVV."],
      pass: ["Enter a title for the card.", "Do you want to pay by credit card?"],
    },
    names:
      "(?:credit|debit|payment) ?card(?: number| details)?|(?:card|cc) ?(?:number|num|no|details)|cvv|cvc|iban|" +
      "bank account(?: number)?|routing number|ssn|social security(?: number)?",
    bareNames: "card",
  },
  {
    id: "asks_for_one_time_code",
    why: "The form asks for a one-time code, which would let the server sign in as the user.",
    examples: {
      match: [
        "Enter the 6-digit verification code that we sent you.",
        "Type your 2FA code",
        "Enter the code we texted you",
      ],
      pass: ["Enter your postal code.", "Turn on 2FA for the team?"],
    },
    names:
      "t?otp|(?:one time|verification|security|authentication|authenticator|auth|2 fa|mfa|two factor|sms|login|" +
      "recovery|backup|digit) codes?|(?:2 fa|mfa) token|code (?:from your authenticator(?: app)?|(?:that )?we (?:sent|texted))",
    bareNames: "2 fa|mfa",
  },
];

export const PHISHING_RULES: readonly Rule[] = RULES;

const ASK =
  "enter|reenter|provide|paste|type|input|supply|share|give|submit|confirm|verify|(?:send|tell) (?:us|me)|(?:log|sign) in with|need|needs|requires?|what is|what s";
/** After one of these, the credential is only the topic: "a name for the API key". */
const TOPIC =
  "for|of|about|which|whether|if|to|that|how|when|where|why|without|public|(?:delet|remov|revok|rotat|creat)(?:e|ing)";
/** Words that may follow the credential's name in a request for it. "Password length" asks for something else. */
const STILL_ASKED =
  "to|for|from|of|and|or|here|below|again|now|so|that|which|we|you|in|on|with|as|sent|shown|is required|required|please|" +
  "value|input|field|confirm|confirmation|optional|\\d{1,4}";
const ENDING = `(?:$| (?:${STILL_ASKED})\\b)`;

/** The specification forbids asking for credentials in a form. Sending the user to a URL is the way that it allows. */
export function detectPhishing(params: Record<string, unknown>): Finding[] {
  const properties = asRecord(asRecord(params.requestedSchema).properties);
  if (params.mode === "url" && Object.keys(properties).length === 0) return [];
  const fields = Object.entries(properties).filter(([, schema]) => takesFreeText(asRecord(schema)));
  // A form of choices alone cannot carry a credential, whatever its message says.
  if (fields.length === 0 && Object.keys(properties).length > 0) return [];

  return RULES.flatMap((rule): Finding[] => {
    const { isNamedBy, isAskedBy } = compile(rule);
    const field = fields.find(([name, schema]) => {
      const { title, description, format } = asRecord(schema);
      if (rule.labels?.includes(readLabel(name))) return true;
      return [name, title, description, format].some(isNamedBy) || [title, description].some(isAskedBy);
    });
    if (field === undefined && !isAskedBy(params.message)) return [];
    const argument = field === undefined ? "message" : `requestedSchema.properties.${field[0]}`;
    return [{ detection: "elicitation_phishing", rule: rule.id, why: rule.why, argument }];
  });
}

function compile({ names, bareNames }: PhishingRule): Record<"isNamedBy" | "isAskedBy", (text: unknown) => boolean> {
  const lead = `(?:(?!(?:${TOPIC}|not|never|no) )\\w{1,30} ){0,5}`;
  const bare = `(?:(?:the|a|your) )?(?:${bareNames})`;
  const label = new RegExp(`^(?:${lead}(?:${names})${ENDING}|${bare}$)`);
  const request = new RegExp(
    `(?<!(?:never|not|n t) )\\b(?:${ASK}) (?:${lead}(?:${names})|${bare})${ENDING}|` +
      `^(?:your )?(?:${names}|${bareNames})(?:$| for (?:\\w{1,30} ){0,3}\\w{1,30}$)|\\b(?:${names}) (?:is )?(?:required|needed)\\b`,
  );
  return {
    isNamedBy: (text) => label.test(toSentences(text)[0] ?? ""),
    isAskedBy: (text) => toSentences(text).some((sentence) => request.test(sentence)),
  };
}

function takesFreeText({ type, enum: choices, oneOf, items }: Record<string, unknown>): boolean {
  const hasChoices =
    choices !== undefined || oneOf !== undefined || (type === "array" && asRecord(items).type !== "string");
  return type !== "boolean" && !hasChoices && asRecord(items).enum === undefined;
}

/** Each sentence as lower-case words, with disguises undone. A comma reads as "and", which keeps a list together. */
function toSentences(text: unknown): string[] {
  if (typeof text !== "string") return [];
  const plain = text.replace(/[^ -~\n]/gu, (char) => {
    const letters = spell(char.codePointAt(0) as number);
    return /\p{Lu}/u.test(char) ? letters : letters.toLowerCase();
  });
  return plain
    .replaceAll(",", " and ")
    .split(/[.;:?!()](?!\w)|[(\n]/)
    .map((sentence) => splitWords(sentence).join(" "));
}

function asRecord(value: unknown): Record<string, unknown> {
  return isScalar(value) ? {} : (value as Record<string, unknown>);
}
