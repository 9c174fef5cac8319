import type { Rule } from "../../rule.js";
import { SECRET_FORMATS } from "../formats/index.js";
import { KUBERNETES_SECRET } from "../structures/kubernetes.js";
import { PAIR_KEYWORD_RULE } from "../structures/pairs.js";
import { ROWS_KEYWORD_RULE } from "../structures/rows.js";
import { TABLE_SECRET } from "../structures/table-cells.js";
import type { KeywordRule } from "../types.js";
import { ASSIGNED_SECRET, ASSIGNMENT_KEYWORD_RULE } from "./assignment.js";
import { BASIC_CREDENTIALS, BEARER_TOKEN } from "./authorization.js";
import { COMMAND_PASSWORD } from "./command.js";
import { CONNECTION_STRING_PASSWORD, URL_PASSWORD, URL_TOKEN } from "./connection.js";
import { JWT } from "./jwt.js";
import { PRIVATE_KEY } from "./private-key.js";
import { compileFormat } from "./vendor.js";

const RULES_WITH_KEYWORDS = [
  PRIVATE_KEY,
  JWT,
  URL_PASSWORD,
  BEARER_TOKEN,
  BASIC_CREDENTIALS,
  COMMAND_PASSWORD,
  KUBERNETES_SECRET,
  TABLE_SECRET,
];

export const SECRET_RULES: readonly Rule[] = [
  ...SECRET_FORMATS,
  ...RULES_WITH_KEYWORDS,
  URL_TOKEN,
  CONNECTION_STRING_PASSWORD,
  ASSIGNED_SECRET,
];

export const SECRET_KEYWORD_RULES: readonly KeywordRule[] = [
  ...SECRET_FORMATS.map(compileFormat),
  ...RULES_WITH_KEYWORDS,
  ASSIGNMENT_KEYWORD_RULE,
  PAIR_KEYWORD_RULE,
  ROWS_KEYWORD_RULE,
];
