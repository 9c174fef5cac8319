import type { Rule } from "../../rule.js";

/** A command whose output is a secret, with no label to say so. */
export interface Printer {
  /** Separated by spaces. */
  readonly programs: string;
  /** Matches its arguments, joined by spaces. */
  readonly prints: RegExp;
  readonly unless?: RegExp;
  /**
   * True if it prints any setting that it is asked for, so that this has to be a credential's name: an argument, or
   * what `prints` captures.
   */
  readonly needsName?: true;
  readonly examples: Rule["examples"];
}

const row = (programs: string, prints: RegExp, match: string, pass: string, more?: Partial<Printer>): Printer => ({
  programs,
  prints,
  examples: { match: [match], pass: [pass] },
  ...more,
});
const NAMED = { needsName: true } as const;

// biome-ignore format: a row reads best as its pattern over its two examples
export const PRINTERS: readonly Printer[] = [
  // Clouds
  row("aws", /\b(?:get-secret-value|get-random-password|get-login-password|get-authorization-token|generate-db-auth-token|kms decrypt)\b/,
    "aws secretsmanager get-secret-value --secret-id shop --query SecretString", "aws secretsmanager list-secrets"),
  row("aws", /--with-decryption\b/,
    "aws ssm get-parameter --name /shop/smtp --with-decryption", "aws ssm describe-parameters"),
  row("aws", /\b(?:configure get|ssm get-parameters?) /,
    "aws configure get aws_secret_access_key", "aws configure get region", NAMED),
  row("gcloud", /\b(?:secrets versions access|print-(?:access|identity|refresh)-token|get-key-string)\b/,
    "gcloud secrets versions access latest --secret smtp", "gcloud secrets versions list smtp"),
  row("az", /\b(?:keyvault secret show|get-access-token|keys list|credential (?:show|reset)|list-keys)\b/,
    "az keyvault secret show --vault-name shop -n smtp --query value -o tsv", "az keyvault secret list"),
  row("kubectl oc k microk8s k3s", /\bget (?:\S{1,100} ){0,6}secrets?\b.{0,500}(?:-o|--output|--template)|(?:-o|--output).{0,200} secrets?\b/,
    "kubectl get secret shop -o jsonpath={.data.smtp}", "kubectl get secrets -o name",
    { unless: /(?:-o|--output)[ =]?(?:name|wide)\b|^(?!.{0,500}\.data\b).{0,500}\.metadata\b/ }),
  row("kubectl oc", /\b(?:create token|view-secret|whoami (?:-t|--show-token))\b/,
    "kubectl create token builder", "oc whoami"),
  // Vaults and password managers
  row("vault bao", /^(?:kv get|read|print token|token create)\b/,
    "vault kv get -field=smtp secret/shop", "vault kv list secret/"),
  row("op", /\b(?:read |item get .{0,300}--(?:fields?|reveal))/, "op read op://shop/smtp/password", "op item list"),
  row("bw rbw", /^(?:get (?!(?:item|folder|collection|template|uri|username)\b)|generate\b|unlock\b)/,
    "bw get password smtp", "bw get username smtp"),
  row("bws", /^secret (?:get|list)\b/, "bws secret get 7", "bws project list"),
  row("pass gopass", /^(?:show |\S{1,200}$)/, "pass show shop/smtp", "pass ls",
    { unless: /^(?:ls|list|help|version|git|sync|init|-{1,2}\w{1,20})$/ }),
  row("lpass keepassxc-cli", /^show\b/, "lpass show --password smtp", "lpass ls"),
  row("doppler infisical", /^secrets (?:get|download)\b/, "doppler secrets get SMTP --plain", "doppler projects"),
  row("chamber", /^read /, "chamber read -q shop smtp", "chamber list shop"),
  row("systemd-creds", /^(?:decrypt|cat) /, "systemd-creds decrypt smtp.cred", "systemd-creds list"),
  row("sops", /--extract\b/, "sops -d --extract '[\"smtp\"]' shop.yaml", "sops updatekeys shop.yaml"),
  row("get-secret get-azkeyvaultsecret", /-AsPlainText\b/i, "Get-Secret smtp -AsPlainText", "Get-Secret smtp"),
  // The system's keychain
  row("security", /^find-(?:generic|internet)-password\b.{0,500} -[a-z]{0,3}w[a-z]{0,3}\b/,
    "security find-generic-password -s shop -w", "security find-generic-password -s shop"),
  row("secret-tool keyring", /^(?:lookup|get) /, "secret-tool lookup service shop", "secret-tool clear service shop"),
  // Platforms
  row("gh heroku fly flyctl", /^(?:auth[ :]token|tokens create)\b/, "gh auth token", "gh auth status"),
  row("heroku dokku netlify", /\b(?:config|env):get /,
    "heroku config:get SESSION_SECRET -a shop", "heroku config:get RELEASE_COMMIT", NAMED),
  row("git npm pnpm yarn pulumi glab", /\bconfig /, "git config --get github.token", "git config user.name", NAMED),
  row("pulumi esc", /^env (?:get|open) /, "pulumi env open shop/live smtp.password", "pulumi env get shop/live region", NAMED),
  row("redis-cli valkey-cli", /\bconfig get (?:requirepass|masterauth|primaryauth)\b/i,
    "redis-cli config get requirepass", "redis-cli config get maxmemory"),
  row("terraform tofu pulumi", /\boutput /, "terraform output -raw db_password", "terraform output -raw vpc_id", NAMED),
  // Variables, and secrets that are mounted as files
  row("printenv", /./, "printenv DB_PASSWORD", "printenv GIT_COMMIT", NAMED),
  row("dotenv dotenvx", /(?:^| )(?:-p|get) (\w{1,100})/, "dotenv -p DB_PASSWORD", "dotenvx get PORT", NAMED),
  row("launchctl", /^getenv /, "launchctl getenv API_KEY", "launchctl getenv BUILD", NAMED),
  row("node bun python python3 ruby", /(?:-p |(?:print|log|puts)[ (])(?:process\.env|os\.environ(?:\.get)?|os\.getenv|ENV)[.(["']{1,2}(\w{1,100})/,
    "node -p process.env.API_KEY", "node -p process.env.BUILD", NAMED),
  // One field of a file or a table
  row("jq yq", /(?:^| )(\.[\w.[\]-]{1,200})(?: |$)/, "jq -r .smtp.password shop.json", "jq -r .nextPageToken page.json", NAMED),
  row("psql mysql mariadb sqlite3", /\bselect ([\w.]{1,100}) from /i,
    "psql -Atc 'select api_key from shops'", "psql -Atc 'select id from shops'", NAMED),
  row("cat", /\/run\/secrets\/(?!\S{0,200}(?:namespace|\.crt)\b)/, "cat /run/secrets/smtp", "cat /run/utmp"),
];

const BY_PROGRAM = new Map<string, Printer[]>();
for (const printer of PRINTERS) {
  for (const program of printer.programs.split(" ")) BY_PROGRAM.set(program, [...printersNamed(program), printer]);
}

export function printersNamed(program: string): readonly Printer[] {
  return BY_PROGRAM.get(program) ?? [];
}
