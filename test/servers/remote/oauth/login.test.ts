import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { expect, it } from "vitest";
import { CLI, Sandbox } from "../../../support/guard.js";
import { serveAuthority, serveProtected } from "../../support/authority.js";
import { legacyHandler, sendJson, serve } from "../../support/http.js";

const DOCUMENT = "https://example.com/agent-guard/client.json";

/** Gives a function that runs `agent-guard login`, and gives what it printed. */
function loginTo(url, oauth?) {
  const box = new Sandbox();
  cpSync("test/servers/support/browser.mjs", box.path("browser.mjs"));
  box.configure({ servers: [{ name: "notes", url, oauth }] });
  const options = { cwd: box.home, env: { ...box.env, BROWSER: "node browser.mjs" } };
  return (...flags) =>
    new Promise((done) => {
      execFile(process.execPath, [CLI, "login", "notes", ...flags], options, (_error, out, err) => done(out + err));
    });
}

async function setUp(metadata = {}, oauth?) {
  const authority = await serveAuthority({ metadata });
  const remote = await serveProtected(legacyHandler(), authority);
  return { authority, login: loginTo(remote.url, oauth), asked: () => [...authority.logins.values()] };
}

it.each([[undefined], [["plain"]]])("stops if the PKCE methods are %j", async (methods) => {
  const { login, asked } = await setUp({ code_challenge_methods_supported: methods });
  expect(await login()).toContain("does not declare PKCE");
  expect(asked()).toEqual([]);
});

it("takes no other tenant's issuer, but overlooks a final slash", async () => {
  const { authority, login } = await setUp();
  authority.settings.metadata.issuer = `${authority.origin}/other-tenant`;
  expect(await login()).toContain("claims to be another issuer");
  authority.settings.metadata.issuer = authority.settings.answer.iss = `${authority.origin}/`;
  expect(await login()).toContain("Signed in");
});

it("names the resource even if the server publishes no metadata about it", async () => {
  const authority = await serveAuthority();
  const url = `${authority.origin}/mcp`;
  expect(await loginTo(`${url}?team=1`)()).toContain("Signed in");
  const { body } = authority.requests.find((request) => request.url === "/token");
  expect([[...authority.logins.values()][0].resource, new URLSearchParams(body).get("resource")]).toEqual([url, url]);
});

it.each([[undefined], [{ scope: "notes:read" }]])("keeps added scopes at the next login (%j)", async (oauth) => {
  const { login, asked } = await setUp({}, oauth);
  await login("--scope", "notes:write");
  await login();
  expect(asked().map(({ scope }) => scope)).toEqual(Array(2).fill("notes:read notes:write"));
});

it("uses a client ID metadata document where that is supported, and registers elsewhere", async () => {
  const { authority, login, asked } = await setUp({}, { client_metadata_url: DOCUMENT });
  await login();
  authority.settings.metadata.client_id_metadata_document_supported = true;
  expect(await login()).toContain("Signed in");
  expect(asked().map(({ client_id }) => client_id === DOCUMENT)).toEqual([false, true]);
  expect(authority.requests.filter(({ url }) => url === "/register")).toHaveLength(1);
});

it("says so when a server admits only listed clients", async () => {
  const { origin } = await serve((_request, response) => sendJson(response, 403, "Forbidden"));
  const { login } = await setUp({ registration_endpoint: origin });
  expect(await login()).toMatch(/refused to register Agent Guard \(HTTP 403\).*only clients on.*oauth\.client_id/);
});
