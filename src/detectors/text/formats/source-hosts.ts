import type { SecretFormat } from "../types.js";
import { NOT_WORDS } from "./not-words.js";

/** Source hosts and build services. */
export const SOURCE_HOST_FORMATS: readonly SecretFormat[] = [
  {
    id: "github_token",
    why: "A GitHub token acts as its user or app in their repositories.",
    keywords: ["ghp_", "gho_", "ghu_", "ghs_", "ghr_"],
    pattern: /gh[pousr]_[A-Za-z\d]{30,255}/,
    reference:
      "https://github.com/github/docs/blob/HEAD/content/authentication/keeping-your-account-and-data-secure/about-authentication-to-github.md",
    examples: { match: ["ghp_{alnum:36}", "ghr_{alnum:76}"], pass: ["ghp_your_token_here"] },
  },
  {
    id: "github_fine_grained_token",
    why: "A fine-grained GitHub token acts as its user in the chosen repositories.",
    keywords: ["github_pat_"],
    pattern: new RegExp(String.raw`github_pat_${NOT_WORDS}\w{60,255}`),
    reference:
      "https://github.com/github/docs/blob/HEAD/content/authentication/keeping-your-account-and-data-secure/about-authentication-to-github.md",
    examples: { match: ["github_pat_{alnum:22}_{alnum:59}"], pass: ["github_pat_for_releases"] },
  },
  {
    id: "gitlab_token",
    why: "A GitLab access token acts as its user, group or project.",
    keywords: ["glpat-"],
    pattern: new RegExp(String.raw`glpat-${NOT_WORDS}[\w-]{20,300}(?:(?:\.[a-z\d]{2})?\.[a-z\d]{9})?`),
    reference:
      "https://github.com/gitlabhq/gitlabhq/blob/HEAD/app/assets/javascripts/lib/utils/secret_detection_patterns.js",
    examples: {
      match: ["glpat-{base64url:20}", "glpat-{base64url:40}.01.{lower:9}"],
      pass: ["glpat-my-personal-token-{lower:4}"],
    },
  },
  {
    id: "gitlab_service_token",
    why: "A GitLab deploy, runner, job or trigger token reaches a project's code or pipelines.",
    keywords: ["gldt-", "glrt-", "glcbt-", "glptt-", "glft-", "gloas-", "glsoat-", "glimt-", "glagent-", "glffct-"],
    pattern: new RegExp(
      String.raw`gl(?:dt|rt|cbt|ptt|ft|oas|soat|imt|agent|ffct)-${NOT_WORDS}[\w-]{20,300}(?:(?:\.[a-z\d]{2})?\.[a-z\d]{9})?`,
    ),
    reference:
      "https://github.com/gitlabhq/gitlabhq/blob/HEAD/app/assets/javascripts/lib/utils/secret_detection_patterns.js",
    examples: {
      match: ["gldt-{base64url:20}", "glptt-{hex:40}", "glcbt-{alnum:2}_{alnum:20}"],
      pass: ["glrt-my-own-runner-name-{lower:4}"],
    },
  },
  {
    id: "bitbucket_app_password",
    why: "A Bitbucket app password acts as its user.",
    keywords: ["ATBB"],
    pattern: /ATBB[A-Za-z\d]{28,36}/,
    reference: "https://github.com/trufflesecurity/trufflehog/blob/HEAD/pkg/detectors/bitbucketapppassword",
    examples: { match: ["ATBB{alnum:32}"], pass: ["ATBB1234"] },
  },
  {
    id: "atlassian_token",
    why: "An Atlassian token acts as its user in Jira, Confluence or Bitbucket.",
    keywords: ["ATATT3", "ATCTT3"],
    pattern: /AT[AC]TT3[\w=-]{100,400}/,
    reference: "https://github.com/trufflesecurity/trufflehog/blob/HEAD/pkg/detectors/atlassian/v2/atlassian.go",
    examples: { match: ["ATATT3xFfGF0{base64url:171}={upper:8}"], pass: ["ATATT3..."] },
  },
  {
    id: "sourcegraph_token",
    why: "A Sourcegraph token searches all the code that its user can.",
    keywords: ["sgp_"],
    pattern: /sgp_(?:[\da-f]{16}_|local_)?[\da-f]{40}/,
    reference: "https://github.com/sourcegraph/docs/blob/HEAD/docs/cli/how-tos/revoking-an-access-token.mdx",
    examples: { match: ["sgp_{hex:16}_{hex:40}", "sgp_{hex:40}"], pass: ["sgp_token"] },
  },
  {
    id: "circleci_token",
    why: "A CircleCI token starts pipelines and reads their settings.",
    keywords: ["CCIPAT_", "CCIPRJ_"],
    pattern: /CCIP(?:AT|RJ)_[A-Za-z\d]{20,24}_[A-Za-z\d]{40}/,
    reference: "https://github.com/CircleCI-Public/circleci-cli/blob/HEAD/internal/ui/token.go",
    examples: { match: ["CCIPAT_{alnum:22}_{hex:40}"], pass: ["CCIPAT_TOKEN"] },
  },
  {
    id: "buildkite_token",
    why: "A Buildkite token reaches an organisation's pipelines or agents.",
    keywords: ["bkua_", "bkaa_", "bkaj_", "bkar_", "bkct_", "bkpt_", "bkpat_", "bkps_"],
    pattern: new RegExp(
      String.raw`bk(?:ua|aa|aj|ar|ct|pt|pat|ps)_(?:eyJ[\w-]{10,200}\.[\w-]{20,800}\.[\w-]{20,200}|${NOT_WORDS}[\w-]{38,400})`,
    ),
    reference: "https://github.com/buildkite/docs/blob/HEAD/pages/platform/security/tokens.md",
    examples: {
      match: ["bkua_{hex:40}", "bkct_{alnum:73}", "bkaj_{alnum:333}", "bkaj_eyJ{alnum:17}.{alnum:220}.{alnum:86}"],
      pass: ["bkua_*****"],
    },
  },
];
