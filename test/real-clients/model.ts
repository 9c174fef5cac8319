import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { MODEL_APIS } from "./model-apis.js";

/**
 * A model on loopback that follows a script. The script is a generator: it yields a call, as `{ tool: RegExp, args }`,
 * and gets back the result as the client sent it to the model.
 */
export async function startModel() {
  let script: Generator;
  let turn = 0;
  const model = {
    /** Every request's body: all that the model was shown during the script. */
    shown: [],
    /** The names of the tools in the latest request. */
    offered: [],
    isFinished: false,
    failure: undefined,
    follow(steps) {
      script = steps;
      Object.assign(model, { shown: [], isFinished: false });
    },
  };

  function nextCall(api, body) {
    const tools = api.tools(body);
    // A request without tools asks for a title or the like.
    if (tools.length === 0) return undefined;
    model.offered = tools.map(({ name }) => name);
    const { value: step, done } = script.next(api.results(body).at(-1));
    model.isFinished = done;
    if (done) return undefined;
    const tool = tools.find(({ name }) => step.tool.test(name));
    if (!tool) throw new Error(`No tool matches ${step.tool}: ${tools.map(({ name }) => name).join(", ")}`);
    return { ...tool, args: step.args };
  }

  const server = createServer(async (request, response) => {
    const api = MODEL_APIS.find(({ path }) => path.test(request.url.split("?")[0]));
    if (!api) return response.writeHead(404).end("{}");
    const body = await json(request);
    model.shown.push(JSON.stringify(body));
    let call: object | undefined;
    try {
      call = nextCall(api, body);
    } catch (error) {
      model.failure ??= error;
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.events(call, `call_${++turn}`)) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}`, close });
}
