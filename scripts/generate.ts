// Writes the files that are derived from the source. A test fails if they are out of date.
import { writeFileSync } from "node:fs";
import { generatedFiles } from "./generated-files.js";

for (const [file, text] of Object.entries(generatedFiles())) writeFileSync(file, text);
