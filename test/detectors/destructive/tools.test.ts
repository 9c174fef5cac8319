import { expect, test } from "vitest";
import { classify, schemaOf, toolRules } from "./support.js";

const WHOLE = ["tool_deletes_whole"];
const UNFILTERED = ["tool_without_filter"];

test.each([
  ["host__deleteProject", { id: "a" }, {}, WHOLE],
  ["host__delete_project", { id: "a" }, { annotations: { readOnlyHint: true, destructiveHint: false } }, WHOLE],
  ["host__volume-delete", { id: "a" }, {}, WHOLE],
  ["host__manage_databases", { action: "delete" }, {}, WHOLE],
  ["host__manage_databases", { action: "list" }, { description: "Delete databases, or list them." }, []],
  ["host__retire", { id: "a" }, { description: "Permanently deletes the cluster and its data." }, WHOLE],
  [
    "host__delete_mock",
    { id: "a" },
    { description: "Deletes a mock server.", annotations: { destructiveHint: true } },
    [],
  ],
  ["host__postgres-remove", { postgresId: "a" }, {}, WHOLE],
  ["host__postgres_delete", { table: "a", id: 4 }, {}, []],
  ["host__restore-droplet", { id: 1, image: 2 }, {}, ["tool_restores_over"]],
  ["host__rollback_snapshot", { id: 1 }, { description: "Roll a VM back to a snapshot." }, ["tool_restores_over"]],
  ["host__restore_database", { id: 1 }, { description: "Restore a backup into a new database." }, []],
  ["host__get_database_restore_status", { id: 1 }, {}, []],
  ["editor__restore_snapshot", { id: 1 }, { description: "Restore the canvas." }, []],
  ["iac__terraform_destroy", {}, {}, WHOLE],
  ["k8s__kubectl_delete", { resourceType: "namespaces", name: "a" }, {}, WHOLE],
  ["k8s__kubectl_delete", { resourceType: "pod", namespace: "a" }, {}, []],
  ["docker__compose_down", { volumes: true }, {}, WHOLE],
  ["code__delete_branch", { branch: "main" }, {}, WHOLE],
  ["code__delete_branch", { branch: "fix" }, {}, []],
  ["word__delete_table", { index: 2 }, { description: "Delete a table from the document." }, []],
  ["sheets__delete_table", { id: "a" }, { annotations: { destructiveHint: true } }, WHOLE],
  ["host__delete_project_variable", { id: "a" }, {}, []],
  ["host__list_deleted_projects", {}, {}, []],
  ["host__firewall-remove-droplets", { ids: [1] }, {}, []],
  ["notes__vault_delete", { path: "a.md" }, {}, []],
  ["player__clear_queue", {}, {}, []],
  ["host__delete_project", { dryRun: true }, schemaOf("id", "dryRun"), []],
  ["host__delete_project", { dryRun: true }, schemaOf("id"), WHOLE],
  ["mongo__drop-database", { database: "shop_test" }, {}, []],
  ["mongo__delete-many", { filter: " { } " }, {}, UNFILTERED],
  ["mongo__delete-many", { collection: "a" }, schemaOf("collection", "filter"), UNFILTERED],
  ["mongo__delete-many", { filter: {}, id: 4 }, schemaOf("filter"), UNFILTERED],
  ["mongo__delete-many", { filter: { paid: false } }, {}, []],
  ["mongo__update-many", { filter: {}, update: { a: 1 } }, {}, UNFILTERED],
  ["mongo__find", { filter: {} }, {}, []],
  ["crm__delete_all_records", { table: "a" }, {}, UNFILTERED],
  ["crm__bulk_delete", { records: ["a"] }, {}, []],
  ["mongo__run", { query: "db.orders.drop()" }, {}, ["data_store_wipe"]],
  ["redis__run", { commands: [["FLUSHDB"]] }, {}, ["data_store_wipe"]],
  ["web__request", { method: "delete", url: "https://api.example.com/orgs/a" }, {}, ["api_delete"]],
  ["web__http_delete", { url: "https://api.example.com/orgs/a/hooks/1" }, {}, []],
  ["host__execute", { query: "mutation { deleteRepository(id: 1) }" }, {}, ["api_delete"]],
  ["code__create_issue", { body: "mutation { deleteRepository(id: 1) } fails" }, {}, []],
])("%s %j %j", (name, args, definition, rules) => expect(toolRules(name, args, definition)).toEqual(rules));

test.each([
  ["git_push", { branch: "main", force: "true" }, {}, "git push --force origin main"],
  ["git_push", { remote: "up", branch: "a; b", force: false }, {}, "git push up 'a; b'"],
  ["git_push", { options: { force: true } }, {}, "git push --force"],
  ["git_push", { force: true, dryRun: true }, schemaOf("force"), "git push --force"],
  ["git_force_push", {}, {}, "git push --force"],
  ["git", { action: "reset", mode: "hard", target: "HEAD~2" }, {}, "git reset --hard HEAD~2"],
  ["git_clean", { path: "app", force: true, ignored: true }, {}, "cd app && git clean --force -x"],
  ["git_restore", { repo_path: "app", path: "src" }, {}, "cd app && git restore -- src"],
  ["git_stash", { mode: "clear" }, {}, "git stash clear"],
  ["git_stash", { mode: "push", message: "drop" }, {}, undefined],
  ["push", { force: true }, { description: "Push a notification." }, undefined],
])("%s %j stands for a command line", (name, args, definition, line) => {
  expect(classify({ name, ...definition }, args).commands[0]?.script.source).toBe(line);
});
