import { expect, it } from "vitest";
import { remoteServerSchema } from "../../../src/config/servers.js";
import { resolveEndpoint } from "../../../src/servers/remote/endpoint.js";

const resolve = (config) => resolveEndpoint(remoteServerSchema.parse({ name: "notes", ...config }));

it.each(["https://example.com/", "http://localhost:3000/", "http://127.0.0.2/", "http://[::1]:8/"])(
  "accepts %s",
  (url) => {
    expect(resolve({ url }).url.href).toBe(url);
  },
);

it.each(["example.com", "localhost.example.com", "127.0.0.1.example.com", "localhost@example.com"])(
  "takes plain http to %s only with allow_http",
  (host) => {
    expect(() => resolve({ url: `http://${host}/mcp` })).toThrow(/^its url is plain http to .*allow_http: true/);
    expect(resolve({ url: `http://${host}/mcp`, allow_http: true }).url.protocol).toBe("http:");
  },
);

it.each([
  [{ url: "example.com/mcp?key=private" }, "its url is not a full URL, such as https://mcp.example.com/mcp"],
  [{ url: "ws://example.com", allow_http: true }, "its url must start with https://"],
  [{ url: "https://example.com/${NO_SUCH_VARIABLE}" }, "the environment variable NO_SUCH_VARIABLE is not set"],
  [
    { url: "https://example.com", headers: { A: "1", B: "private\r\nC: 2" } },
    "entry 2 of its headers has a character that HTTP does not allow",
  ],
])("refuses %j without repeating it", (config, message) => {
  expect(() => resolve(config)).toThrow(new Error(message));
});

it("moves a user name and password into a header", () => {
  const { url, headers } = resolve({ url: "https://ann:a%40b@example.com/mcp" });
  expect([url.href, headers]).toEqual(["https://example.com/mcp", { authorization: `Basic ${btoa("ann:a@b")}` }]);
});
