import type { Rule } from "../../rule.js";
import { SECRET_FORMATS } from "../formats/index.js";
import type { Probe } from "../probe.js";
import { ASSIGNED_SECRET, ASSIGNMENT_PROBE } from "./assignment.js";
import { BASIC_CREDENTIALS, BEARER_TOKEN } from "./authorization.js";
import { COMMAND_PASSWORD } from "./command.js";
import { CONNECTION_STRING_PASSWORD, URL_PASSWORD } from "./connection.js";
import { JWT } from "./jwt.js";
import { PRIVATE_KEY } from "./private-key.js";
import { probeFormat } from "./vendor.js";

const PROBING_RULES = [PRIVATE_KEY, JWT, URL_PASSWORD, BEARER_TOKEN, BASIC_CREDENTIALS, COMMAND_PASSWORD];

export const SECRET_RULES: readonly Rule[] = [
  ...SECRET_FORMATS,
  ...PROBING_RULES,
  CONNECTION_STRING_PASSWORD,
  ASSIGNED_SECRET,
];

export const SECRET_PROBES: readonly Probe[] = [...SECRET_FORMATS.map(probeFormat), ...PROBING_RULES, ASSIGNMENT_PROBE];
