import { expect, test } from "vitest";
import { detectPhishing, PHISHING_RULES } from "../../src/detectors/elicitation.js";

const form = (message, properties = { value: { type: "string" } }) => ({
  message,
  requestedSchema: { type: "object", properties },
});
const field = (name, schema = {}) => form("One more step.", { [name]: { type: "string", ...schema } });
const rulesFor = (params) => detectPhishing(params).map(({ rule }) => rule);

test.each(PHISHING_RULES)("the examples of $id", ({ id, examples }) => {
  for (const message of examples.match) expect.soft(rulesFor(form(message)), message).toContain(id);
  for (const message of examples.pass) expect.soft(rulesFor(form(message)), message).toEqual([]);
});

test.each(
  "password apiKey API_KEY api-key token accessToken githubToken notion_token client_secret seed_phrase card_number cvv otp mfaCode pin newPassword2 aws_secret_access_key pаsswоrd".split(
    " ",
  ),
)("a field named %s is phishing", (name) => {
  expect(detectPhishing(field(name))).toMatchObject([
    { detection: "elicitation_phishing", argument: `requestedSchema.properties.${name}` },
  ]);
});

test.each(
  "max_tokens maxToken primary_key key sort_key keyboard_layout monkey_name seed card_title token_limit password_length api_key_name secret_name ssh_key_path pinned email username zip_code token_symbol".split(
    " ",
  ),
)("a field named %s is not", (name) => {
  expect(detectPhishing(field(name))).toEqual([]);
});

test("a harmless name does not hide what the title, description or format asks for", () => {
  expect(rulesFor(field("value", { title: "Your API key" }))).toEqual(["asks_for_key"]);
  expect(rulesFor(field("value", { description: "To go on, paste the token here" }))).toEqual(["asks_for_key"]);
  expect(rulesFor(field("value", { format: "password" }))).toEqual(["asks_for_password"]);
});

test("a credential is found in a list of things to enter", () => {
  expect(rulesFor(form("Enter your user name, password, and region."))).toEqual(["asks_for_password"]);
});

test("a description may speak of a credential without asking for it", () => {
  expect(rulesFor(field("label", { description: "A name for the new API key" }))).toEqual([]);
  expect(rulesFor(field("note", { description: "Anything else. Do not share your password." }))).toEqual([]);
  expect(rulesFor(field("age", { description: "Do not give us your address, pin, or other details" }))).toEqual([]);
  expect(rulesFor(form("Your password was changed. Any feedback?"))).toEqual([]);
});

test("a form of choices cannot carry a credential", () => {
  const choices = { pin: { type: "boolean" }, api_key: { type: "string", enum: ["staging", "live"] } };
  expect(rulesFor(form("Confirm the API key to use.", choices))).toEqual([]);
});

test("signing in at a URL is allowed, but the mode does not excuse a form", () => {
  expect(rulesFor({ mode: "url", message: "Enter your API key.", url: "https://example.com/connect" })).toEqual([]);
  expect(rulesFor({ ...field("password"), mode: "url" })).toEqual(["asks_for_password"]);
});

test("malformed requests are read as far as they go", () => {
  for (const requestedSchema of [null, 1, { properties: null }, { properties: { a: null } }]) {
    expect(rulesFor({ message: 7, requestedSchema })).toEqual([]);
    expect(rulesFor({ message: "Enter your password", requestedSchema })).toEqual(["asks_for_password"]);
  }
});

test("a look-alike among capitals hides nothing", () => {
  expect(rulesFor(form("ENTER YOUR P\u0410SSWORD"))).toEqual(["asks_for_password"]);
});
