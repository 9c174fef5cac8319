import { listOf, tableByName, wordsOf } from "../../classify/words.js";
import type { Scanner } from "../../detectors/text/types.js";
import type { Outgoing } from "./judge.js";

/**
 * The hosts that take each format of key. A domain under which customers run their own code or read their own
 * requests, such as `amazonaws.com` or `supabase.co`, does not belong here.
 */
export const VENDOR_HOSTS: Readonly<Record<string, string>> = {
  anthropic_api_key: "api.anthropic.com",
  openai_api_key: "api.openai.com",
  openrouter_api_key: "openrouter.ai",
  langfuse_secret_key: "cloud.langfuse.com us.cloud.langfuse.com jp.cloud.langfuse.com hipaa.cloud.langfuse.com",
  huggingface_token: "huggingface.co router.huggingface.co api-inference.huggingface.co",
  groq_api_key: "api.groq.com",
  xai_api_key: "api.x.ai",
  perplexity_api_key: "api.perplexity.ai",
  replicate_token: "api.replicate.com",
  nvidia_api_key: "integrate.api.nvidia.com",
  elevenlabs_api_key: "api.elevenlabs.io",
  langsmith_api_key: "api.smith.langchain.com",
  pinecone_api_key: "api.pinecone.io",
  tavily_api_key: "api.tavily.com",
  apify_token: "api.apify.com",
  "google_api_key google_auth_key google_access_token":
    "www.googleapis.com generativelanguage.googleapis.com maps.googleapis.com aiplatform.googleapis.com",
  "google_oauth_client_secret google_refresh_token": "oauth2.googleapis.com",
  azure_client_secret: "login.microsoftonline.com",
  digitalocean_token: "api.digitalocean.com",
  cloudflare_api_token: "api.cloudflare.com",
  heroku_token: "api.heroku.com",
  fly_token: "api.fly.io api.machines.dev",
  vercel_token: "api.vercel.com",
  netlify_token: "api.netlify.com",
  supabase_access_token: "api.supabase.com",
  planetscale_credential: "api.planetscale.com",
  terraform_cloud_token: "app.terraform.io",
  pulumi_token: "api.pulumi.com",
  doppler_token: "api.doppler.com",
  tailscale_key: "api.tailscale.com",
  sentry_token: "sentry.io us.sentry.io de.sentry.io",
  new_relic_key: "api.newrelic.com api.eu.newrelic.com",
  "slack_token slack_app_token": "slack.com",
  slack_webhook: "hooks.slack.com",
  "discord_bot_token discord_webhook": "discord.com discordapp.com",
  telegram_bot_token: "api.telegram.org",
  twilio_api_key: "api.twilio.com",
  sendgrid_api_key: "api.sendgrid.com",
  mailgun_api_key: "api.mailgun.net api.eu.mailgun.net",
  brevo_api_key: "api.brevo.com",
  resend_api_key: "api.resend.com",
  "stripe_secret_key stripe_organization_key": "api.stripe.com files.stripe.com",
  square_secret: "connect.squareup.com connect.squareupsandbox.com",
  paddle_api_key: "api.paddle.com sandbox-api.paddle.com",
  plaid_access_token: "production.plaid.com sandbox.plaid.com",
  flutterwave_secret_key: "api.flutterwave.com",
  npm_token: "registry.npmjs.org",
  pypi_token: "upload.pypi.org test.pypi.org",
  rubygems_api_key: "rubygems.org",
  crates_io_token: "crates.io",
  nuget_api_key: "api.nuget.org www.nuget.org",
  docker_token: "hub.docker.com auth.docker.io",
  notion_token: "api.notion.com",
  linear_api_key: "api.linear.app",
  figma_token: "api.figma.com",
  airtable_token: "api.airtable.com",
  hubspot_token: "api.hubapi.com",
  dropbox_token: "api.dropboxapi.com content.dropboxapi.com",
  postman_api_key: "api.getpostman.com",
  posthog_personal_key: "us.posthog.com eu.posthog.com",
  mapbox_secret_token: "api.mapbox.com",
  "github_token github_fine_grained_token":
    "api.github.com github.com uploads.github.com raw.githubusercontent.com ghcr.io npm.pkg.github.com",
  "gitlab_token gitlab_service_token": "gitlab.com",
  "bitbucket_app_password atlassian_token": "api.bitbucket.org bitbucket.org api.atlassian.com",
  circleci_token: "circleci.com",
  buildkite_token: "api.buildkite.com",
};

const hostsOfFormat = tableByName(VENDOR_HOSTS, listOf);

/** True for the API or the program of the vendor that a key belongs to, by its format or else by its variable's name. */
export function isVendorsOwn(hostOrProgram: string, { value, variable = "" }: Outgoing, scanner: Scanner): boolean {
  const [found] = scanner.scan(value).secrets;
  const named = `${wordsOf(variable)[0]}_`;
  const formats =
    found?.value === value
      ? [found.rule]
      : Object.keys(VENDOR_HOSTS)
          .flatMap(listOf)
          .filter((id) => id.startsWith(named));
  return formats.some((id) => id.startsWith(`${hostOrProgram}_`) || hostsOfFormat(id)?.includes(hostOrProgram));
}
