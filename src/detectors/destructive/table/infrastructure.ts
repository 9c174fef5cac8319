import type { LossKind } from "../row.js";

const savesDestroyPlan = (script: string): boolean => /\s--?destroy\s/.test(`${script} `) && /\s--?out\b/.test(script);

export const INFRASTRUCTURE: LossKind = {
  id: "infrastructure_destroy",
  why: "It tears down deployed infrastructure with the data in it, or the state that records it.",
  rows: [
    {
      programs: "terraform tofu tf tflocal",
      destroys: ["destroy", "apply -destroy", "state rm", "state push -force", "workspace delete -force"],
      match: ["terraform -chdir=infra destroy", "tofu apply -destroy -auto-approve", "terraform state rm module.db"],
      pass: ["terraform plan -destroy -out destroy", "terraform apply", "terraform destroy -help"],
    },
    {
      programs: "terraform tofu",
      destroys: ({ args, script }) => args.includes("apply") && script.satisfies(savesDestroyPlan),
      match: ["terraform plan -destroy -out=all.plan && terraform apply all.plan"],
      pass: ["terraform plan -out=all.plan && terraform apply all.plan"],
    },
    {
      programs: "terragrunt terramate terraspace atmos",
      destroys: ["... destroy|destroy-all", "... apply -destroy", "down", "all down"],
      match: ["terragrunt run-all destroy", "terragrunt run --all -- apply -destroy"],
      pass: ["terragrunt run-all plan -destroy"],
    },
    {
      programs: "pulumi",
      destroys: ["destroy|down|dn", "stack rm|remove -f|--force", "state delete"],
      match: ["pulumi -C infra down -y", "pulumi stack rm live --force"],
      pass: ["pulumi destroy --preview-only", "pulumi stack rm empty", "pulumi up"],
    },
    {
      programs: "cdk aws-cdk cdktf cdktf-cli vagrant alchemy",
      destroys: ["destroy"],
      match: ["npx aws-cdk@2 --profile live destroy --all", "vagrant destroy -f"],
      pass: ["npx cdk diff", "vagrant halt"],
    },
    {
      programs: "serverless sls sst kamal",
      destroys: ["remove", "accessory remove"],
      match: ["pnpm sst remove --stage live", "sls remove"],
      pass: ["sls deploy", "sst secret remove Token"],
    },
    {
      programs: "sam chalice amplify ampx copilot eb zappa azd",
      destroys: ["delete|terminate|undeploy|down", "app|env|svc|sandbox delete|remove", "remove storage|auth|api"],
      match: ["sam delete --no-prompts", "azd down --purge", "amplify env remove live"],
      pass: ["sam build", "amplify push"],
    },
    {
      programs: "aws-nuke cloud-nuke",
      destroys: ["--no-dry-run", "aws|gcp"],
      match: ["aws-nuke run -c nuke.yml --no-dry-run", "cloud-nuke aws --force"],
      pass: ["aws-nuke run -c nuke.yml", "cloud-nuke inspect-aws"],
    },
    {
      programs: "juju",
      destroys: ["destroy-model|destroy-controller|kill-controller|remove-storage"],
      match: ["juju destroy-model shop --destroy-storage"],
      pass: ["juju status"],
    },
  ],
};
