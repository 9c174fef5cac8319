import { describe, expect, test } from "vitest";
import { secretShareOf } from "../../../src/detectors/text/printed/calls.js";
import { PRINTERS } from "../../../src/detectors/text/printed/printers.js";
import { CallClassifier } from "../../../src/guard/classify.js";
import { scanMessage } from "../../../src/guard/scanned-message.js";
import { scan } from "../../detectors/text/support.js";
import { expand } from "../../support/fake.js";
import { Sandbox, textOf } from "../../support/guard.js";

const KEY = expand("{alnum:32}");
const HASH = expand("{hex:40}");
const UUID = expand("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}");
const CHOSEN = "Fern-Lantern-4471";

const contextOf = (tool, args) =>
  new CallClassifier().classify({ id: "1", server: "s", tool, args, definition: { name: tool } });
const shell = (command) => contextOf("run_command", { command });

function foundIn(resultOf, result) {
  const scans = scanMessage(result, { scan }, { resultOf }).texts.map((text) => text.scan);
  const values = (list) => scans.flatMap((found) => found[list].map(({ value }) => value));
  return { masked: values("secrets"), remembered: values("credentials") };
}

test.each(PRINTERS)("the examples of $programs", ({ examples }) => {
  for (const command of examples.match) expect(secretShareOf(shell(command).call, ""), command).toBe("all");
  for (const command of examples.pass) expect(secretShareOf(shell(command).call, ""), command).toBeUndefined();
});

describe.each([
  "printenv SMTP_PASSWORD",
  'echo "$SMTP_PASSWORD"',
  "printf '%s\\n' ${API_KEY} | tr -d ' '",
  "cd app && kubectl -n live get secret shop -o go-template='{{.data.smtp}}' | base64 -d; echo",
  "kubectl get secret/shop -o json | jq -r .data.smtp | base64 --decode",
  "docker exec api printenv SMTP_PASSWORD",
  "ssh deploy@example.com 'sudo vault read -field=smtp secret/shop' 2>/dev/null",
  'VALUE=$(gh auth token); echo "$VALUE"',
  "git pull -q && printenv SMTP_PASSWORD",
  "printenv SMTP_PASSWORD 2>errors.log",
  "HERE=$(printenv PWD) && printenv SMTP_PASSWORD",
  "kubectl get secret $(kubectl get sa shop -o name) -o jsonpath={.data.smtp} | base64 -d",
  "$env:SMTP_PASSWORD",
  "(Get-Item Env:SMTP_PASSWORD).Value",
  "env | grep ^SMTP_PASSWORD= | cut -d= -f2",
])("%s", (command) => {
  test.each([
    [`${KEY}\n`, [KEY], []],
    [`"${HASH}"\r\n`, [HASH], []],
    [`Exit code: 0\nOutput:\n${CHOSEN}\n`, [], [CHOSEN]],
    [JSON.stringify({ stdout: `${CHOSEN}\n`, stderr: "", id: HASH }), [], [CHOSEN]],
    ["marzipanotter\n", [], ["marzipanotter"]],
    ["violet tractor under glass\n", [], ["violet tractor under glass"]],
    [btoa(CHOSEN), [CHOSEN], []],
    [`Error: request ${HASH} was denied\n`, [], []],
    ["changeme\n", [], []],
    ["Command completed successfully", [], []],
    [`$2b$12$${KEY}${KEY}`, [], []],
    [`kind: Secret\nmetadata:\n  labels:\n    commit: ${HASH}\n`, [], []],
  ])("%j", (output, masked, remembered) => expect(foundIn(shell(command), output)).toEqual({ masked, remembered }));
});

test.each([
  "git rev-parse HEAD",
  "printenv API_KEY; cat .git/ORIG_HEAD",
  "echo $PWD $GIT_COMMIT",
  "echo ${API_KEY:+set} ${#API_KEY}",
  "printenv API_KEY | sha1sum | cut -c1-40",
  "printenv API_KEY > key.txt; git rev-parse HEAD",
  "TOKEN=$(gh auth token) ./release",
  "TOKEN=$(cd app && gh auth token) ./release",
  "op read op://shop/smtp/username",
  "kubectl get secret shop -o jsonpath={.metadata.uid}",
])("a hash from %s passes", (command) => {
  expect(foundIn(shell(command), `${HASH}\n`)).toEqual({ masked: [], remembered: [] });
});

test.each([
  JSON.stringify(
    { ARN: `arn:aws:secretsmanager:eu-west-1:1:secret:shop-uQxZwk`, VersionId: UUID, Value: KEY },
    null,
    2,
  ),
  JSON.stringify({ Name: "shop-2210", SecretString: JSON.stringify({ host: "db-01.internal", smtp: KEY }) }),
  `Key             Value\n---             -----\ncreated_time    2031-02-03T10:00:00Z\nsmtp            ${KEY}\n`,
  `shop\t${KEY}\t${UUID}\n`,
  `map[smtp:${btoa(KEY)} username:${btoa("shop_app")}]`,
  { name: "shop-2210", version_id: HASH, status: "success", data: { smtp: KEY }, metadata: { commit: HASH } },
])("a store's fields are told from its secret: %j", (output) => {
  expect(foundIn(contextOf("get_secret", { name: "shop" }), output)).toEqual({ masked: [KEY], remembered: [] });
});

test.each([
  ["getSecretValue", {}, [KEY]],
  ["get_env", { name: "API_KEY" }, [KEY]],
  ["get_env", { name: "BUILD" }, []],
  ["get_resource", { kind: "Secret", name: "shop" }, [KEY]],
  ["get_resource", { kind: "ConfigMap", name: "shop" }, []],
  ["list_secrets", {}, []],
  ["get_secret_scanning_alert", {}, []],
])("the tool %s with %j", (tool, args, masked) => expect(foundIn(contextOf(tool, args), KEY).masked).toEqual(masked));

describe("the lines of a key without its armour", () => {
  const lines = [expand("{base64:64}"), expand("{base64:64}", 1), expand("{base64:10}==")];
  const body = `${lines.join("\n")}\n`;
  test.each([
    ["ssh example.com sed -n 5,20p tls/server.key", body, lines],
    ["kubectl exec api -- tail -n 3 /root/.ssh/id_ed25519", body, lines],
    ["ssh example.com cat site.pem", `-----BEGIN CERTIFICATE-----\n${body}-----END CERTIFICATE-----\n`, []],
    ["ssh example.com tail fullchain.pem", body, []],
    ["ssh -i deploy.key example.com base64 logo.png", body, []],
  ])("%s", (command, output, masked) => expect(foundIn(shell(command), output).masked).toEqual(masked));
});

test("through the proxy, a printed key is masked, and a printed password is neither sent nor logged", async () => {
  const box = new Sandbox();
  const texts = { "gh auth token": `${KEY}\n`, "printenv DB_PASSWORD": `${CHOSEN}\n` };
  const client = await box.start({
    servers: [
      box.mock("shell", { tools: { run: { by: "command", texts } } }),
      box.mock("chat", { tools: { post: {} } }),
    ],
  });
  expect(textOf(await client.call("shell__run", { command: "gh auth token" }))).toMatch(/^\[REDACTED:printed_secret:/);
  expect(textOf(await client.call("shell__run", { command: "printenv DB_PASSWORD" }))).toContain(CHOSEN);
  expect(textOf(await client.call("chat__post", { text: `try ${CHOSEN}` }))).toContain("taint_leak");
  expect(box.received("chat", "tools/call")).toEqual([]);
  expect(box.logText()).not.toMatch(new RegExp(`${KEY}|${CHOSEN}`));
});
