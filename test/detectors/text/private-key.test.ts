import { describe, expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { ed25519Key, p256Key, pemOf, rsaKey } from "../../support/fake-keys.js";
import { secretsIn } from "./support.js";

const rsa = pemOf(rsaKey(1024), { type: "pkcs1" }).trim();
const lines = rsa.split("\n");
const bodyOf = (pem) => pem.split("\n").filter((line) => /^[\w+/=]+$/.test(line));
/** With the headers that OpenSSL writes, and made-up ciphertext, since its own differs at every run. */
const encrypted = [
  lines[0],
  `Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,${expand("{hex:32}").toUpperCase()}\n`,
  expand(`${"{base64:64}\n".repeat(12)}{base64:42}A=`),
  lines.at(-1),
].join("\n");

describe.each([
  ["RSA", rsa],
  ["encrypted", encrypted],
  ["EC", pemOf(p256Key(), { type: "sec1" }).trim()],
  ["Ed25519", pemOf(ed25519Key()).trim()],
])("a whole %s key", (_kind, pem) => {
  test.each([
    ["as it is", (key) => key],
    ["with CRLF", (key) => key.replaceAll("\n", "\r\n")],
    ["in JSON", (key) => key.replaceAll("\n", "\\n")],
    ["in JSON twice", (key) => key.replaceAll("\n", "\\\\n")],
    ["in PHP's JSON", (key) => key.replaceAll("\n", "\\n").replaceAll("/", "\\/")],
    ["indented", (key) => key.replaceAll("\n", "\n        ")],
    ["with line numbers", (key) => key.replaceAll("\n", (_, at) => `\n   ${at}\t`)],
    ["as grep prints it", (key) => key.replaceAll("\n", (_, at) => `\ndeploy/keys/server.pem:${at}:`)],
    ["with a long margin", (key) => key.replaceAll("\n", `\n${"log - ".repeat(25)}`)],
    ["as joined strings", (key) => key.replaceAll("\n", '\\n" +\n  "')],
    ["on one line", (key) => key.replaceAll("\n", " ")],
    ["with a folder in the margin", (key) => key.replaceAll("\n", "\nservices/api2/deploy/keys.pem:")],
    ["as added lines of a diff", (key) => key.replaceAll("\n", "\n+")],
    ["as removed lines of a diff", (key) => key.replaceAll("\n", "\n-")],
    ["as cat -A prints it", (key) => key.replaceAll("\n", "^M$\n")],
  ])("is one secret a line, and nothing of the margin, %s", (_form, write) => {
    expect(secretsIn(`private_key = "${write(pem)}"\nport = 1`)).toEqual(bodyOf(pem).map(write));
  });
});

test.each([1, 2, 3, 4, 7, 11, 12, 13, 47, 48])("a last line of %i bytes is found under any margin", (bytes) => {
  const body = Buffer.from(expand(`{hex:${2 * (96 + bytes)}}`), "hex")
    .toString("base64")
    .match(/.{1,64}/g);
  for (const margin of ["\n", "\n  12\t", "\n12 ", "\n+", "\\n", "\r\n    ", "\nkey.pem:7:"]) {
    expect(secretsIn([lines[0], ...body, lines.at(-1)].join(margin)), margin).toEqual(body);
    expect(secretsIn([lines[0], ...body].join(margin)), margin).toEqual(body);
  }
});

test("the text between two keys stays", () => {
  expect(secretsIn(`${rsa}\nand also\n${rsa}`)).toEqual([...bodyOf(rsa), ...bodyOf(rsa)]);
});

test("a key that is cut off is masked as far as it goes", () => {
  const head = lines.slice(0, 4).join("\n");
  expect(secretsIn(`${head}\n[output truncated]`)).toEqual(bodyOf(head));
  expect(secretsIn(`${head}\n${lines[4].slice(0, 10)}`)).toEqual([...bodyOf(head), lines[4].slice(0, 10)]);
});

test("the tail of a key is masked without its header", () => {
  const tail = lines.slice(-4).join("\n");
  expect(secretsIn(`$ tail -4 server.pem\n${tail}\n`)).toEqual(bodyOf(tail));
});

test("a key in base64, as a cluster's config holds it, is masked", () => {
  const encoded = btoa(rsa);
  const shown = secretsIn(`client-key-data: ${encoded}`).reduce(
    (text, part) => text.replace(part, "A".repeat(part.length)),
    encoded,
  );
  expect(atob(shown).replace(/[^ -~]/g, "")).toMatch(/^-+BEGIN RSA PRIVATE KEY-+.{0,30}-END RSA PRIVATE KEY-+$/);
});

test("code that only names the markers is left alone", () => {
  const code = `const HEADER = "${lines[0]}";\nconst body = encodeAsBase64WithLineBreaks(der);\nconst FOOTER = "${lines.at(-1)}";`;
  expect(secretsIn(code)).toEqual([]);
});
