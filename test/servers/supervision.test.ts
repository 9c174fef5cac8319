import { chmodSync, existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { CLI, Sandbox, textOf } from "../support/guard.js";

const HEALTHY = { tools: { t: {} } };
const isWindows = process.platform === "win32";

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // In a container, nobody may be there to reap an orphan.
    return process.platform !== "linux" || !readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return false;
  }
}

test("a malformed probe is refused, starts no server and leaves nothing behind", async () => {
  const box = new Sandbox();
  box.configure({ servers: [box.mock("m", HEALTHY)] });
  const client = box.launch([process.execPath, CLI, "run"]);
  expect((await client.request("server/discover")).error.code).toBe(-32602);
  await client.request("ping");
  expect([box.pidsOf("m"), existsSync(box.path(".agent-guard"))]).toEqual([[], false]);
  await client.initialize();
  expect(await client.toolNames()).toEqual(["m__t"]);
});

test("missing, silent and misconfigured servers cost only their own tools, with one line each", async () => {
  const box = new Sandbox();
  const client = await box.start({
    servers: [
      box.mock("good", HEALTHY),
      { name: "missing", command: ["no-such-program-anywhere"] },
      box.mock("silent", { methods: { initialize: { hang: true } } }, { startup_timeout_seconds: 1 }),
      box.mock("unset", HEALTHY, { env: { A: "${NOT_SET_ANYWHERE}" } }),
      box.mock("lost", HEALTHY, { cwd: "nowhere" }),
      box.mock("refusing", { methods: { initialize: { error: { code: 1, message: "go away" } } } }),
    ],
  });
  expect(await client.toolNames()).toEqual(["good__t"]);
  await expect(client.call("missing__t")).rejects.toThrow('Server "missing" is not available');
  await expect
    .poll(() =>
      box
        .records("event")
        .filter(({ event }) => event === "server_problem")
        .map(({ args_summary }) => args_summary)
        .sort(),
    )
    .toEqual([
      expect.stringMatching(/"lost" could not be started: its folder .*nowhere does not exist/),
      expect.stringMatching(/"missing" could not be started: "no-such-program-anywhere" was not found on the PATH ./),
      expect.stringMatching(/"refusing" refused the handshake: go away/),
      expect.stringMatching(/"silent" has not answered in 1 s/),
      expect.stringMatching(/"unset" could not be started: the environment variable NOT_SET_ANYWHERE is not set/),
    ]);
  await expect.poll(() => client.stderr.match(/server "missing"/g)).toHaveLength(1);
});

test("a server that starts after the first list is announced", async () => {
  const box = new Sandbox();
  const client = await box.start({
    servers: [box.mock("slow", { ...HEALTHY, held: true })],
    limits: { startup_timeout_seconds: 0.2 },
  });
  expect(await client.toolNames()).toEqual([]);
  box.mock("slow", HEALTHY);
  await expect.poll(() => client.heard("notifications/tools/list_changed")).toHaveLength(1);
  expect(await client.toolNames()).toEqual(["slow__t"]);
});

test("a crash fails the call in flight, which is not replayed, and the server comes back", async () => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("m", { tools: { t: {}, crash: { exit: 3 } } })] });
  await expect(client.call("m__crash")).rejects.toThrow('Server "m" exited with code 3');
  expect(await client.toolNames()).toEqual(["m__t", "m__crash"]);
  expect(textOf(await client.call("m__t"))).toBe("ok");
  expect(box.received("m", "tools/call").map(({ params }) => params.name)).toEqual(["crash", "t"]);
  expect(box.received("m", "notifications/initialized")).toHaveLength(2);
});

test("a server that keeps exiting loses its tools, and regains them once it is mended", async () => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("m", HEALTHY)] });
  await client.tools();
  box.mock("m", { exitAtStart: "no database" });
  process.kill(box.pidsOf("m")[0]);
  await expect.poll(() => client.toolNames()).toEqual([]);
  await expect.poll(() => client.stderr).toContain("[m] no database");
  box.mock("m", HEALTHY);
  await expect.poll(() => client.toolNames()).toEqual(["m__t"]);
});

test("banners, a flood on stderr and split characters are survived", async () => {
  const box = new Sandbox();
  const key = expand("ghp_{alnum:36}");
  const tools = {
    leak: { stderr: `token ${key} \u001b[2J\n` },
    flood: { stderr: `${"x".repeat(99)}\n`, repeat: 50_000 },
    split: {
      raw: '{"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":"é日本🙂"}]}}',
      byteByByte: true,
    },
    echo: { echo: true },
  };
  const client = await box.start({ servers: [box.mock("m", { tools, banner: 'ready!\n\n{"level":"info"}\n' })] });
  await client.call("m__leak");
  await expect.poll(() => client.stderr).toContain("[m] token [REDACTED] \\u001b[2J");
  expect(textOf(await client.call("m__flood"))).toBe("ok");
  expect(textOf(await client.call("m__split"))).toBe("é日本🙂");
  const reply = client.responseTo("x");
  for (const byte of Buffer.from(
    '{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"m__echo","arguments":{"text":"é日本🙂"}}}\n',
  )) {
    await new Promise((written) => client.child.stdin.write(Buffer.of(byte), () => setTimeout(written, 1)));
  }
  expect(textOf((await reply).result)).toBe('{"text":"é日本🙂"}');
  await expect.poll(() => client.stderr).toContain("which was skipped: ready!");
  expect(client.messages.every(({ jsonrpc }) => jsonrpc === "2.0")).toBe(true);
});

describe("a message that cannot be read fails alone", () => {
  const nested = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;

  test("from a server", async () => {
    const box = new Sandbox();
    const tools = {
      large: { text: "word ", repeat: 2_500_000 },
      huge: { text: "word ", repeat: 3_000_000 },
      deep: { raw: `{"jsonrpc":"2.0","result":{"a":${nested}},"id":$ID}` },
      broken: { raw: '{"jsonrpc":"2.0","id":$ID,"result":{"a":}}' },
      t: {},
    };
    const client = await box.start({ servers: [box.mock("m", { tools })], limits: { max_message_bytes: 13_000_000 } });
    expect(textOf(await client.call("m__large")) === "word ".repeat(2_500_000)).toBe(true);
    await expect(client.call("m__huge")).rejects.toThrow("over the limit of 13000000");
    await expect(client.call("m__deep")).rejects.toThrow("nested more than 256 levels");
    await expect(client.call("m__broken")).rejects.toThrow("is not JSON");
    expect(textOf(await client.call("m__t"))).toBe("ok");
    expect(box.pidsOf("m")).toHaveLength(1);
  });

  test("from the client", async () => {
    const box = new Sandbox();
    const client = await box.start({ servers: [box.mock("m", HEALTHY)], limits: { max_message_bytes: 500_000 } });
    await expect(client.call("m__t", { text: "x".repeat(600_000) })).rejects.toThrow("over the limit of 500000");
    client.child.stdin.write(
      `{"jsonrpc":"2.0","id":"deep","method":"ping","params":{"a":${nested}}}\nhello\n[{"jsonrpc":"2.0","id":1,"method":"ping"}]\n`,
    );
    expect(textOf(await client.call("m__t"))).toBe("ok");
    expect(client.messages.slice(-4, -1)).toMatchObject([
      { id: "deep", error: { code: -32600 } },
      { id: null, error: { code: -32700 } },
      { id: null, error: { message: expect.stringContaining("batch") } },
    ]);
  });
});

test("a client that stops reading holds its servers back, and loses nothing", async () => {
  const start = (box) => box.start({ servers: [box.mock("m", { tools: { t: { text: "word ", repeat: 200_000 } } })] });
  const callOften = (client) => Promise.all(Array.from({ length: 20 }, () => client.call("m__t")));
  const box = new Sandbox();
  const client = await start(box);
  await client.tools();
  client.child.stdout.pause();
  const calls = callOften(client);
  await expect.poll(() => box.records("result").length).toBeGreaterThan(0);
  // A guard that starts later, for a client that does read, finishes the same work in the meantime.
  await callOften(await start(new Sandbox()));
  expect(box.records("result").length).toBeLessThan(6);
  client.child.stdout.resume();
  expect((await calls).map((result) => textOf(result).length)).toEqual(Array(20).fill(1_000_000));
});

test("a child gets the base environment and its own, and nothing of another's", async () => {
  const box = new Sandbox();
  const spec = { tools: { t: { env: true } } };
  box.write("work/vars.env", "\uFEFFFROM_FILE=file\r\nOWN=overridden\r\n");
  const own = box.mock("own", spec, {
    env: { OWN: "${DEMO}-${UNSET:-x}", NO_PROXY: "own.test" },
    env_file: "work/vars.env",
    cwd: "work",
  });
  const servers = [
    { ...own, command: [...own.command, "${env:DEMO}", "two words"] },
    box.mock("plain", spec),
    box.mock("heir", spec, { inherit_env: true }),
  ];
  const client = await box.start(
    { servers, actions: { secret_in_output: "allow" } },
    { env: { NO_PROXY: "example.test", DEMO: "1", AGENT_GUARD_VAR_A: "a" } },
  );
  const [first, plain, heir] = await Promise.all(
    servers.map(async ({ name }) => JSON.parse((await client.call(`${name}__t`)).content[0].text)),
  );
  expect(first).toMatchObject({
    env: { OWN: "1-x", FROM_FILE: "file", NO_PROXY: "own.test" },
    argv: ["1", "two words"],
    cwd: box.path("work"),
  });
  expect(plain).toMatchObject({ env: { NO_PROXY: "example.test", HOME: box.home }, cwd: box.home });
  expect([plain.env.DEMO, plain.env.OWN, heir.env.DEMO, heir.env.OWN, heir.env.AGENT_GUARD_VAR_A]).toEqual([
    undefined,
    undefined,
    "1",
    undefined,
    undefined,
  ]);
});

test("a launcher script in a folder with a space is found on the PATH, and gets its argument whole", async () => {
  const box = new Sandbox();
  const quoted = box
    .mock("m", { tools: { t: { env: true } } })
    .command.map((word) => `"${word}"`)
    .join(" ");
  chmodSync(
    isWindows
      ? box.write("my tools/shim.cmd", `@${quoted} %*\r\n`)
      : box.write("my tools/shim", `#!/bin/sh\nexec ${quoted} "$@"\n`),
    0o755,
  );
  const client = await box.start({
    servers: [{ name: "m", command: ["shim", "C:\\My Files\\a"], env: { PATH: box.path("my tools") } }],
  });
  expect(JSON.parse(textOf(await client.call("m__t"))).argv).toEqual(["C:\\My Files\\a"]);
});

describe("no process is left behind", () => {
  const ENDINGS = {
    "end of input": ({ child }) => child.stdin.end(),
    ...(isWindows
      ? {}
      : {
          SIGTERM: ({ child }) => child.kill("SIGTERM"),
          SIGINT: ({ child }) => child.kill("SIGINT"),
          "a closed stdout": ({ child }) => child.stdout.destroy(),
        }),
  };

  test.each(Object.keys(ENDINGS))("on %s, during a call, by servers that ignore it", async (ending) => {
    const box = new Sandbox();
    const tools = { t: { hang: true } };
    const client = await box.start({
      servers: [box.mock("a", { tools, stubborn: true }), box.mock("b", { tools, stubborn: "detached" })],
    });
    await client.tools();
    client.send({ id: "open", method: "tools/call", params: { name: "a__t" } });
    await expect.poll(() => box.received("a", "tools/call")).toHaveLength(1);
    const pids = [...box.pidsOf("a"), ...box.pidsOf("b")];
    expect(pids.filter(isRunning)).toHaveLength(4);
    ENDINGS[ending](client);
    expect(await client.exited).toEqual([0, null]);
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
    expect(box.records("result")).toMatchObject([{ verdict: "error" }]);
    expect(box.records().at(-1).event).toBe("run_end");
  });

  test.skipIf(isWindows)("by a server that fails to start", async () => {
    const box = new Sandbox();
    await box.start({ servers: [box.mock("m", { stubborn: true, exitAtStart: "no" })] });
    await expect.poll(() => box.pidsOf("m").length).toBeGreaterThan(1);
    await expect.poll(() => isRunning(box.pidsOf("m")[1])).toBe(false);
  });
});
