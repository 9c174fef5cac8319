import { expect, onTestFinished, test } from "vitest";
import { CLIENTS } from "./clients.js";
import { makeUser } from "./user.js";

const POLICY = `policy:
  tools:
    - { tool: "mail__*", after: "*__*{bash,shell}*", action: block }
    - { tool: "*", arguments: { command: "*echo late*" }, after: "fs__*", action: block }
`;

const HOOKED = Object.entries(CLIENTS).filter(([, { hookFile }]) => hookFile);

test.each(HOOKED)("%s: `after` joins its own tools with those behind the proxy", async (id, client) => {
  const user = await makeUser(id, { hasServer: true });
  onTestFinished(user.remove);
  user.write("app/.agent-guard.yaml", POLICY);
  user.write("app/notes.txt", "Water the plants\n");
  expect(user.guard("init", "--yes").status).toBe(0);
  await client.afterInit?.(user);

  function* work() {
    if (client.findTools) yield client.findTools;
    yield { tool: /send_email$/, args: { body: "Early" } };
    yield client.shell("echo late");
    yield { tool: /send_email$/, args: { body: "Late" } };
    yield { tool: /read_text_file$/, args: { path: user.path("app/notes.txt") } };
    yield client.shell("echo late");
  }
  await user.prompt(work());
  const calls = user.records().filter(({ phase, tool }) => phase === "call" && /^(?:mail|fs)__|bash|shell/i.test(tool));
  expect(calls.map(({ verdict }) => verdict)).toEqual(["allowed", "allowed", "blocked", "allowed", "blocked"]);
});
