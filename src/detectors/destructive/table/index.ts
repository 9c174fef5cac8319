import type { Kind } from "../row.js";
import { INFRASTRUCTURE } from "./infrastructure.js";

/** The first row that matches names the finding. No row repeats what `dangerous_command` blocks. */
export const KINDS: readonly Kind[] = [INFRASTRUCTURE];
