import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { AuditLog } from "../../src/audit/writer.js";
import { parseConfig } from "../../src/config/load.js";
import { Guard } from "../../src/guard/guard.js";
import { newCallId } from "../../src/guard/message.js";
import { compileRuleset } from "../../src/guard/ruleset.js";
import { createSession } from "../../src/guard/session.js";
import { SessionLog } from "../../src/guard/session-log.js";
import { Sandbox } from "../support/guard.js";

/** A guard in this process, with a real log in a scratch home. */
export function engine(settings = {}, box = new Sandbox()) {
  vi.stubEnv("HOME", box.home).stubEnv("USERPROFILE", box.home);
  const config = parseConfig(stringify({ servers: [], ...settings }), box.configFile);
  const audit = new AuditLog(config.audit);
  onTestFinished(() => audit.close());
  const controls = { rules: compileRuleset(config) };
  const session = createSession(console.error);
  const guard = new Guard({
    controls,
    session,
    log: new SessionLog({ audit, stderr: console.error }),
  });
  const callTo = (name: string, args) => {
    const [server, tool] = name.split("__");
    return {
      id: newCallId(),
      server,
      tool,
      args,
      definition: { name: tool },
      paths: { home: box.home, bases: [box.home] },
    };
  };
  return { guard, controls, session, box, callTo };
}
