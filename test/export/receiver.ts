import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { listen } from "../support/listen.js";

/**
 * An OTLP/HTTP receiver on loopback. `answer` sees each request, and gives `{ status, headers, body }`, "drop",
 * "hang", or nothing to accept it. `records` holds those of the requests that got a 200.
 */
export async function startReceiver(answer = (_request) => undefined, { port = 0, tls = undefined } = {}) {
  const [requests, records] = [[], []];
  const handle = async (incoming, response) => {
    const { headers, url } = incoming;
    const sent = await buffer(incoming).catch(() => undefined);
    if (sent === undefined) return;
    const bytes = headers["content-encoding"] === "gzip" ? gunzipSync(sent) : sent;
    const decode = headers["content-type"] === "application/json" ? fromJson : fromProtobuf;
    const request = {
      url,
      headers,
      size: bytes.length,
      number: requests.length + 1,
      time: Date.now(),
      ...decode(bytes),
    };
    requests.push(request);
    const reply = (await answer(request)) ?? {};
    if (reply === "drop") return incoming.socket.destroy();
    if (reply === "hang") return;
    const { status = 200, body } = reply;
    if (status === 200) records.push(...request.records);
    response.writeHead(status, { "content-type": headers["content-type"], ...reply.headers }).end(body);
  };
  const server = tls ? createTlsServer(tls, handle) : createServer(handle);
  const { port: address, stop: close } = await listen(server, port);
  const bodies = () => records.map(({ body }) => body);
  return { url: `http${tls ? "s" : ""}://127.0.0.1:${address}`, port: address, requests, records, bodies, close };
}

/** A number and a text in fields 1 and 2: the shape of both a `Status` and a partial success. */
export function numberAndText(number, text) {
  return Buffer.concat([Buffer.from([0x08, number]), lengthDelimited(2, Buffer.from(text))]);
}

export function lengthDelimited(field, bytes) {
  const length = bytes.length < 0x80 ? [bytes.length] : [0x80 + (bytes.length % 0x80), bytes.length >> 7];
  return Buffer.concat([Buffer.from([field * 8 + 2, ...length]), bytes]);
}

function fromJson(bytes) {
  const plain = (value) => value.stringValue ?? value.intValue ?? value.arrayValue?.values.map(plain);
  const attributesOf = (list) => Object.fromEntries(list.map(({ key, value }) => [key, plain(value)]));
  const [{ resource, scopeLogs }] = JSON.parse(bytes).resourceLogs;
  const records = scopeLogs[0].logRecords.map((record) => ({
    time: BigInt(record.timeUnixNano),
    severity: record.severityNumber,
    eventName: record.eventName,
    body: plain(record.body),
    attributes: attributesOf(record.attributes),
  }));
  return { resource: attributesOf(resource.attributes), records };
}

/** By the field numbers in OpenTelemetry's logs.proto and common.proto. */
function fromProtobuf(bytes) {
  const plain = (value) => {
    const { 1: text, 3: number, 5: list } = fieldsOf(value);
    return text?.toString() ?? number?.[0] ?? fieldsOf(list[0])[1].map(plain);
  };
  const attributesOf = (list) => Object.fromEntries(list.map(fieldsOf).map((pair) => [pair[1], plain(pair[2][0])]));
  const { 1: resource, 2: scopeLogs } = fieldsOf(fieldsOf(bytes)[1][0]);
  const records = fieldsOf(scopeLogs[0])[2]
    .map(fieldsOf)
    .map((record) => ({
      time: record[1][0].readBigUInt64LE(),
      severity: record[2][0],
      eventName: record[12].toString(),
      body: record[5] && plain(record[5][0]),
      attributes: attributesOf(record[6]),
    }));
  return { resource: attributesOf(fieldsOf(resource[0])[1]), records };
}

function fieldsOf(bytes) {
  let at = 0;
  const varint = () => (bytes[at] < 0x80 ? bytes[at++] : bytes[at++] - 0x80 + varint() * 0x80);
  const take = (length) => {
    at += length;
    return bytes.subarray(at - length, at);
  };
  const readers = [varint, () => take(8), () => take(varint())];
  const fields = {};
  while (at < bytes.length) {
    const tag = varint();
    fields[tag >> 3] ??= [];
    fields[tag >> 3].push(readers[tag & 7]());
  }
  return fields;
}
