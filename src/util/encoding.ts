import { isUtf8 } from "node:buffer";

export type TextEncoding = "utf8" | "utf16le" | "latin1";

/** An encoding in which these bytes survive being read and written again. Latin-1 does that for any bytes. */
export function encodingOf(bytes: Buffer): TextEncoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0) return "utf16le";
  return isUtf8(bytes) ? "utf8" : "latin1";
}

/**
 * The characters by which `bytes` show in base64, when `offset` other bytes of their first group of three come first.
 * The first and the last character may share bits with the neighbours, and are then left out.
 */
export function base64Core(bytes: Buffer, offset: 0 | 1 | 2): string {
  const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  return whole.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}
