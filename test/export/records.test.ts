import { readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import * as conventions from "@opentelemetry/semantic-conventions/incubating";
import { describe, expect, test } from "vitest";
import { blockedCommand, entry, originalLine, runStart } from "../audit/entries.js";
import {
  allLines,
  editLines,
  expectOneChain,
  numbered,
  recordsOf,
  rehash,
  runOnLog,
  scratchLog,
  writeLog,
} from "../audit/support.js";
import { makeCertificate } from "../servers/support/certificate.js";
import { expand } from "../support/fake.js";
import { numberAndText, startReceiver } from "./receiver.js";
import { exportOnce } from "./support.js";

test.each(["http/protobuf", "http/json"])(
  "over %s, a record goes whole, under the conventions' names",
  async (protocol) => {
    const blocked = blockedCommand("rm -rf café 🗑", { client: "codex", parent_run_id: "build-41" });
    const log = await writeLog([runStart(), blocked]);
    const { url, requests, records, bodies } = await startReceiver();
    const env = { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, OTEL_RESOURCE_ATTRIBUTES: "team=shop%20floor" };
    expect(await exportOnce(log, url, env)).toEqual({ status: 0, stdout: "Exported 2 records.\n", stderr: "" });

    const { hash, ts } = recordsOf(log)[1];
    expect(bodies()).toEqual(allLines(log));
    expect(records[0]).toMatchObject({ severity: 9, attributes: { "agent_guard.event": "run_start" } });
    expect(records[1]).toMatchObject({
      severity: 17,
      eventName: "agent_guard.call",
      time: BigInt(Date.parse(ts)) * 1_000_000n,
    });
    expect(records[1].attributes).toEqual({
      [conventions.ATTR_LOG_RECORD_UID]: hash,
      [conventions.ATTR_LOG_FILE_PATH]: log,
      [conventions.ATTR_SESSION_ID]: blocked.session_id,
      [conventions.ATTR_GEN_AI_TOOL_NAME]: "shell__run",
      [conventions.ATTR_GEN_AI_TOOL_CALL_ID]: "call-1",
      "agent_guard.seq": 2,
      "agent_guard.anchor": `agent-guard:v1:2:${hash}`,
      "agent_guard.verdict": "blocked",
      "agent_guard.server": "shell",
      "agent_guard.client": "codex",
      "agent_guard.run_id": "build-41",
      "agent_guard.detections": ["dangerous_command"],
    });
    expect(requests[0].resource).toMatchObject({
      [conventions.ATTR_SERVICE_NAME]: "agent-guard",
      [conventions.ATTR_HOST_NAME]: hostname(),
      [conventions.ATTR_PROCESS_OWNER]: expect.any(String),
      team: "shop floor",
    });
  },
);

test("the collected copy is an anchor: it shows a cut or a rewrite that the log alone does not", async () => {
  const log = await writeLog(numbered(5));
  const { url, records, bodies } = await startReceiver();
  await exportOnce(log, url);
  expect(expectOneChain(bodies())).toHaveLength(5);
  const anchor = records.at(-1).attributes["agent_guard.anchor"];
  const statuses = () => [[], ["--anchor", anchor]].map((args) => runOnLog(log, "verify", ...args).status);
  expect(statuses()).toEqual([0, 0]);
  editLines(log, (lines) => lines.with(-1, rehash(lines.at(-1).replace("a.txt", "b.txt"))));
  expect(statuses()).toEqual([0, 1]);
  editLines(log, (lines) => lines.slice(0, -1));
  expect(statuses()).toEqual([0, 1]);
});

test("the original's records go too, a BOM and CRLF do not, and what is no record stays behind", async () => {
  const log = scratchLog();
  writeFileSync(log, `\ufeff${originalLine()}\r\nnot a record\r\n`);
  await writeLog([entry()], { path: log });
  const { url, bodies } = await startReceiver();
  expect(await exportOnce(log, url)).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Skipped a torn/) });
  expect(bodies()).toEqual([originalLine(), allLines(log).at(-1)]);
  expect((await exportOnce(log, url)).stdout).toBe("Exported 0 records.\n");
});

describe("OTEL_EXPORTER_OTLP_*", () => {
  const otlp = (variables) =>
    Object.fromEntries(Object.entries(variables).map(([name, value]) => [`OTEL_EXPORTER_OTLP_${name}`, value]));

  test.each([
    ["/base/", {}, "/base/v1/logs"],
    ["/v1/logs?key=1", {}, "/v1/logs?key=1"],
    ["/flag", { LOGS_ENDPOINT: "/logs" }, "/flag/v1/logs"],
    [undefined, { ENDPOINT: "/all" }, "/all/v1/logs"],
    [undefined, { ENDPOINT: "/all", LOGS_ENDPOINT: "/logs" }, "/logs"],
  ])("--otlp %s with %j posts to %s", async (flag, paths, expected) => {
    const { url, requests } = await startReceiver();
    const env = Object.fromEntries(Object.entries(otlp(paths)).map(([name, path]) => [name, url + path]));
    await exportOnce(await writeLog([entry()]), flag && url + flag, env);
    expect(requests.map((request) => request.url)).toEqual([expected]);
  });

  test("headers are merged and decoded, and the body is compressed", async () => {
    const { url, requests, records } = await startReceiver();
    const env = otlp({
      HEADERS: "A=1, b = x%2Cy==",
      LOGS_HEADERS: "a=2,",
      COMPRESSION: "none",
      LOGS_COMPRESSION: "GZIP",
    });
    await exportOnce(await writeLog([entry()]), url, env);
    expect(requests[0].headers).toMatchObject({ a: "2", b: "x,y==", "content-encoding": "gzip" });
    expect(records).toHaveLength(1);
  });

  test.skipIf(process.platform === "win32")("a private authority and a client certificate are used", async () => {
    const log = await writeLog([entry()]);
    const { certFile, tls } = makeCertificate(dirname(log));
    const { url, records } = await startReceiver(undefined, { tls: { ...tls, ca: tls.cert, requestCert: true } });
    const env = otlp({
      CERTIFICATE: certFile,
      CLIENT_CERTIFICATE: certFile,
      CLIENT_KEY: join(dirname(log), "key.pem"),
    });
    expect((await exportOnce(log, url, env)).status).toBe(0);
    expect(records).toHaveLength(1);
  });

  const key = expand("{hex:24}");

  test.each([
    [{ ENDPOINT: "" }, "Name the collector with --otlp URL"],
    [{ ENDPOINT: `localhost:4318/${key}` }, "OTEL_EXPORTER_OTLP_ENDPOINT takes an http or https URL"],
    [{ PROTOCOL: "grpc" }, "Set OTEL_EXPORTER_OTLP_LOGS_PROTOCOL to http/protobuf or http/json"],
    [{ TIMEOUT: "10s" }, "OTEL_EXPORTER_OTLP_TIMEOUT takes milliseconds"],
    [{ HEADERS: `a=1,Authorization: Bearer ${key}` }, "Entry 2 of OTEL_EXPORTER_OTLP_HEADERS is no header"],
    [{ HEADERS: `Bearer ${key}==` }, "Entry 1 of"],
    [{ HEADERS: `a=${key}%0Ab` }, "Entry 1 of"],
    [{ CLIENT_KEY: key }, "Cannot read the file that OTEL_EXPORTER_OTLP_CLIENT_KEY names"],
  ])("bad setting %# is refused without being quoted", async (variables, message) => {
    const { url, requests } = await startReceiver();
    const { status, stderr } = await exportOnce(
      await writeLog([entry()]),
      undefined,
      otlp({ ENDPOINT: url, ...variables }),
    );
    expect({ status, stderr, requests }).toEqual({ status: 1, stderr: expect.stringContaining(message), requests: [] });
    expect(stderr).not.toContain(key);
  });

  test("credentials that a collector repeats reach neither the output nor the log", async () => {
    const log = await writeLog([entry()]);
    const before = readFileSync(log, "utf8");
    const { url } = await startReceiver(({ headers, url }) => ({
      status: 401,
      body: numberAndText(16, `\u001b[2Jno such token: ${headers["x-key"].slice(7)}, ${headers.authorization}, ${url}`),
    }));
    const address = `${url.replace("//", "//ada:plum-orchard@")}/?key=query-key`;
    const { stdout, stderr } = await exportOnce(log, address, otlp({ HEADERS: `x-key=Bearer%20${key}` }));
    expect(stdout + stderr).toBe(
      `The collector at ${url} answered HTTP 401 Unauthorized (\\u001b[2Jno such token: [REDACTED], Basic [REDACTED], /v1/logs?key=[REDACTED]). Check OTEL_EXPORTER_OTLP_HEADERS.\n` +
        "Nothing is lost: the next export begins with record 1.\n",
    );
    expect(readFileSync(log, "utf8")).toBe(before);
  });
});

test("no other command loads OpenTelemetry's code", () => {
  const holdsIt = (name) => readFileSync(`dist/${name}.cjs`, "utf8").includes("serializeLogsExportRequest");
  expect(["bundle", "hook", "extras"].filter(holdsIt)).toEqual(["extras"]);
});
