import * as z from "zod/mini";
import { described, flag, list, oneOf, orEmpty, seconds, section, text } from "./fields.js";

// YAML reads `PORT: 3000` as a number, but a process or a header can only receive text.
const launchValue = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String));
const launchValues = z._default(orEmpty(z.record(z.string(), launchValue), {}), {});

const commonKeys = {
  name: described(
    z.pipe(z.union([text, z.number()]), z.transform(String)),
    "Goes in front of the server's tools: name__tool.",
  ),
  tools: described(
    section({ include: z.optional(z.array(text)), exclude: list(text) }),
    "Which tools to expose, by the server's own names. Hidden tools cannot be called.",
  ),
  prefix: described(flag(true), "False exposes the server's own names."),
  roots: described(flag(false), "True relays the client's roots, which can widen what the server may touch."),
  startup_timeout_seconds: described(z.optional(seconds), "Overrides limits.startup_timeout_seconds for this server."),
};

export const localServerSchema = z.strictObject({
  ...commonKeys,
  command: described(
    z.array(launchValue).check(z.minLength(1)),
    "The program and its arguments. No shell is involved.",
  ),
  env: described(launchValues, "Variables for this server alone."),
  env_file: described(z.optional(text), "A dotenv file with more variables; env wins over it."),
  inherit_env: described(flag(false), "True passes on the guard's whole environment, not only the base variables."),
  cwd: described(z.optional(text), "The folder to start in."),
});

export const remoteServerSchema = z.strictObject({
  ...commonKeys,
  url: described(text, "The server's MCP endpoint."),
  headers: described(launchValues, "Sent with every request to the server's own origin."),
  transport: described(z._default(oneOf(["auto", "http", "sse"]), "auto"), "auto tries Streamable HTTP, then SSE."),
  allow_http: described(flag(false), "True permits plain http: to a host other than loopback."),
  oauth: described(
    z.optional(
      z.strictObject({
        client_id: z.optional(launchValue),
        client_secret: z.optional(launchValue),
        client_metadata_url: z.optional(text),
        scope: z.optional(text),
        callback_port: z.optional(z.int().check(z.gte(1), z.lte(65535))),
      }),
    ),
    "For agent-guard login, where the server does not register clients by itself.",
  ),
});

export type LocalServerConfig = z.output<typeof localServerSchema>;
export type RemoteServerConfig = z.output<typeof remoteServerSchema>;
export type ServerConfig = LocalServerConfig | RemoteServerConfig;
