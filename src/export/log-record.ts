import { hostname, userInfo } from "node:os";
import { millisToHrTime } from "@opentelemetry/core";
import type { ProtobufLogsSerializer } from "@opentelemetry/otlp-transformer";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { formatAnchor } from "../audit/anchor.js";
import type { Head } from "../audit/chain.js";
import type { LoggedRecord } from "../audit/read.js";
import type { Verdict } from "../audit/record.js";
import { attempt } from "../util/errors.js";
import { VERSION } from "../version.js";

export type OtlpRecord = Parameters<typeof ProtobufLogsSerializer.serializeRequest>[0][number];

const SCOPE = { name: "agent-guard", version: VERSION };
/** From OpenTelemetry's data model for logs. A tool's own failure is no cause for an alarm. */
const SEVERITIES: Readonly<Record<Verdict, readonly [number, string]>> = {
  allowed: [9, "INFO"],
  warned: [13, "WARN"],
  error: [13, "WARN"],
  blocked: [17, "ERROR"],
};

/**
 * Names outside `agent_guard.` are OpenTelemetry's semantic conventions. They are spelt out, as its package asks of
 * those that are not stable yet.
 */
export function createMapper(log: string): (record: LoggedRecord, head: Head | undefined) => OtlpRecord {
  const resource = resourceFromAttributes({
    "service.name": SCOPE.name,
    "service.version": VERSION,
    "host.name": hostname(),
    // A container's user may have no name.
    "process.owner": attempt(() => userInfo().username),
  }).merge(detectResources({ detectors: [envDetector] }));

  return (record, head) => {
    const [severityNumber, severityText] = SEVERITIES[record.verdict];
    const time = Date.parse(record.ts);
    return {
      resource,
      instrumentationScope: SCOPE,
      eventName: `agent_guard.${record.phase}`,
      // 0 means unknown.
      hrTime: millisToHrTime(Math.max(time || 0, 0)),
      hrTimeObserved: millisToHrTime(Date.now()),
      severityNumber,
      severityText,
      // The line itself, so that its hash can be checked wherever it ends up.
      body: record.json,
      attributes: attributesOf(record, head, log),
      droppedAttributesCount: 0,
    };
  };
}

function attributesOf(record: LoggedRecord, head: Head | undefined, log: string): OtlpRecord["attributes"] {
  const attributes: OtlpRecord["attributes"] = {};
  const add = (name: string, value: string | number | string[] | null | undefined): void => {
    if (value) attributes[name] = value;
  };
  add("log.record.uid", head?.hash);
  add("log.file.path", log);
  add("session.id", record.session_id);
  add("gen_ai.tool.name", record.tool);
  add("gen_ai.tool.call.id", record.call_id);
  add("agent_guard.seq", head?.seq);
  add("agent_guard.anchor", head && formatAnchor(head));
  add("agent_guard.verdict", record.verdict);
  add("agent_guard.event", record.event);
  add("agent_guard.server", record.server);
  add("agent_guard.client", record.client);
  add("agent_guard.run_id", record.parent_run_id);
  if (record.detections.length > 0)
    add("agent_guard.detections", [...new Set(record.detections.map(({ type }) => type))]);
  return attributes;
}
