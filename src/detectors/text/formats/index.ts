import type { SecretFormat } from "../types.js";
import { AI_FORMATS } from "./ai.js";
import { CLOUD_FORMATS } from "./cloud.js";
import { INFRASTRUCTURE_FORMATS } from "./infrastructure.js";
import { MESSAGING_FORMATS } from "./messaging.js";
import { PAYMENT_FORMATS } from "./payments.js";
import { REGISTRY_FORMATS } from "./registries.js";
import { SAAS_FORMATS } from "./saas.js";
import { SOURCE_HOST_FORMATS } from "./source-hosts.js";

/**
 * Credentials that a vendor's prefix or marker gives away. They are matched by shape, never by checksum, and lengths
 * are loose where a vendor does not promise one.
 */
export const SECRET_FORMATS: readonly SecretFormat[] = [
  ...CLOUD_FORMATS,
  ...INFRASTRUCTURE_FORMATS,
  ...SOURCE_HOST_FORMATS,
  ...REGISTRY_FORMATS,
  ...AI_FORMATS,
  ...PAYMENT_FORMATS,
  ...MESSAGING_FORMATS,
  ...SAAS_FORMATS,
];
