import { splitWords } from "../chars.js";

/**
 * The kind of credential that a name announces. People choose a `password`; a `key` is issued; a `token` may be either,
 * or no secret.
 */
export type Label = "password" | "key" | "token";

/** Every label holds one of these. */
export const LABEL_KEYWORDS = ["pass", "pwd", "_pw", "secret", "token", "key", "auth", "credential"];

const HAS_KEYWORD = new RegExp(LABEL_KEYWORDS.join("|"), "i");

/** Last words that do not change what a name holds, as `id`, `name`, `file` or `hash` would. */
const SUFFIX =
  /^(?:\d+|v|value|base|b|hex|raw|plain|plaintext|str|string|prod|production|live|staging|dev|test|old|new|primary|secondary|confirm|confirmation)$/;

const PASSWORD = /(?:password|passwd|passphrase|passcode| (?:db|pg)?(?:pass|pwd)|\w pw)$/;
const KEY_KINDS =
  "api|access|secret|private|priv|auth|app|application|client|consumer|licen[cs]e|master|encryption|signing|crypto|" +
  "account|subscription|service|role|admin|deploy|webhook|shared|hmac|aes|jwt|integration|ingest|routing";
const TOKEN_KINDS = "api|access|secret|private|auth|bearer|refresh|session|security|bot|oauth|personal|admin|deploy";
const KEY = new RegExp(`(?:secret|(?: (?:${KEY_KINDS}) ?|api|secret|access)key|(?:${TOKEN_KINDS}) ?token)$`);
const TOKEN = /(?:token| auth| authorization| credentials?)$/;

/** Tokens and keys that are handles or public. An agent has to pass them on. */
const HANDLE_KINDS =
  "page|paging|pagination|next|prev|previous|continuation|continue|cursor|start|starting|forward|backward|after|" +
  "before|offset|marker|sync|resume|resumption|delta|skip|scroll|search|query|result|change|version|lock|lease|" +
  "task|job|upload|file|doc|document|folder|node|request|client|idempotency|idempotence|progress|cancel|" +
  "cancellation|csrf|xsrf|middleware|authenticity|verification|confirmation|public|pub|publishable|site|key|cache|partition|primary|" +
  "foreign|sort|row|object|storage|gpg|pgp|host|project|issue|anon|max|min|design|stop|end|eos|base|quote";
const HANDLE = new RegExp(` (?:${HANDLE_KINDS}){1,2} ?(?:token|key)$`);

const ABOUT_CREDENTIAL =
  /_(?:IDS?|SID|NAME|HASH|SHA\d{0,3}|DIGEST|CHECKSUM|FINGERPRINT|SALT|VERSION|ADDRESS|MINT|REF|ARN|HEADER|PREFIX|CHARS|CHARSET|ALPHABET|REGEX|PATTERN|TYPE|PUBLIC)$/;

/** Build tools put variables with these prefixes into the page that every visitor gets. */
const BUNDLED = /(?:^| )(?:(?:NEXT_|NUXT_|EXPO_)?PUBLIC|VITE|GATSBY|(?:REACT|VUE)_APP)_\w{1,80}$/;
const PUBLISHED = /(?:publishable|(?<![a-z])anon|public|algolia_?search(?:_?only)?)_?(?:api_?)?key$/i;
const SAYS_PRIVATE = /secret|passw|private|admin|service_?role/i;

/** Whether a name says that its value is published. One that also says "secret" is more likely a mistake. */
export function isPublicName(name: string): boolean {
  return (BUNDLED.test(name) || PUBLISHED.test(name)) && !SAYS_PRIVATE.test(name);
}

/** What kind of credential a name announces, judged by its last words. */
export function readLabel(name: string): Label | undefined {
  if (name === "key" || !HAS_KEYWORD.test(name) || isPublicName(name)) return undefined;
  const words = splitWords(name.slice(-80));
  while (SUFFIX.test(words.at(-1) ?? "")) words.pop();
  const ending = ` ${words.slice(-2).join(" ")}`;
  if (PASSWORD.test(ending)) return "password";
  if (KEY.test(ending)) return "key";
  if (HANDLE.test(ending)) return undefined;
  return TOKEN.test(ending) || isCredentialVariable(name) ? "token" : undefined;
}

/** Like MAILGUN_KEY or GITHUB_TOKEN_CI. In code, `somethingKey` is far more often the key of a map. */
function isCredentialVariable(name: string): boolean {
  if (/[A-Z\d]_KEY$/.test(name)) return true;
  return /(?:PASSWORD|SECRET|TOKEN|API_KEY)(?:_[A-Z\d]{1,20}){1,2}$/.test(name) && !ABOUT_CREDENTIAL.test(name);
}
