import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { scan, secretsIn } from "./support.js";

const key = expand("AKIA{base32:16}");
const noise = (length) => createHash("shake256", { outputLength: length }).update("noise").digest();
const wrap = (text, width, lineEnd) => text.match(new RegExp(`.{1,${width}}`, "g")).join(lineEnd);
const percent = (bytes) => bytes.toString("hex").replace(/../g, "%$&");

const ENCODERS = {
  base64: (bytes) => bytes.toString("base64"),
  base64url: (bytes) => bytes.toString("base64url"),
  "MIME base64": (bytes) => wrap(bytes.toString("base64"), 76, "\r\n"),
  "wrapped base64 in JSON": (bytes) => wrap(bytes.toString("base64"), 64, "\\n"),
  hex: (bytes) => bytes.toString("hex"),
  "wrapped upper-case hex": (bytes) => wrap(bytes.toString("hex").toUpperCase(), 60, "\n"),
  percent,
  "a URL component": (bytes) => encodeURIComponent(bytes.toString()),
};

describe.each(Object.entries(ENCODERS))("a secret in %s", (_name, encode) => {
  test("is masked whole when it is all there is", () => {
    const encoded = encode(Buffer.from(key));
    expect(secretsIn(`payload: "${encoded}"`)).toEqual([encoded]);
  });

  test("is found at any alignment, and gone once its span is masked", () => {
    const words = fc.string({ unit: fc.constantFrom(..."abc 日é\n"), maxLength: 120, size: "max" });
    fc.assert(
      fc.property(words, words, (before, after) => {
        const text = `data: ${encode(Buffer.from(`${before} ${key} ${after}`))}`;
        const { secrets } = scan(text);
        expect(secrets).toMatchObject([{ rule: "aws_access_key_id", value: key }]);
        expect(secrets[0].end - secrets[0].start).toBeLessThanOrEqual(3 * key.length);
        expect(secretsIn(`${text.slice(0, secrets[0].start)}[]${text.slice(secrets[0].end)}`)).toEqual([]);
      }),
      { seed: 1, numRuns: 200 },
    );
  });
});

test.each(["a/", "ab/", "abc/", "files/1/", "id_", "0x"])("an encoded secret is found after %s", (prefix) => {
  const encoded = Buffer.from(key).toString(prefix === "0x" ? "hex" : "base64");
  expect(secretsIn(`https://example.com/${prefix}${encoded}`)).toEqual([encoded]);
});

test("a password is found in an escaped URL", () => {
  const url = "postgres://app:Plum-5518@db.example.com/shop";
  expect(secretsIn(`?next=${encodeURIComponent(url)}`)).toEqual(["Plum-5518"]);
  expect(secretsIn(JSON.stringify({ url }).replaceAll("/", "\\/"))).toEqual(["Plum-5518"]);
});

test("only one level is decoded", () => {
  expect(secretsIn(btoa(btoa(key)))).toEqual([]);
});

describe("binary data", () => {
  const png = Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), noise(400)]).toString("base64");

  test.each([20, 300])("is not a key because its base64 looks like one at %i", (at) => {
    for (const lookalike of [`/${key}+`, expand("+AIza{alnum:35}/"), key]) {
      const url = `data:image/png;base64,${png.slice(0, at)}${lookalike}${png.slice(at + lookalike.length)}`;
      expect(secretsIn(`![logo](${url}) beside ${key}`)).toEqual([key]);
    }
  });

  test("is not a key because its base64url looks like one", () => {
    expect(secretsIn(expand("{base64url:300}-sk-{alnum:24}-{base64url:300}"))).toEqual([]);
  });

  test("raises nothing in two megabytes", () => {
    expect(scan(noise(1_500_000).toString("base64"))).toEqual({ secrets: [], credentials: [], injections: [] });
  });

  test("cannot be claimed by a label to hide a key", () => {
    expect(secretsIn(`data:image/png;base64,${btoa(key)}`)).toEqual([btoa(key)]);
    expect(secretsIn(`data:image/png;base64,${key}`)).toEqual([key]);
  });
});

test.each(["\n", "\r\n", "\t", "é", "密钥"])(
  "a key is found when the only escape is that of %j before it",
  (before) => {
    expect(secretsIn(`?q=line${encodeURIComponent(before)}${key}`)).toEqual([key]);
  },
);

test("a key is found in and after the byte escapes of a string literal", () => {
  const escaped = Buffer.from(key).toString("hex").replace(/../g, "\\x$&");
  expect(secretsIn(`printf '${escaped}'`)).toEqual([escaped]);
  expect(secretsIn(`b'\\x14${key}\\x00'`)).toEqual([key]);
});

test.each(["base64", "hex"])("a key is found deep in long %s, before and after binary data", (encoding) => {
  const text = Buffer.from(`${"Déjà vu, all over again. ".repeat(500)}${key} `);
  const { secrets } = scan(Buffer.concat([text, noise(3001), text]).toString(encoding));
  expect(secrets).toMatchObject([{ value: key }, { value: key }]);
});
