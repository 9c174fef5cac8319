import fc from "fast-check";
import { expect, test } from "vitest";
import { hostsOfAddress } from "../../src/classify/url.js";

const hosts = (address: string) => hostsOfAddress(address).map(({ host, known }) => (known ? host : "unknown"));

test.each([
  ["https://API.Example.com:8443/a?b#c", "api.example.com"],
  ["https://example.com@other.test/", "other.test"],
  ["https://example.com:pass@word@other.test/", "other.test"],
  ["https://other.test#@example.com", "other.test"],
  ["https://other.test?@example.com", "other.test"],
  ["https://example.com\\@other.test/", "example.com other.test"],
  ["https://other.test\\.example.com/", "other.test"],
  ["https:other.test", "other.test"],
  ["https:\\\\other.test", "other.test"],
  [" ht\ttps://oth\ner.test", "other.test"],
  ["//other.test/a", "other.test"],
  ["view-source:https://other.test", "other.test"],
  ["https://example.com./", "example.com"],
  ["https://ex%61mple.com", "example.com"],
  ["https://bücher.test", "xn--bcher-kva.test"],
  ["https://example。com", "example.com"],
  ["http://3221225985/", "192.0.2.1"],
  ["http://0xC0.0.02.1/", "192.0.2.1"],
  ["http://[::ffff:192.0.2.1]:80/", "192.0.2.1"],
  ["http://[2001:DB8:0::1]:80/", "2001:db8::1"],
  ["2001:db8::1", "2001:db8::1"],
  ["ssh://git@Example.com:22/a.git", "example.com"],
  ["git+https://example.com/a.git", "example.com"],
  ["git@example.com:team/a.git", "example.com"],
  ["postgres://app@db.example.com/app", "db.example.com"],
  ["example.com/a", "example.com"],
  ["localhost:3000/a", "localhost"],
  ["example.com:x@other.test", "other.test"],
  ["https://example.com/a b", "example.com"],
  ["example.com, other.test", "example.com other.test"],
  ["https://$HOST/a", "unknown"],
  ["https://{other.test,a}.example.com", "unknown"],
  ["https://exa mple.com", "unknown"],
  ["about:blank", ""],
  ["data:text/plain,https://example.com", ""],
  ["memo://insights", ""],
  ["/users/1", ""],
])("%j leads to %j", (address, expected) => {
  expect(hosts(address).join(" ")).toBe(expected);
});

test("the host that a standard parser finds is never missed", () => {
  const pieces = fc.array(fc.constantFrom("a.test", "b.test", ..."@:/\\?#.", "80", "%40", "\t"), { maxLength: 7 });
  const property = fc.property(pieces, (parts) => {
    const url = `https://${parts.join("")}`;
    fc.pre(URL.canParse(url));
    expect(hosts(url)).toContain(new URL(url).hostname.replace(/\.$/, ""));
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});
