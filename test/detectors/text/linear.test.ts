import { expect, test } from "vitest";
import { detectPhishing, PHISHING_RULES } from "../../../src/detectors/elicitation.js";
import { INJECTION_RULES } from "../../../src/detectors/text/injection/rules.js";
import { Matches } from "../../../src/detectors/text/matches.js";
import { keyLinesIn } from "../../../src/detectors/text/printed/key-lines.js";
import { PRINTERS } from "../../../src/detectors/text/printed/printers.js";
import { SECRET_RULES } from "../../../src/detectors/text/secrets/rules.js";
import { identifiersIn } from "../../../src/taint/learn/identifiers.js";
import { personalNumbersIn } from "../../../src/taint/learn/personal.js";
import { findPrintedValues } from "../../../src/taint/learn/printed-values.js";
import { credentialSpellings } from "../../../src/taint/learn/spellings.js";
import { expectLinear } from "../../support/backtracking.js";
import { expand } from "../../support/fake.js";
import { patternsUsedBy } from "../../support/patterns.js";
import { scan, secretsIn } from "./support.js";

const examples = [...SECRET_RULES, ...INJECTION_RULES, ...PHISHING_RULES]
  .flatMap((rule) => [...rule.examples.match, ...rule.examples.pass])
  .concat("password: plum-orchard-gate", 'token="{alnum:300}"', "\\u0020ghp_", "data:;base64,iVBORw0KGg{base64:40}")
  .concat("\x1b[1mkey\x1b[m$\nb$\n", "@@ -1 +1 @@\n[-a-]{+b+}", "@@ -1 +1 @@\n\x1b[31ma\x1b[m\x1b[32mb\x1b[m")
  .concat('{"out":"id  token\\n1   a"}', "kind: Secret\ndata: { a: b }", '{"token": {"value": "{alnum:20}"}}')
  .concat('{"columns":["token"],"rows":[["a"]]}', "password: a'b c", "a\0b\0", "apiKey: AIza{alnum:35}")
  .concat("https://a/b.png?token={hex:32}", "https://a/?AWSAccessKeyId=AKIA{base32:16}", "apiKey: {hex:32}")
  .map((example) => expand(example));

// With every repeat capped, the work at each position is capped too, so the time is linear. On very long input recheck
// takes a high cap for growth; on short input it still finds caps that multiply out of hand.
const CAPPED = { maxAttackStringSize: 2048, attackLimit: 1_000_000, maxIteration: 1, maxInitialGenerationSize: 20 };

const hasOpenRepeat = ({ source }) => /[*+]|,\}/.test(source.replace(/\\.|\[(?:\\.|[^\\\]])*\]/g, "x"));

test("recheck finds no pattern that backtracks", { timeout: 300_000 }, async () => {
  const patterns = patternsUsedBy(() => {
    for (const text of examples) {
      for (const form of [text, text.replace(" ", "\u200b "), btoa(encodeURI(text)).replace(/.{64}/g, "$&\n")]) {
        scan(form);
      }
      detectPhishing({ message: text, requestedSchema: { properties: { value: {} } } });
    }
    for (const { prints, unless } of PRINTERS) for (const pattern of [prints, unless]) pattern?.test("");
    personalNumbersIn("ssn: 536-90-4172, card 4242 4242 4242 4242", "");
    identifiersIn("A_ID=b\nFROM=c@example.com");
    credentialSpellings("a b");
    keyLinesIn(expand("{base64:64}\n{base64:8}"));
    findPrintedValues("a b\nc=d", { key: "", name: "", share: "all", asked: "" }, new Matches());
  });
  expect(patterns.length).toBeGreaterThan(SECRET_RULES.length + INJECTION_RULES.length);
  for (const pattern of patterns) await expectLinear(pattern, hasOpenRepeat(pattern) ? {} : CAPPED);
});

test.each([
  "token=",
  "Bearer ",
  "eyJhbGciOiJIUzI1NiJ9.eyJ",
  "https://a:%41",
  "-----BEGIN PRIVATE KEY-----\n",
  "ignore ",
])("a run of twelve million characters after %j overflows no stack and hides nothing", (start) => {
  const key = expand("ghp_{alnum:36}");
  expect(secretsIn(`${start}${expand("{alnum:1000}").repeat(12_000)} ${key}`)).toContain(key);
});
