/**
 * The characters by which `bytes` show in base64, when `offset` other bytes of their first group of three come first.
 * The first and the last character may share bits with the neighbours, and are then left out.
 */
export function base64Core(bytes: Buffer, offset: 0 | 1 | 2): string {
  const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  return whole.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
}
