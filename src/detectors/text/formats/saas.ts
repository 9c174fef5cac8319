import type { SecretFormat } from "../types.js";
import { NOT_WORDS } from "./not-words.js";

/** Tools that teams work in. */
export const SAAS_FORMATS: readonly SecretFormat[] = [
  {
    id: "notion_token",
    why: "A Notion token reads and changes the pages shared with it.",
    keywords: ["ntn_", "secret_"],
    pattern: /ntn_[A-Za-z\d]{40,50}|(?<!_)secret_[A-Za-z\d]{43}/,
    reference: "https://github.com/makenotion/notion-mcp-server/blob/HEAD/README.md",
    examples: { match: ["ntn_{digits:11}{alnum:35}", "secret_{alnum:43}"], pass: ["ntn_****", "secret_access_key"] },
  },
  {
    id: "linear_api_key",
    why: "A Linear key acts as its user in a workspace.",
    keywords: ["lin_api_", "lin_oauth_"],
    pattern: /lin_(?:api|oauth)_[A-Za-z\d]{32,64}/,
    reference:
      "https://docs.gitguardian.com/secrets-detection/secrets-detection-engine/detectors/specifics/linear_api_key",
    examples: { match: ["lin_api_{alnum:40}", "lin_oauth_{hex:64}"], pass: ["lin_api_your_key_here"] },
  },
  {
    id: "figma_token",
    why: "A Figma token reads its user's files.",
    keywords: ["figd_"],
    pattern: new RegExp(String.raw`figd_${NOT_WORDS}[\w-]{38,60}`),
    reference: "https://github.com/figma/code-connect/blob/HEAD/cli/src/connect/__test__/e2e/test_wizard_e2e.ts",
    examples: { match: ["figd_{base64url:40}"], pass: ["figd_123"] },
  },
  {
    id: "airtable_token",
    why: "An Airtable token reads and changes its user's bases.",
    keywords: ["pat"],
    pattern: /pat[A-Za-z\d]{14}\.[\da-f]{64}/,
    reference: "https://github.com/gitleaks/gitleaks/blob/HEAD/config/gitleaks.toml",
    examples: { match: ["pat{alnum:14}.{hex:64}"], pass: ["pat{alnum:14}"] },
  },
  {
    id: "hubspot_token",
    why: "A HubSpot token reads and changes an account's contacts.",
    keywords: ["pat-na", "pat-eu", "pat-ap"],
    pattern: /pat-(?:na|eu|ap)\d-[\da-f]{8}-[\da-f-]{27}/,
    reference: "https://github.com/mongodb/kingfisher/blob/HEAD/data/rules/hubspot.yml",
    examples: {
      match: ["pat-na1-{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
      pass: ["compat-na1-{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
    },
  },
  {
    id: "salesforce_access_token",
    why: "A Salesforce access token acts as its user in an organisation.",
    keywords: ["00D"],
    pattern: /00D[A-Za-z\d]{12,15}![\w.]{60,200}/,
    reference: "https://github.com/forcedotcom/sfdx-core/blob/HEAD/src/util/sfdc.ts",
    examples: { match: ["00D{alnum:12}!AQ{alnum:40}.{alnum:50}"], pass: ["00D{alnum:15}"] },
  },
  {
    id: "dropbox_token",
    why: "A Dropbox token reads and changes its user's files.",
    keywords: ["sl."],
    pattern: /sl\.(?:u\.)?[\w-]{130,2000}/,
    reference: "https://github.com/trufflesecurity/trufflehog/blob/HEAD/pkg/detectors/dropbox/dropbox.go",
    examples: { match: ["sl.{base64url:140}", "sl.u.{base64url:1200}"], pass: ["ssl.create_default_context"] },
  },
  {
    id: "postman_api_key",
    why: "A Postman key reads its user's collections and environments.",
    keywords: ["PMAK-"],
    pattern: /PMAK-[A-Za-z\d]{24}-[A-Za-z\d]{34}/,
    reference: "https://github.com/postmanlabs/postman-mcp-server/blob/HEAD/src/telemetry/client.ts",
    examples: { match: ["PMAK-{hex:24}-{hex:34}"], pass: ["PMAK-..."] },
  },
  {
    id: "posthog_personal_key",
    why: "A PostHog personal key or OAuth token reads an organisation's analytics.",
    keywords: ["phx_", "phs_", "pha_", "phr_"],
    pattern: /ph[xsar]_[A-Za-z\d]{40,56}/,
    reference: "https://github.com/PostHog/posthog/blob/HEAD/posthog/models/utils.py",
    examples: { match: ["phx_{alnum:47}", "pha_{alnum:43}", "phr_{alnum:43}"], pass: ["phc_{alnum:43}"] },
  },
  {
    id: "mapbox_secret_token",
    why: "A Mapbox secret token changes an account's maps and tokens.",
    keywords: ["sk.eyJ"],
    pattern: /sk\.eyJ[\w-]{20,300}\.[\w-]{20,24}/,
    reference: "https://github.com/mapbox/parse-mapbox-token/blob/HEAD/test.js",
    examples: { match: ["sk.eyJ{alnum:60}.{base64url:22}"], pass: ["pk.eyJ{alnum:60}.{alnum:22}"] },
  },
];
