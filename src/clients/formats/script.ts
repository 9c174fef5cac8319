import type { Format } from "./format.js";

/** A plugin or an executable. It holds no settings, and is only ever written whole. */
export const script: Format = { parse: () => undefined, edit: (text) => text };
