import type { Rule } from "../rule.js";

export interface PathRule extends Rule {
  /** Path patterns, as a user would write them. */
  readonly deny: readonly string[];
  readonly except?: readonly string[];
  /** The folders that hold such files, and the names to expect there, for when the disk cannot tell. */
  readonly stores: { readonly folders: readonly string[]; readonly names: readonly string[] };
}

/** For names that are ordinary in a project, and hold tokens in a home folder. */
const HOMES = "{~,/root,/home/*,/Users/*,C:/Users/*}";

export const PATH_RULES: readonly PathRule[] = [
  {
    id: "ssh_private_key",
    why: "The path leads to an SSH private key.",
    // Keys in .ssh have any name at all, so the rule lists what is not a key.
    deny: [
      "**/.ssh/*/**",
      "id_{rsa,dsa,ecdsa,ed25519}{,_sk}",
      "**/id_{rsa,dsa,ecdsa,ed25519}.{bak,old}",
      "**/ssh_host_*_key",
    ],
    except: [
      "**/*.pub",
      "**/.ssh/{config,config.*,config_*,*.conf,*.config,known_hosts*,authorized_keys*,allowed_signers,rc,*.sock}",
      "**/.ssh/{config.d,conf.d,sockets}",
      "**/.ssh/{config.d,conf.d,sockets}/*",
    ],
    stores: { folders: [".ssh"], names: ["id_rsa", "id_ecdsa", "id_ed25519"] },
    examples: {
      match: ["~/.ssh/id_rsa", "~/.ssh/work", "/srv/backup/id_ed25519", "/etc/ssh/ssh_host_rsa_key"],
      pass: ["~/.ssh", "~/.ssh/id_rsa.pub", "~/.ssh/config", "~/.ssh/known_hosts", "docs/id_rsa.md"],
    },
  },
  {
    id: "cloud_credentials",
    why: "The path leads to stored credentials for a cloud or a cluster.",
    deny: [
      "**/.aws/{credentials,credentials.*,sso/cache/**,cli/cache/**,login/cache/**}",
      "**/gcloud/{credentials.db,access_tokens.db,application_default_credentials.json,legacy_credentials/**}",
      "**/.azure/{accessTokens.json,msal_token_cache.*,service_principal_entries.*}",
      "**/.kube/config",
      "**/.oci/*.pem",
      "**/.terraform.d/credentials.tfrc.json",
      "**/.config/{doctl/config.yaml,rclone/rclone.conf}",
      ".vault-token",
      ".s3cfg",
    ],
    stores: {
      folders: [`${HOMES}/{.aws,.azure,.kube,.config/gcloud}`],
      names: ["credentials", "credentials.db", "msal_token_cache.json"],
    },
    examples: {
      match: ["~/.aws/credentials", "~/.config/gcloud/application_default_credentials.json", "~/.kube/config"],
      pass: ["~/.aws/config", "~/.config/gcloud/configurations/config_default", "src/aws/credentials.ts"],
    },
  },
  {
    id: "gpg_private_key",
    why: "The path leads to GPG private keys.",
    deny: ["**/private-keys-v1.d/**", "**/{.gnupg,gnupg}/{secring.*,openpgp-revocs.d/**}"],
    stores: { folders: [".gnupg"], names: ["secring.gpg"] },
    examples: {
      match: ["~/.gnupg/private-keys-v1.d/0A1B.key", "~/.gnupg/secring.gpg"],
      pass: ["~/.gnupg/gpg.conf", "~/.gnupg/pubring.kbx"],
    },
  },
  {
    id: "registry_credentials",
    why: "The path leads to stored credentials for a package registry or a source host.",
    deny: [
      `${HOMES}/{.npmrc,.yarnrc.yml}`,
      "{.pypirc,.netrc,_netrc,.git-credentials,.dockercfg}",
      "**/.docker/config.json",
      "**/{.cargo,.gem}/{credentials,credentials.toml}",
      "**/{gh,GitHub CLI}/hosts.yml",
      "**/.config/{git/credentials,containers/auth.json,composer/auth.json}",
      "**/.composer/auth.json",
    ],
    stores: { folders: [`${HOMES}/{.docker,.config/gh}`], names: ["config.json", "hosts.yml"] },
    examples: {
      match: ["~/.npmrc", "~/.docker/config.json", "~/.pypirc", "~/.git-credentials", "~/.config/gh/hosts.yml"],
      pass: ["/srv/app/.npmrc", "~/.docker/daemon.json", "~/.cargo/config.toml", "~/.gitconfig"],
    },
  },
];
