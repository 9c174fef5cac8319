import { once } from "node:events";

/** An MCP client that hides nothing: it keeps every line, and strips no field. */
export class RawClient {
  child;
  exited;
  greeting;
  lines = [];
  messages = [];
  stderr = "";
  /** Answers requests from the other side, by method. */
  handlers = {};
  #waiting = new Map();
  #nextId = 0;
  #unfinishedLine = "";

  constructor(child) {
    this.child = child;
    // Unlike "exit", this comes after the last of its output.
    this.exited = once(child, "close");
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (chunk) => {
      this.stderr += chunk;
    });
    child.on("close", () => {
      for (const { reject } of this.#waiting.values()) {
        reject(new Error(`The process ended without answering:\n${this.stderr}`));
      }
    });
    child.stdout.setEncoding("utf8").on("data", (chunk) => this.#read(chunk));
  }

  async initialize({ capabilities = {}, handlers = {}, protocolVersion = "2025-11-25", name = "test" } = {}) {
    this.handlers = handlers;
    const { result } = await this.request("initialize", {
      protocolVersion,
      capabilities,
      clientInfo: { name, version: "1" },
    });
    this.greeting = result;
    this.send({ method: "notifications/initialized" });
  }

  send(message) {
    this.child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** Gives the whole response. */
  request(method, params?, id: string | number = this.#nextId++) {
    this.send({ id, method, params });
    return this.responseTo(id);
  }

  responseTo(id): Promise<Record<string, never>> {
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Gives the result of a tool call, and throws on a protocol error. */
  async call(name, args = {}) {
    const { result, error } = await this.request("tools/call", { name, arguments: args });
    if (error) throw new Error(error.message);
    return result;
  }

  async tools() {
    return (await this.request("tools/list")).result.tools;
  }

  async toolNames() {
    return (await this.tools()).map(({ name }) => name);
  }

  /** The params of the requests or notifications received so far under one method. */
  heard(method) {
    return this.messages.filter((message) => message.method === method).map(({ params }) => params);
  }

  async close() {
    this.child.stdin.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), 20_000);
    await this.exited;
    clearTimeout(timer);
  }

  /** A process that is stopped in the middle of a line has not sent that message. */
  #read(chunk) {
    const lines = chunk.split("\n");
    lines[0] = this.#unfinishedLine + lines[0];
    this.#unfinishedLine = lines.pop();
    for (const line of lines) void this.#receive(line);
  }

  async #receive(line) {
    const message = JSON.parse(line);
    this.lines.push(line);
    this.messages.push(message);
    if (message.method === undefined) {
      this.#waiting.get(message.id)?.resolve(message);
      this.#waiting.delete(message.id);
    } else if (message.id !== undefined) {
      const handler = this.handlers[message.method];
      const reply = handler
        ? { result: await handler(message.params) }
        : { error: { code: -32601, message: "Method not found" } };
      this.send({ id: message.id, ...reply });
    }
  }
}
