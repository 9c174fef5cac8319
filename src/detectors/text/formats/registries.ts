import type { SecretFormat } from "../types.js";
import { NOT_WORDS } from "./not-words.js";

/** Package and image registries. */
export const REGISTRY_FORMATS: readonly SecretFormat[] = [
  {
    id: "npm_token",
    why: "An npm token publishes packages as its owner.",
    keywords: ["npm_", "npms_"],
    pattern: /npms?_[A-Za-z\d]{36,48}/,
    reference: "https://github.com/npm/redact/blob/HEAD/lib/matchers.js",
    examples: { match: ["npm_{alnum:36}"], pass: ["npm_config_registry"] },
  },
  {
    id: "pypi_token",
    why: "A PyPI token publishes packages as its owner.",
    keywords: ["pypi-"],
    pattern: new RegExp(String.raw`pypi-${NOT_WORDS}[\w-]{60,2000}`),
    reference: "https://github.com/pypi/warehouse/blob/HEAD/docs/user/api/secrets.md",
    examples: { match: ["pypi-AgEIcHlwaS5vcmc{base64url:150}"], pass: ["pypi-publish"] },
  },
  {
    id: "rubygems_api_key",
    why: "A RubyGems key publishes gems as its owner.",
    keywords: ["rubygems_"],
    pattern: /rubygems_[\da-f]{32,64}/,
    reference: "https://github.com/rubygems/guides/blob/HEAD/rubygems-org-api.md",
    examples: { match: ["rubygems_{hex:48}"], pass: ["rubygems_mfa_required"] },
  },
  {
    id: "crates_io_token",
    why: "A crates.io token publishes crates as its owner.",
    keywords: ["cio"],
    pattern: /cio(?=[a-z\d]{0,31}[A-Z])(?![A-Za-z]{0,20}[a-z]{12})[A-Za-z\d]{32}/,
    reference: "https://github.com/rust-lang/crates.io/blob/HEAD/src/util/token.rs",
    examples: { match: ["cio{alnum:32}"], pass: ["cio{hex:32}"] },
  },
  {
    id: "nuget_api_key",
    why: "A NuGet key publishes packages as its owner.",
    keywords: ["oy2"],
    pattern: /oy2[a-z\d]{43}/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: { match: ["oy2{lower:43}"], pass: ["deploy2{lower:43}"] },
  },
  {
    id: "clojars_token",
    why: "A Clojars token publishes libraries as its owner.",
    keywords: ["CLOJARS_"],
    pattern: /CLOJARS_[a-z\d]{60}/,
    reference: "https://github.com/clojars/clojars-web/blob/HEAD/src/clojars/db.clj",
    examples: { match: ["CLOJARS_{hex:60}"], pass: ["CLOJARS_PASSWORD"] },
  },
  {
    id: "docker_token",
    why: "A Docker Hub token pushes and pulls its owner's images.",
    keywords: ["dckr_pat_", "dckr_oat_"],
    pattern: new RegExp(String.raw`dckr_[po]at_${NOT_WORDS}[\w-]{24,48}`),
    reference: "https://docs.docker.com/reference/api/dvp/latest/operations/AuthCreateAccessToken/",
    examples: {
      match: ["dckr_pat_{base64url:27}", "dckr_oat_{base64url:32}"],
      pass: ["dckr_pat_your_access_token_goes_here"],
    },
  },
  {
    id: "artifactory_token",
    why: "A JFrog Artifactory key reads and publishes an organisation's artifacts.",
    keywords: ["AKCp", "cmVmdGtu"],
    pattern: /AKCp[A-Za-z\d]{60,80}|cmVmdGtu[A-Za-z\d]{56}/,
    reference: "https://github.com/jfrog/jfrog-client-go/blob/HEAD/http/httpclient/client.go",
    examples: { match: ["AKCp8{alnum:68}", "cmVmdGtu{alnum:56}"], pass: ["AKCp8..."] },
  },
  {
    id: "azure_registry_key",
    why: "An Azure Container Registry password pushes and pulls its images.",
    keywords: ["+ACR"],
    pattern: /[A-Za-z\d+/]{42}\+ACR[A-D][A-Za-z\d+/]{5}/,
    reference:
      "https://github.com/microsoft/security-utilities/blob/HEAD/GeneratedRegexPatterns/PreciselyClassifiedSecurityKeys.json",
    examples: { match: ["{alnum:42}+ACRB{alnum:5}"], pass: ["AKS+ACR"] },
  },
];
