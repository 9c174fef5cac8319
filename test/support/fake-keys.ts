import { checkPrimeSync, createECDH, createPrivateKey } from "node:crypto";
import { expand } from "./fake.js";

// Real private keys. Unlike those of generateKeyPair, they are the same at every run.

export const ed25519Key = () => fromJwk({ kty: "OKP", crv: "Ed25519", d: expand("{base64url:42}A"), x: "" });

export function p256Key() {
  const d = expand("{base64url:42}A", 1);
  const curve = createECDH("prime256v1");
  curve.setPrivateKey(d, "base64url");
  const [x, y] = [1, 33].map((at) => curve.getPublicKey().toString("base64url", at, at + 32));
  return fromJwk({ kty: "EC", crv: "P-256", d, x, y });
}

export function rsaKey(bits = 2048) {
  const e = 65_537n;
  const [p, q] = [1, 2].map((seed) => primeFrom(BigInt(`0x${expand(`e{hex:${bits / 8 - 2}}1`, seed)}`)));
  const d = inverse(e, (p - 1n) * (q - 1n));
  const numbers = { n: p * q, e, d, p, q, dp: d % (p - 1n), dq: d % (q - 1n), qi: inverse(q, p) };
  return fromJwk({ kty: "RSA", ...Object.fromEntries(Object.entries(numbers).map(([name, n]) => [name, encode(n)])) });
}

export const pemOf = (key, encoding = {}) => key.export({ format: "pem", type: "pkcs8", ...encoding });

const fromJwk = (key) => createPrivateKey({ format: "jwk", key });

function primeFrom(odd) {
  let candidate = odd;
  while (!checkPrimeSync(candidate)) candidate += 2n;
  return candidate;
}

/** The number that `value` is multiplied by to leave 1 over `modulus`. */
const inverse = (value, modulus) =>
  value === 1n ? 1n : modulus - (inverse(modulus % value, value) * modulus - 1n) / value;

function encode(number) {
  const hex = number.toString(16);
  return Buffer.from(hex.length % 2 ? `0${hex}` : hex, "hex").toString("base64url");
}
