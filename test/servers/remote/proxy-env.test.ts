import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, it, onTestFinished, vi } from "vitest";
import { proxyFor } from "../../../src/servers/remote/proxy-env.js";
import { expand } from "../../support/fake.js";
import { Sandbox, textOf } from "../../support/guard.js";
import { lastingPort } from "../../support/listen.js";
import { makeCertificate } from "../support/certificate.js";
import { legacyHandler, serve } from "../support/http.js";

const UNSET = Object.fromEntries(
  ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]).map((name) => [name, ""]),
);

/** A proxy that leads every tunnel to one port on this machine, or refuses it if there is none. */
async function serveTunnels(port?) {
  const asked = [];
  const server = createServer().on("connect", ({ url, headers }, socket) => {
    asked.push({ url, headers });
    socket.on("error", () => {});
    if (port === undefined) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(connect(port, "127.0.0.1").on("error", () => socket.destroy())).pipe(socket);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { host: `127.0.0.1:${server.address().port}`, asked };
}

const start = (box, entry, env) => box.start({ servers: [{ name: "notes", ...entry }] }, { env: { ...UNSET, ...env } });

it("tunnels through HTTPS_PROXY, and shows each side only its own credentials", async () => {
  const box = new Sandbox();
  const { certFile, tls } = makeCertificate(box.home);
  const remote = await serve(legacyHandler(), { tls });
  const proxy = await serveTunnels(remote.port);
  const [password, key] = [1, 2].map((seed) => expand("{alnum:20}", seed));
  const env = { HTTPS_PROXY: `http://me:${password}@${proxy.host}`, NODE_EXTRA_CA_CERTS: certFile };
  const client = await start(box, { url: "https://mcp.example.test/mcp", headers: { "X-Key": key } }, env);
  for (const text of "abcdef") expect(textOf(await client.call("notes__save_note", { text }))).toBe(text);
  expect(proxy.asked[0]).toMatchObject({
    url: "mcp.example.test:443",
    headers: { "proxy-authorization": `Basic ${btoa(`me:${password}`)}` },
  });
  expect(proxy.asked.length).toBeLessThan(6);
  expect(JSON.stringify(proxy.asked)).not.toContain(key);
  expect(JSON.stringify(remote.requests)).not.toContain("proxy-authorization");
});

it("sends plain http through HTTP_PROXY, but never a request for this machine", async () => {
  const [proxy, local] = [await serve(legacyHandler()), await serve(legacyHandler())];
  for (const url of ["http://mcp.example.test/mcp", local.url]) {
    const client = await start(new Sandbox(), { url, allow_http: true }, { HTTP_PROXY: proxy.origin });
    expect(textOf(await client.call("notes__save_note", { text: "a" }))).toBe("a");
  }
  expect(proxy.posted("tools/call")).toMatchObject([{ url: "http://mcp.example.test/mcp" }]);
  expect(local.posted("tools/call")).toHaveLength(1);
});

it("names the proxy, without its password, when that is what fails", async () => {
  const password = expand("{alnum:20}");
  const [refusing, gone] = [await serveTunnels(), await serve(() => {}, { port: await lastingPort() })];
  await gone.stop();
  for (const [proxy, reason] of [
    [`me:${password}@${refusing.host}`, `the proxy at ${refusing.host} answered HTTP 403`],
    [gone.origin, "cannot be connected to (ECONNREFUSED)"],
    [`socks5://me:${password}@${refusing.host}`, "HTTPS_PROXY is not an http or https URL"],
  ]) {
    const client = await start(new Sandbox(), { url: "https://mcp.example.test/mcp" }, { HTTPS_PROXY: proxy });
    await expect.poll(() => client.stderr).toContain(reason);
    expect(client.stderr).not.toContain(password);
  }
});

it.each([
  ["*", "a.example.test", true],
  ["other.test, Example.test", "a.example.test", true],
  [".example.test", "example.test", true],
  ["*.example.test", "a.b.example.test", true],
  ["example.test:443", "example.test", true],
  ["192.0.2.0/24", "192.0.2.7", true],
  ["2001:db8::1", "[2001:db8::1]", true],
  ["", "example.test", false],
  ["", "example.test.", false],
  ["other.test,", "example.test.", false],
  ["example.test", "example.test.", true],
  ["example.test", "badexample.test", false],
  ["example.test:443", "example.test:8443", false],
  ["192.0.2.0/30,2.7", "192.0.2.7", false],
])("NO_PROXY=%s exempts %s: %s", (NO_PROXY, host, isExempt) => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const env = { ...UNSET, HTTPS_PROXY: "proxy.example.test:3128", NO_PROXY };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  expect(proxyFor(new URL(`https://${host}`)) === undefined).toBe(isExempt);
});
