// Stands in for a browser: it notes that it was opened, and follows the page's redirects.
import { writeFileSync } from "node:fs";

const page = process.argv.at(-1);
writeFileSync("browser-opened", page);
await fetch(page);
