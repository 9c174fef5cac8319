import { open } from "node:fs/promises";
import { errorCode } from "../util/errors.js";

/** The file has moved on, or its file system has no way to flush it. */
const HARMLESS = ["ENOENT", "EINVAL", "ENOTSUP", "ENOSYS"];

/** Resolves once the file's contents are on the disk itself, whichever process wrote them. */
export function flushFile(path: string): Promise<void> {
  // Windows flushes only what is open for writing.
  return flush(path, "r+");
}

/** The same for the names in a folder. Windows neither needs nor allows it. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform !== "win32") await flush(path, "r");
}

async function flush(path: string, flags: string): Promise<void> {
  try {
    const file = await open(path, flags);
    await file.datasync().finally(() => file.close());
  } catch (error) {
    if (!HARMLESS.includes(errorCode(error) ?? "")) throw error;
  }
}
