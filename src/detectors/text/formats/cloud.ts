import type { SecretFormat } from "../types.js";
import { NOT_WORDS } from "./not-words.js";

/** Clouds and hosting. */
export const CLOUD_FORMATS: readonly SecretFormat[] = [
  {
    id: "aws_access_key_id",
    why: "An AWS access key id is half of a login to an AWS account.",
    keywords: ["AKIA", "ASIA", "ABIA", "ACCA"],
    pattern: /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}/,
    reference: "https://github.com/awslabs/git-secrets/blob/HEAD/git-secrets",
    examples: { match: ["AKIA{base32:16}", "ASIA{upper:16}"], pass: ["AROA{base32:16}", "ASIA_PACIFIC_REGION_ONE"] },
  },
  {
    id: "aws_bedrock_api_key",
    why: "An Amazon Bedrock API key runs models at its owner's cost.",
    keywords: ["ABSK", "bedrock-api-key-"],
    pattern: /(?:ABSK|bedrock-api-key-)[A-Za-z\d+/]{100,4000}={0,2}/,
    reference: "https://github.com/awslabs/git-secrets/blob/HEAD/README.rst",
    examples: { match: ["ABSK{base64:126}==", "bedrock-api-key-{base64:600}"], pass: ["bedrock-api-key-rotation"] },
  },
  {
    id: "google_api_key",
    why: "A Google API key spends a Google Cloud project's quota.",
    keywords: ["AIza"],
    pattern: /AIza[\w-]{35}/,
    reference:
      "https://github.com/google-gemini/gemini-cli/blob/HEAD/packages/core/src/services/environmentSanitization.ts",
    examples: { match: ["AIzaSy{base64url:33}", "AIza{alnum:35}"], pass: ["AIzaSy..."] },
  },
  {
    id: "google_oauth_client_secret",
    why: "A Google OAuth client secret lets its holder act as the application.",
    keywords: ["GOCSPX-"],
    pattern: new RegExp(String.raw`GOCSPX-${NOT_WORDS}[\w-]{24,40}`),
    reference: "https://github.com/google/osv-scalibr/blob/HEAD/veles/secrets/gcpoauth2client/detector.go",
    examples: { match: ["GOCSPX-{base64url:28}"], pass: ["GOCSPX-your-client-secret-goes-here"] },
  },
  {
    id: "google_access_token",
    why: "A Google access token acts as a user or a service account.",
    keywords: ["ya29."],
    pattern: new RegExp(String.raw`ya29\.(?:[a-z]\.)?${NOT_WORDS}[\w-]{30,2000}`),
    reference: "https://github.com/google/osv-scalibr/blob/HEAD/veles/secrets/gcpoauth2access/detector.go",
    examples: { match: ["ya29.{base64url:180}", "ya29.c.{base64url:400}"], pass: ["ya29.token"] },
  },
  {
    id: "google_refresh_token",
    why: "A Google refresh token obtains access tokens until it is revoked.",
    keywords: ["1//0"],
    pattern: new RegExp(String.raw`1//0${NOT_WORDS}[\w-]{80,500}`),
    reference: "https://developers.google.com/identity/protocols/oauth2/web-server",
    examples: { match: ["1//0{base64url:99}"], pass: ["https://example.com/v1//0{lower:8}"] },
  },
  {
    id: "azure_client_secret",
    why: "A Microsoft Entra client secret signs in as an application.",
    keywords: ["7Q~", "8Q~"],
    pattern: /[\w~.-]{3}[78]Q~[\w~.-]{31,34}/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: { match: ["{alnum:3}8Q~{alnum:34}"], pass: ["HEAD8Q~1"] },
  },
  {
    id: "azure_storage_key",
    why: "An Azure Storage, Cosmos DB, Batch or API Management key opens the whole account.",
    keywords: ["+ASt", "ACDb", "+ABa", "+AMC", "APIM"],
    pattern: /[A-Za-z\d+/]{76}(?:\+ASt|ACDb|\+ABa|\+AMC|APIM)[A-Za-z\d+/]{6}==/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: { match: ["{alnum:76}+ASt{alnum:5}A==", "{base64:76}ACDb{alnum:5}Q=="], pass: ["sha512-{alnum:86}=="] },
  },
  {
    id: "azure_messaging_key",
    why: "An Azure Service Bus, Event Hubs, IoT Hub or Redis key opens that service.",
    keywords: ["+ASb", "+AEh", "+ARm", "AIoT", "AzCa", "AZEG"],
    pattern: /[A-Za-z\d+/]{33}(?:\+ASb|\+AEh|\+ARm|AIoT|AzCa|AZEG)[A-P][A-Za-z\d+/]{5}=/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: { match: ["{alnum:33}+ASbC{alnum:5}="], pass: ["sha256-{alnum:43}="] },
  },
  {
    id: "azure_function_key",
    why: "An Azure Functions key calls a protected function.",
    keywords: ["AzFu"],
    pattern: /[\w-]{44}AzFu[\w-]{6}==/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: { match: ["{alnum:44}AzFu{alnum:5}w=="], pass: ["AzFunctionsExtension"] },
  },
  {
    id: "azure_service_key",
    why: "An Azure AI, OpenAI, Search or DevOps key opens that service.",
    keywords: ["JQQJ9", "AzSe"],
    pattern: /[A-Za-z\d]{52}JQQJ9[9DH][A-Za-z\d]{26}(?:[A-Za-z\d]{2}==)?|[A-Za-z\d]{42}AzSe[A-D][A-Za-z\d]{5}/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: {
      match: ["{alnum:52}JQQJ99BAAC{alnum:12}AAAB{alnum:6}", "{alnum:42}AzSeB{alnum:5}"],
      pass: ["Set-AzSecurityContact"],
    },
  },
  {
    id: "alibaba_access_key_id",
    why: "An Alibaba Cloud access key id is half of a login to that account.",
    keywords: ["LTAI"],
    pattern: /LTAI[A-Za-z\d]{12,22}/,
    reference: "https://github.com/gitleaks/gitleaks/blob/HEAD/config/gitleaks.toml",
    examples: { match: ["LTAI{alnum:20}"], pass: ["LTAI***"] },
  },
  {
    id: "digitalocean_token",
    why: "A DigitalOcean token controls that account's servers.",
    keywords: ["dop_v1_", "doo_v1_", "dor_v1_"],
    pattern: /do[por]_v1_[A-Za-z\d]{60,70}/,
    reference: "https://github.com/digitalocean/openapi/blob/HEAD/specification/DigitalOcean-public.v2.yaml",
    examples: { match: ["dop_v1_{hex:64}", "dor_v1_{hex:64}"], pass: ["dop_v1_..."] },
  },
  {
    id: "cloudflare_api_token",
    why: "A Cloudflare token controls DNS, caches and workers.",
    keywords: ["cfk_", "cfut_", "cfat_"],
    pattern: /cf(?:k|ut|at)_[A-Za-z\d]{40,56}/,
    reference: "https://developers.cloudflare.com/fundamentals/api/get-started/token-formats",
    examples: { match: ["cfut_{alnum:40}{hex:8}"], pass: ["cfat_token"] },
  },
  {
    id: "heroku_token",
    why: "A Heroku token controls that account's apps.",
    keywords: ["HRKU-"],
    pattern: new RegExp(String.raw`HRKU-${NOT_WORDS}[\w-]{36,80}`),
    reference: "https://github.com/heroku/cli/blob/HEAD/src/lib/types/fir.d.ts",
    examples: {
      match: ["HRKU-AA{base64url:58}", "HRKU-{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
      pass: ["HRKU-your-token-goes-here-please-replace-it"],
    },
  },
  {
    id: "fly_token",
    why: "A Fly.io token controls an organisation's machines.",
    keywords: ["fm1r_", "fm1a_", "fm2_", "fo1_"],
    pattern: new RegExp(String.raw`fm(?:1[ar]|2)_[A-Za-z\d+/]{80,4000}={0,2}|fo1_${NOT_WORDS}[\w-]{43}`),
    reference: "https://github.com/superfly/macaroon/blob/HEAD/format.go",
    examples: { match: ["fm2_{base64:300}", "fo1_{base64url:43}"], pass: ["fm2_radio"] },
  },
  {
    id: "vercel_token",
    why: "A Vercel token deploys projects and reads their variables.",
    keywords: ["vcp_", "vci_", "vca_", "vcr_", "vck_"],
    pattern: new RegExp(String.raw`vc[piark]_${NOT_WORDS}[\w-]{40,80}`),
    reference: "https://vercel.com/changelog/new-token-formats-and-secret-scanning",
    examples: { match: ["vcp_{alnum:56}"], pass: ["vcr_cassette_library_directory_for_recorded_requests"] },
  },
  {
    id: "netlify_token",
    why: "A Netlify token deploys sites and reads their variables.",
    keywords: ["nfp_", "nfc_", "nfo_", "nfu_", "nfb_"],
    pattern: /nf[pcoub]_[A-Za-z\d]{32,44}/,
    reference: "https://answers.netlify.com/t/change-to-the-netlify-authentication-token-format/106146",
    examples: { match: ["nfp_{alnum:36}"], pass: ["nfc_normalize"] },
  },
];
