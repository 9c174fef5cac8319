import { readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { remoteServerSchema } from "../../../../src/config/servers.js";
import { oauthFetch } from "../../../../src/servers/remote/oauth/fetch.js";
import { signIn } from "../../../../src/servers/remote/oauth/sign-in.js";
import { grantFile, readGrant } from "../../../../src/state/tokens.js";
import { expand } from "../../../support/fake.js";
import { serveAuthority, serveProtected } from "../../support/authority.js";
import { currentHandler, legacyHandler, serve, sseHandler } from "../../support/http.js";
import { said, scratchHome, supervise } from "../../support/supervise.js";

const LOGIN_LINE = "wants a login (HTTP 401). Run: agent-guard login notes";

beforeEach(() => void scratchHome());

const browse = (url) => void fetch(url).catch(() => {});
const logIn = (config, options = {}) =>
  signIn(remoteServerSchema.parse({ name: "notes", ...config }), { visit: browse, ...options });

async function setUp(settings = {}, handler = legacyHandler()) {
  const authority = await serveAuthority(settings);
  const remote = await serveProtected(handler, authority);
  return { authority, remote, url: remote.url };
}

describe("signing in", () => {
  it.each([
    ["v1", legacyHandler],
    ["v1 over SSE", sseHandler],
    ["v2 for both eras", () => currentHandler("dual")],
    ["v2 for 2026-07-28", () => currentHandler("modern")],
  ])("is picked up by a proxy that is already running (%s)", async (_name, handler) => {
    const { url, authority } = await setUp({}, handler());
    const { server, call, lost } = await supervise({ url });
    expect(lost).toEqual([LOGIN_LINE]);
    expect(authority.requests).toEqual([]);
    await logIn({ url });
    await expect.poll(() => server.isReady).toBe(true);
    expect(await call("save_note", { text: "a" })).toEqual(said("a"));
  });

  it("stores tokens for that URL and issuer, for their owner alone", async () => {
    const { url, authority } = await setUp();
    await logIn({ url });
    const file = grantFile(new URL(url));
    expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
      v: 1,
      grant: { issuer: authority.origin, resource: url },
    });
    if (process.platform !== "win32") {
      expect([file, dirname(file)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
    }
    expect((await supervise({ url: `${url}/other` })).lost).toEqual([LOGIN_LINE]);
  });

  it("asks for the server's scope, the config's, or more than it had", async () => {
    const { url, authority } = await setUp();
    await logIn({ url });
    await logIn({ url }, { extraScope: "notes:write" });
    await logIn({ url }, { extraScope: "notes:share" });
    await logIn({ url, oauth: { scope: "all" } });
    const scopes = [...authority.logins.values()].map(({ scope }) => scope);
    expect(scopes).toEqual(["notes:read", "notes:read notes:write", "notes:read notes:write notes:share", "all"]);
  });

  it("shows the authorization server no header and no key from the URL", async () => {
    const { url, authority } = await setUp();
    const key = expand("{alnum:24}");
    const config = { url: `${url}?key=${key}`, headers: { "X-Key": key } };
    await logIn(config);
    authority.accessTokens.clear();
    expect((await supervise(config)).server.isReady).toBe(true);
    expect(authority.counts.refreshes).toBe(1);
    expect(JSON.stringify(authority.requests)).not.toContain(key);
  });

  it("turns away a callback with the wrong state, and goes on waiting", async () => {
    const { url } = await setUp();
    const statuses = [];
    const visit = async (page) => {
      for (const query of ["code=x", "code=x&state=y", "error=access_denied"]) {
        statuses.push((await fetch(`${page.searchParams.get("redirect_uri")}?${query}`)).status);
      }
      browse(page);
    };
    await logIn({ url }, { visit });
    expect(statuses).toEqual([400, 400, 400]);
  });

  it.each([
    [{ answer: { iss: "https://other.example.com" } }, "the answer did not come from"],
    [{ answer: { iss: undefined } }, "the answer did not come from"],
    [{ answer: { code: undefined, error: "access_denied" } }, "the authorization server answered access_denied"],
    [{ metadata: { issuer: "https://other.example.com" } }, "claims to be another issuer"],
    [
      { metadata: { authorization_endpoint: "file:///notes.txt" } },
      "the login page's address must start with https://",
    ],
    [{ metadata: { registration_endpoint: undefined } }, "set oauth.client_id"],
  ])("stops before any token is asked for: %j", async (settings, message) => {
    const { url, authority } = await setUp(settings);
    const visit = (page) => page.origin === authority.origin && browse(page);
    await expect(logIn({ url }, { visit })).rejects.toThrow(message);
    expect(authority.requests.map((request) => request.url)).not.toContain("/token");
    expect(readGrant(new URL(url))).toBeUndefined();
  });

  it("gets no token on behalf of another server", async () => {
    const { url, remote } = await setUp();
    remote.metadata.resource = "https://other.example.com/mcp";
    await expect(logIn({ url })).rejects.toThrow("a token that is meant for another server");
  });

  it("lets no server elsewhere point the login at this machine", async () => {
    const { origin, requests } = await serveAuthority();
    const fetchFor = oauthFetch({ url: new URL("https://mcp.example.com"), allowHttp: false });
    await expect(fetchFor(origin)).rejects.toThrow("on this machine");
    expect(requests).toEqual([]);
  });

  it("says when there is nothing to sign in to", async () => {
    const { url } = await serve((_request, response) => response.writeHead(404).end());
    await expect(logIn({ url })).rejects.toThrow("it offers no OAuth login");
    await expect(logIn({ url, headers: { authorization: "x" } })).rejects.toThrow("already sets Authorization");
  });

  it("uses a client from the config, and only with the issuer that it was first used with", async () => {
    const clientSecret = expand("{alnum:24}");
    const { url, remote, authority } = await setUp({ clientSecret });
    vi.stubEnv("NOTES_SECRET", clientSecret);
    const config = { url, oauth: { client_id: "mine", client_secret: "${NOTES_SECRET}" } };
    await logIn(config);
    expect([...authority.logins.values()]).toMatchObject([{ client_id: "mine" }]);
    authority.accessTokens.clear();
    expect((await supervise(config)).server.isReady).toBe(true);
    remote.metadata.authorization_servers = [(await serveAuthority()).origin];
    await expect(logIn(config)).rejects.toThrow(`its oauth.client_id belongs to ${authority.origin}`);
  });
});

describe("refreshing", () => {
  async function signedIn() {
    const records = [];
    const world = await setUp(
      {},
      legacyHandler((line) => records.push(line)),
    );
    await logIn({ url: world.url });
    const guard = await supervise({ url: world.url });
    await expect.poll(() => world.remote.requests.at(-1).method, { interval: 5 }).toBe("GET");
    return { ...world, ...guard, records, save: () => guard.call("save_note", { text: "a" }) };
  }

  it("happens before the token expires", async () => {
    const { authority, remote, save } = await signedIn();
    vi.setSystemTime(Date.now() + 3590_000);
    onTestFinished(() => void vi.useRealTimers());
    expect(await save()).toEqual(said("a"));
    expect([authority.counts.refreshes, remote.posted("tools/call").length]).toEqual([1, 1]);
  });

  it("happens once for calls that are refused together, and each runs once", async () => {
    const { authority, save, records } = await signedIn();
    authority.accessTokens.clear();
    expect(await Promise.all([save(), save(), save()])).toEqual(Array(3).fill(said("a")));
    expect([authority.counts.refreshes, records.length]).toEqual([1, 3]);
  });

  it("goes to the recorded issuer even if the server now names another", async () => {
    const { authority, remote, save } = await signedIn();
    const other = await serveAuthority();
    remote.metadata.authorization_servers = [other.origin];
    authority.accessTokens.clear();
    expect(await save()).toEqual(said("a"));
    expect(other.requests).toEqual([]);
  });

  it("asks for a login once the grant is revoked, and takes the new one up", async () => {
    const { authority, save, url, problems } = await signedIn();
    authority.accessTokens.clear();
    authority.refreshTokens.clear();
    await save();
    expect((await save()).error.message).toBe(`Server "notes" ${LOGIN_LINE}`);
    expect([authority.counts.refreshes, problems]).toEqual([1, [LOGIN_LINE]]);
    await logIn({ url });
    expect(await save()).toEqual(said("a"));
  });

  it("keeps the grant while the authorization server is down, and does not quote it", async () => {
    const { authority, save } = await signedIn();
    authority.accessTokens.clear();
    authority.settings.isDown = true;
    const reason = "needs its login refreshed, but the authorization server answered server_error";
    expect((await save()).error.message).toContain(`Server "notes" ${reason}`);
    authority.settings.isDown = false;
    expect(await save()).toEqual(said("a"));
  });

  it.each(['{"v":2}', '{"v":1,"grant":{"accessToken":private'])(
    "names the token file %s without quoting it",
    async (text) => {
      const { url } = await signedIn();
      const file = grantFile(new URL(url));
      writeFileSync(file, text);
      const [reason] = (await supervise({ url })).lost;
      expect(reason).toContain(file);
      expect(reason).not.toContain("private");
      await logIn({ url });
      expect((await supervise({ url })).server.isReady).toBe(true);
    },
  );
});
