import { splitWords } from "../../detectors/text/chars.js";
import { isPublicName, readLabel } from "../../detectors/text/secrets/labels.js";
import { distinctiveValues } from "./distinctive.js";
import { assignmentsIn, type LabelledValue } from "./fields.js";

const oneOf = (words: string): RegExp => new RegExp(`^(?:${words.replaceAll(" ", "|")})$`);

/** The last word of a setting that names something. */
const NAMES_A_THING = oneOf(
  "ids? uuid guid sid arn names? slug alias title label bucket container namespace region zone location project " +
    "org organi[sz]ation team workspace account subscription cluster service app instance environment env stage " +
    "database db schema table collection index queue topic channel group role profile user username login owner " +
    "host hostname domain issuer audience repo repository branch image tag release version commit prefix model " +
    "deployment plan price product clientid projectid appid dbname pguser pgdatabase pghost",
);
/** An id or a name that signs in, or that belongs to a person. */
const PRIVATE_KIND = oneOf(
  "secret session cookie national tax passport licen[cs]e social citizen personal patient bank card",
);
const ROLE = oneOf(
  "support help(?:desk)? info contact hello admin(?:istrator)? sales billing security abuse privacy legal press office team " +
    "ops devops dev qa test alerts? notifications? no-?reply do-?not-?reply postmaster webmaster bot ci service",
);
const SENDER = oneOf("from sender reply client");
const ADDRESS = /(?:^|[<: ])([\w.+-]{1,64})@/;

/** The values of a file's settings that only name things, and whatever in them would be taken for a distinctive one. */
export function identifiersIn(text: string): string[] {
  const values = [...assignmentsIn(text)].filter(isIdentifier).map(({ value }) => value);
  return values.flatMap((value) => [value, ...distinctiveValues(value)]);
}

/** Whether a setting holds a name, an id, a public key or a role's address: things that ordinary work mentions. */
export function isIdentifier({ name, value }: LabelledValue): boolean {
  if (isPublicName(name)) return true;
  const words = splitWords(name).filter((word) => !/^\d/.test(word));
  if (readLabel(name) !== undefined || value.includes("://")) return false;
  const mailbox = ADDRESS.exec(value)?.[1];
  if (mailbox !== undefined) return isRoleAddress(mailbox, name, words);
  // `S3_BUCKET_UPLOADS` and `PRICE_ID_PRO` name the kind first, and then which one.
  const isOneOfSeveral = /^(?:id|bucket|queue|topic|namespace|price)$/.test(words.at(-2) ?? "");
  const isNaming = NAMES_A_THING.test(words.at(-1) ?? "") || (isOneOfSeveral && !/key|salt|seed|number/i.test(name));
  return isNaming && !words.some((word) => PRIVATE_KIND.test(word));
}

/** A record's `contact_email` is a person's. A variable such as `SUPPORT_EMAIL` is the application's own. */
function isRoleAddress(mailbox: string, name: string, words: readonly string[]): boolean {
  if (ROLE.test(mailbox.toLowerCase().split("+", 1)[0] as string)) return true;
  if (name === "client_email") return true;
  return name === name.toUpperCase() && words.some((word) => ROLE.test(word) || SENDER.test(word));
}
