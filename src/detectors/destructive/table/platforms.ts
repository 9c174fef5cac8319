import type { LossKind } from "../row.js";

export const PLATFORMS: LossKind = {
  id: "platform_delete",
  why: "It deletes or empties a whole hosted project, repository, database or volume.",
  rows: [
    {
      programs: "gh glab tea hub",
      destroys: ["repo|repos|project delete", "codespace|cs delete --all|-f|--force", "delete"],
      match: ["gh repo delete acme/shop --yes", "glab repo delete acme/shop"],
      pass: ["gh repo deploy-key delete 7", "gh cache delete --all", "gh pr merge --delete-branch"],
    },
    {
      programs: "heroku",
      destroys: [
        "destroy | {apps,addons,spaces}:{destroy,delete,remove}",
        "pg:{reset,copy,backups:restore,backups:delete}",
      ],
      match: ["heroku apps:destroy -a shop", "heroku pg:backups:restore b101"],
      pass: ["heroku pg:backups:capture", "heroku sessions:destroy 7"],
    },
    {
      programs: "dokku",
      destroys: ["*:destroy"],
      match: ["dokku postgres:destroy shop"],
      pass: ["dokku ps:rebuild shop"],
    },
    {
      programs: "fly flyctl",
      destroys: ["destroy", "apps|app|volumes|volume|vol|v|mpg|redis|storage|orgs destroy|delete|remove|rm"],
      match: ["fly volumes destroy vol_1", "flyctl apps destroy shop -y"],
      pass: ["fly machine destroy 148e", "fly deploy"],
    },
    {
      programs: "railway",
      destroys: ["delete|rm|remove", "project{,s}|volume{,s}|environment|env|service|bucket delete|rm|remove"],
      match: ["railway volume delete -v data", "railway delete -y"],
      pass: ["railway up", "railway variable delete DEBUG"],
    },
    {
      programs: "vercel vc",
      destroys: [
        "remove|rm",
        "project|projects|domains|integration-resource rm|remove",
        "blob delete-store|empty-store",
        "blob store remove|rm",
      ],
      unless: "--safe -s",
      match: ["vercel project rm shop", "vercel blob store remove store_1", "vercel remove shop --yes"],
      pass: ["vercel env rm DEBUG", "vercel remove shop --safe"],
    },
    {
      programs: "netlify netlify-cli ntl",
      destroys: ["sites:delete"],
      match: ["netlify sites:delete --force"],
      pass: ["netlify env:unset DEBUG"],
    },
    {
      programs: "wrangler",
      destroys: [
        "kv:namespace delete",
        "delete",
        "d1|vectorize|queues delete|purge",
        "kv|r2|pages namespace|bucket|project|bulk delete",
      ],
      unless: "--local",
      match: ["npx wrangler d1 delete shop", "wrangler r2 bucket delete uploads"],
      pass: ["wrangler kv key delete greeting", "wrangler secret delete OLD"],
    },
    {
      programs: "firebase firebase-tools",
      destroys: [
        "firestore:delete -r|--recursive|--all-collections",
        "firestore:databases:delete | firestore:bulkdelete | firestore:backups:delete | hosting:sites:delete",
        "database:remove /* !/*/?*",
        "database:set /",
      ],
      match: ["firebase firestore:delete --all-collections", "firebase database:remove /users"],
      pass: ["firebase firestore:delete users/ada", "firebase database:remove /users/ada"],
    },
    {
      programs: "supabase",
      destroys: ["projects delete", "stop --no-backup", "storage rm -r|--recursive"],
      match: ["supabase projects delete abcd", "supabase stop --no-backup"],
      pass: ["supabase stop", "supabase functions delete hello"],
    },
    {
      programs: "neon neonctl pscale turso atlas upstash render avn influx",
      destroys: [
        "project{,s}|database{,s}|db|cluster{,s}|deployments|group|redis|service{,s}|bucket|org delete|destroy|rm|terminate",
        "branch|branches delete|reset ... main|master|production",
        "backup{,s} ... delete|rm",
      ],
      match: ["turso db destroy shop", "pscale database delete shop", "neonctl branches delete main"],
      pass: ["neonctl branches delete preview-41", "turso db list"],
    },
    {
      programs: "vault bao",
      destroys: ["secrets disable", "kv destroy", "kv metadata delete", "namespace delete"],
      match: ["vault secrets disable kv/", "vault kv metadata delete kv/shop"],
      pass: ["vault kv delete kv/shop"],
    },
    {
      programs: "doppler op ldcli fastly sanity hf huggingface-cli",
      destroys: ["projects|environments|configs|vault|service|kv-store|dataset|repo|repos delete"],
      match: ["doppler projects delete shop", "op vault delete Team", "hf repo delete acme/model"],
      pass: ["op item delete 'Old login'", "doppler secrets delete DEBUG"],
    },
    {
      programs: "npm",
      destroys: ["unpublish"],
      match: ["npm unpublish shop --force"],
      pass: ["npm unpublish shop --dry-run", "npm uninstall shop"],
    },
  ],
};
