import type { SecretFormat } from "../types.js";
import { NOT_WORDS } from "./not-words.js";

/** Payments and shops. Their publishable keys are meant for web pages, and pass. */
export const PAYMENT_FORMATS: readonly SecretFormat[] = [
  {
    id: "stripe_secret_key",
    why: "A Stripe secret or restricted key moves money and reads customers.",
    keywords: ["k_live_", "k_test_"],
    pattern: /[sr]k_(?:live|test)_[A-Za-z\d]{16,250}/,
    reference: "https://github.com/stripe/stripe-cli/blob/HEAD/pkg/cmd/plugin/backfill_test.go",
    examples: { match: ["sk_live_{alnum:24}", "rk_test_{alnum:99}"], pass: ["pk_live_{alnum:24}"] },
  },
  {
    id: "stripe_organization_key",
    why: "A Stripe organisation key reaches every account of the organisation.",
    keywords: ["sk_org"],
    pattern: /sk_org_?(?:live_|test_)?[A-Za-z\d]{24,250}/,
    reference: "https://docs.stripe.com/keys/organization-api-keys",
    examples: { match: ["sk_org_live_{alnum:60}", "sk_org_{alnum:40}"], pass: ["sk_org_profile_id"] },
  },
  {
    id: "webhook_signing_secret",
    why: "A webhook signing secret, as Stripe issues, lets its holder forge events.",
    keywords: ["whsec_"],
    pattern: /whsec_[A-Za-z\d+/]{24,100}={0,2}/,
    reference: "https://github.com/stripe/stripe-cli/blob/HEAD/canary/README.md",
    examples: { match: ["whsec_{alnum:32}", "whsec_{hex:64}"], pass: ["whsec_..."] },
  },
  {
    id: "square_secret",
    why: "A Square application secret or access token takes payments as the seller.",
    keywords: ["sq0csp-", "sq0csb-", "sq0atp-"],
    pattern: new RegExp(String.raw`sq0(?:cs[pb]|atp)-${NOT_WORDS}[\w-]{22,50}`),
    reference: "https://github.com/square/square-nodejs-sdk/blob/HEAD/reference.md",
    examples: { match: ["sq0csp-{base64url:43}", "sq0atp-{base64url:22}"], pass: ["sq0idp-{alnum:22}"] },
  },
  {
    id: "braintree_access_token",
    why: "A Braintree access token takes payments as the merchant.",
    keywords: ["access_token$"],
    pattern: /access_token\$(?:production|sandbox)\$[a-z\d]{8,32}\$[\da-f]{32}/,
    reference:
      "https://github.com/braintree/braintree_node/blob/HEAD/test/integration/braintree/credentials_parser_spec.js",
    examples: { match: ["access_token$production${lower:16}${hex:32}"], pass: ["access_token$sandbox$id$token"] },
  },
  {
    id: "paddle_api_key",
    why: "A Paddle key reads and changes billing data.",
    keywords: ["pdl_live_", "pdl_sdbx_"],
    pattern: /pdl_(?:live|sdbx)_apikey_[a-z\d]{26}_[A-Za-z\d]{22}_[A-Za-z\d]{3}/,
    reference: "https://developer.paddle.com/api-reference/about/authentication/",
    examples: { match: ["pdl_live_apikey_{lower:26}_{alnum:22}_{alnum:3}"], pass: ["pdl_live_apikey_{lower:10}****"] },
  },
  {
    id: "plaid_access_token",
    why: "A Plaid access token reads a person's bank account.",
    keywords: ["access-production-", "access-development-", "access-sandbox-"],
    pattern: /access-(?:production|development|sandbox)-[\da-f]{8}-[\da-f-]{27}/,
    reference: "https://github.com/plaid/plaid-openapi/blob/HEAD/2020-09-14.yml",
    examples: {
      match: ["access-production-{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
      pass: ["link-sandbox-{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"],
    },
  },
  {
    id: "flutterwave_secret_key",
    why: "A Flutterwave secret key moves money.",
    keywords: ["FLWSECK"],
    pattern: /FLWSECK(?:_TEST)?-[A-Za-z\d]{32}(?:-[A-Za-z\d]{8,16})?-X/,
    reference: "https://github.com/Flutterwave/Node-v3/blob/HEAD/test/rave.telemetry.test.js",
    examples: { match: ["FLWSECK-{hex:32}-X", "FLWSECK_TEST-{hex:32}-X"], pass: ["FLWPUBK-{hex:32}-X"] },
  },
  {
    id: "shopify_token",
    why: "A Shopify token or app secret opens a shop's orders and customers.",
    keywords: ["shpat_", "shpca_", "shppa_", "shpss_", "shpua_"],
    pattern: /shp(?:at|ca|pa|ss|ua)_[A-Za-z\d]{32}/,
    reference: "https://shopify.dev/changelog/length-of-the-shopify-access-token-is-increasing",
    examples: { match: ["shpat_{hex:32}", "shpss_{hex:32}"], pass: ["shpat_accesstoken"] },
  },
];
