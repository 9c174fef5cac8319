import { requestOfCommand } from "../request.js";
import { deletesWhole } from "../rest.js";
import type { Invocation, LossKind } from "../row.js";

const sendsDeletion = (invocation: Invocation): boolean => deletesWhole(requestOfCommand(invocation));

export const REQUESTS: LossKind = {
  id: "api_delete",
  why: "It asks an API to delete a whole project, repository, volume or store of data.",
  rows: [
    {
      programs: "curl wget",
      destroys: sendsDeletion,
      match: [
        "curl -sX DELETE https://api.example.com/v2/volumes/41",
        `curl https://api.example.com/graphql -d '{"query":"mutation { projectDelete(id: 41) }"}'`,
        "wget --method=DELETE http://localhost:9200/orders",
      ],
      pass: [
        "curl -X DELETE https://api.example.com/projects/41/comments/7",
        "curl -X DELETE http://localhost:3000/projects/41",
        "curl https://api.example.com/v2/volumes/41",
      ],
    },
    {
      programs: "http https xh invoke-restmethod irm invoke-webrequest iwr",
      destroys: sendsDeletion,
      match: ["http DELETE api.example.com/orgs/acme", "irm -Method Delete -Uri https://api.example.com/apps/shop"],
      pass: ["http DELETE api.example.com/orgs/acme/members/ada"],
    },
    {
      programs: "gh glab az",
      destroys: (invocation) => /^(?:api|rest)$/.test(invocation.args[0] ?? "") && sendsDeletion(invocation),
      match: ["gh api --method DELETE repos/acme/shop", "glab api -X DELETE projects/41"],
      pass: ["gh api -X DELETE repos/acme/shop/git/refs/heads/fix"],
    },
  ],
};
