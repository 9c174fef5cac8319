import { isUtf8 } from "node:buffer";

export type TextEncoding = "utf8" | "utf16le" | "latin1";

/** An encoding in which these bytes survive being read and written again. Latin-1 does that for any bytes. */
export function encodingOf(bytes: Buffer): TextEncoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe && bytes.length % 2 === 0) return "utf16le";
  return isUtf8(bytes) ? "utf8" : "latin1";
}
