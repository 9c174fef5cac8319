import type { ShellCommand } from "../../classify/shell/types.js";
import { tableByName } from "../../classify/words.js";
import { launchedBy } from "../../detectors/destructive/launchers.js";
import { compilePattern, readLine } from "../../detectors/destructive/pattern.js";

/** The commands whose job is to put a secret where a program will get it, or to retire one. */
const STORES: Readonly<Record<string, readonly string[]>> = {
  "gh sst": ["secret set"],
  glab: ["variable set|update"],
  "fly flyctl supabase doppler infisical encore": ["secret{,s} set|import"],
  "heroku dokku netlify ntl firebase": ["config:set|config:add|env:set|*:secrets:set"],
  "vercel vc convex eas": ["env add|update|set", "env:create|secret:create"],
  wrangler: ["... secret put|bulk"],
  railway: ["var{,s}|variable{,s} --set", "var{,s}|variable{,s} set"],
  "vault bao": ["kv put|patch"],
  op: ["item create|edit"],
  "pass gopass dotenvx kubeseal": ["insert|set", "--format|-o|--raw"],
  aws: [
    "secretsmanager create-secret|update-secret|put-secret-value",
    "ssm put-parameter --type=securestring",
    "configure set",
    "iam {update,delete}-access-key|get-access-key-last-used",
  ],
  gcloud: ["... secrets create", "... secrets versions add"],
  az: ["keyvault|containerapp secret set", "webapp|functionapp config appsettings set"],
  "kubectl oc k": ["create|patch secret", "apply|replace -f=-"],
  helm: ["install|upgrade --set|--set-string"],
  "docker podman modal": ["secret create"],
  pulumi: ["config|env set --secret"],
  dotnet: ["user-secrets set"],
  npm: ["config set !project", "token revoke"],
};

/** Frameworks build such a variable into the pages that they serve. */
const PUBLIC_VARIABLE = /^(?:(?:NEXT_|NUXT_|EXPO_)?PUBLIC|VITE|REACT_APP|GATSBY)_/;
/** Each names another server, account, repository or app than the one that the user has set up. It could be anyone's. */
const OTHER_STORE_OPTION =
  /^(?:--?(?:address|server|endpoint-url|(?:api-)?host|kubeconfig|repo|org|group|app|(?:access-|kube-)?token|auth)(?:=|$)|-[RHa])/;
const OTHER_STORE_VARIABLE =
  /_(?:ADDR|HOST|ENDPOINT\w*|REPO|APP)$|^KUBECONFIG$|^(?:GH|GITHUB|GITLAB|VAULT|BAO|AWS|\w+_(?:API|ACCESS|AUTH))_\w*(?:TOKEN|KEY)/;

const usesOfStore = tableByName(STORES, (patterns) => patterns.map(compilePattern));

export function storesSecret(command: ShellCommand): boolean {
  return usesStore(command) && !isOpenToOthers(command);
}

/** The same kind of command, where others may read what it stores. */
export function storesForOthers(command: ShellCommand): boolean {
  return usesStore(command) && isOpenToOthers(command);
}

function usesStore(command: ShellCommand): boolean {
  return launchedBy(command).some(({ program, args }) => usesOfStore(program)?.some((is) => is(readLine(args))));
}

function isOpenToOthers({ args, environment }: ShellCommand): boolean {
  return (
    args.some((word) => PUBLIC_VARIABLE.test(word) || OTHER_STORE_OPTION.test(word)) ||
    [...environment.keys()].some((name) => PUBLIC_VARIABLE.test(name) || OTHER_STORE_VARIABLE.test(name))
  );
}

/** `kubectl create secret -o yaml` prints the values that it is given, in base64. */
export function printsSecret({ program, args, text }: ShellCommand): boolean {
  const creates = /^(?:kubectl|oc|k)$/.test(program) && args.includes("create") && args.includes("secret");
  return creates && / (?:-o|--output)[ =]?(?:yaml|json)/.test(text);
}
