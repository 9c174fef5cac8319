import { setOf } from "../../../classify/words.js";
import { splitWords } from "../chars.js";
import { isCounting } from "./randomness.js";

// Long enough that a real key holds one less than once in 100,000.
const FILLER = /x{6}|X{6}|0{12}|\*{3}|\.{3}|\u2026|\u2022|[-_]x{4}(?:[-_]|$)|[-_]X{4}(?:[-_]|$)/;
const DUMMY_MARKER =
  /example(?!\.)|placeholder|redacted|change[-_]?(?:me|this)|replace[-_]?(?:me|this|with)|your[-_]?(?:[a-z]{2,12}[-_])?(?:api|key|token|secret|pass|access|own)|(?:key|token|secret|password)[-_]?(?:goes[-_]?)?here/i;

/** What manuals and development set-ups use for a password. */
const DUMMY_WORDS = setOf(`a abc access account actual admin always an and anonymous api app auth auto bar baz
  bearer client correct credential credentials database db def default demo dev
  development disabled dummy empty enabled enter example fake false foo foobar go goes
  guest here hidden id incorrect insert invalid is key local localhost long mariadb masked
  minio minioadmin mock mongo mongodb my mypass mypasswd mypassword mysecret
  mysecretpassword mysql name never new nil no none not null oauth of old optional or
  other pass passphrase passwd password postgres postgresql private prod production prompt
  pw pwd qwerty rabbitmq random real redis refresh required root sample secret secure
  server set some string strong test testing testpass testpassword the this to todo token
  true undefined unknown unset user username valid value very word wrong x xx xxx xxxx
  xxxxx xyz yes your yourpassword yyy zzz`);

/** Whether a value holds filler or a word that marks it as a dummy. This applies to vendors' formats too. */
export function isMarkedAsDummy(value: string): boolean {
  return FILLER.test(value) || DUMMY_MARKER.test(value);
}

/** Whether a value is a dummy or a well-known default, like `password123`, `my-api-key` or `abcdef`. */
export function isDummy(value: string): boolean {
  return isMarkedAsDummy(value) || isCounting(value) || isStockWords(value);
}

export function isStockWords(value: string): boolean {
  const plain = value.replace(/%[\dA-F]{2}/g, " ");
  return /^[\w .:@-]+$/.test(plain) && splitWords(plain).every((word) => DUMMY_WORDS.has(word) || isFillerNumber(word));
}

function isFillerNumber(word: string): boolean {
  return /^\d+$/.test(word) && isCounting(word);
}
