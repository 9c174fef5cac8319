import { createScanner } from "../../../src/detectors/text/scanner.js";

export const { scan } = createScanner({ secrets: [], injection: [] });

const textsOf = (list) => (text: string, key?: string) =>
  scan(text, key)[list].map(({ start, end }) => text.slice(start, end));

export const secretsIn = textsOf("secrets");
export const credentialsIn = textsOf("credentials");
export const injectionsIn = textsOf("injections");
