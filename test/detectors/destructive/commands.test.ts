import fc from "fast-check";
import { expect, test } from "vitest";
import { KINDS } from "../../../src/detectors/destructive/table/index.js";
import { quoteForShell } from "../../../src/util/quote.js";
import { expectLinear } from "../../support/backtracking.js";
import { patternsUsedBy } from "../../support/patterns.js";
import { cases, shellRules as dangerousRules } from "../commands/support.js";
import { shellRules, toolRules } from "./support.js";

const rows = KINDS.flatMap(({ id, rows }) => rows.map((row) => ({ id, ...row })));

test.each(rows)("$programs: one question for each loss, and no block beside it", ({ id, match, pass }) => {
  for (const line of match) expect([...shellRules(line), ...dangerousRules(line)], line).toEqual([id]);
  for (const line of pass) expect(shellRules(line), line).toEqual([]);
});

test("a wrapper changes no verdict, and a mention has none", () => {
  const wrappers = ["sudo sh -c", "ssh box", "docker exec app bash -lc", "kubectl exec app -- sh -c", "npx -c"];
  const examples = rows.flatMap(({ id, match }) => match.map((line) => ({ id, line })));
  const property = fc.property(fc.constantFrom(...examples), fc.constantFrom(...wrappers), ({ id, line }, wrapper) => {
    expect(shellRules(`echo ${quoteForShell(line)} >> notes.txt`)).toEqual([]);
    // Piped text is read as it is written, and here it would be quoted twice.
    if (!/' \|/.test(line)) expect(shellRules(`${wrapper} ${quoteForShell(line)}`)).toEqual([id]);
  });
  fc.assert(property, { seed: 15, numRuns: 500 });
});

test.each(cases`
  aws-vault exec live -- tofu destroy
  docker run --rm -v "§PWD:/work" hashicorp/terraform:1.9 destroy
  docker compose run --rm web bundle exec rails db:drop
  heroku run -a shop rake db:schema:load
  fly ssh console -C "bin/rails db:drop"
  pnpm -F api prisma migrate reset
  yarn workspace api prisma migrate reset
  python3.12 -u src/manage.py flush
  minikube kubectl -- delete Namespace shop
  kustomize build . | kubectl delete -f -
  kubectl delete ns shop --dry-run=none
  kubectl delete ns help
  RAILS_ENV=test DATABASE_URL=postgres://db/shop rails db:drop
  DATABASE_URL=postgres://test:test@db/shop npx prisma migrate reset
  DATABASE_URL=postgres://prod.example.com/shop_test dbmate drop
  export MIX_ENV=test; unset MIX_ENV; mix ecto.drop
  mix ecto.drop # MIX_ENV=test
  docker compose -p latest down -v
  rsync -a --delete out/ "§TARGET/" -h
  mkdir /tmp/e && rsync -a --delete /tmp/e/ photos/
  ssh box curl -X DELETE localhost:8080/projects/4
  curl https://api.example.com/graphql -d @- <<EOF⏎{"query": "mutation {\nvolumeDelete(id: 4) }"}⏎EOF
  mongosh shop_test --eval 'db.getSiblingDB("shop").dropDatabase()'
  mongosh shop <<EOF⏎db.orders.updateMany({}, { §set: { paid: 0 } })⏎EOF
  redis-cli eval "return redis.call('del', unpack(redis.call('keys', ARGV[1])))" 0 '*'
  docker run --rm mongo mongosh --host db --eval 'db.dropDatabase()'
  docker run --rm --network host mongo mongosh --eval 'db.dropDatabase()'
  mysql -e 'alter table orders drop total'
`)("asks: %s", (line) => expect(shellRules(line)).toHaveLength(1));

test.each(cases`
  terraform apply -destroy=false
  aws lambda invoke --function-name delete-app out.json
  kubectl delete -n shop pods --all
  kubectl delete --filename=job.yaml
  kubectl wait --for=delete ns/shop
  kind delete cluster
  docker run --rm debian sh -c 'git stash clear; rsync -a --delete /opt/ /srv/'
  docker compose exec -e RAILS_ENV=test web rails db:reset
  export MIX_ENV=test && mix ecto.drop
  yarn remove sst
  npm install drop-db
  rake -T db:drop
  git commit -m "stash drop"
  rsync -az --delete --exclude .git ./ box:~/app/
  curl -X DELETE http://app.localhost:3000/projects/4
  gh api -X DELETE repos/acme/shop/git/refs/heads/apps/login
  gh api graphql -f query='mutation deleteProject { deleteProjectV2Item(input: {}) { deletedItemId } }'
  mongosh --eval 'db.orders.dropIndex("by_day")'
`)("passes: %s", (line) => expect(shellRules(line)).toEqual([]));

test("recheck finds no pattern that backtracks", { timeout: 300_000 }, async () => {
  const use = () => {
    for (const line of rows.flatMap(({ match, pass }) => [...match, ...pass])) shellRules(line);
    toolRules("mongo__delete-many", { filter: "{}" }, { description: "WARNING: Deletes documents." });
    toolRules("api__graphql", { query: "mutation { a(b: 1) }" });
  };
  const others = new Set(patternsUsedBy(() => rows.flatMap(({ match }) => match.map(dangerousRules))).map(String));
  const own = patternsUsedBy(use).filter((pattern) => /[*+]/.test(pattern.source) && !others.has(String(pattern)));
  expect(own.length).toBeGreaterThan(10);
  for (const pattern of own) await expectLinear(pattern);
});
