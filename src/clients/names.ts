/** Only what every client accepts in a tool's name, and never the `__` that ends the server's part. */
export function legalName(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const joined = plain.replace(/[^\w-]+/g, "-").replace(/_{2,}/g, "_");
  return /[^_-](?:.*[^_-])?/.exec(joined)?.[0] ?? "server";
}

/** Whether the guard exposes a `server__tool` without changing it. */
export function isPlainToolName(name: string): boolean {
  return /^[\w-]{1,46}$/.test(name);
}

/** `name`, or the first of `name-2`, `name-3`… that is free. */
export function freeName(name: string, isTaken: (name: string) => boolean, stem = `${name}-`): string {
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${stem}${number}`;
  return candidate;
}
