// The four model APIs that the clients speak. Each says which tools a request offers and which results it brings,
// and gives the events of a reply that makes one call, or that ends the turn.

const textOf = (value) =>
  typeof value === "string"
    ? value
    : Array.isArray(value)
      ? value.map((part) => textOf(part.text ?? part)).join("\n")
      : JSON.stringify(value);

const anthropic = {
  path: /\/messages$/,
  tools: (body) => body.tools ?? [],
  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => textOf(content)),
  events: (call, id) => [
    {
      type: "message_start",
      message: {
        id,
        type: "message",
        role: "assistant",
        model: "scripted",
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: "content_block_start",
      index: 0,
      content_block: call ? { type: "tool_use", id, name: call.name, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: call
        ? { type: "input_json_delta", partial_json: JSON.stringify(call.args) }
        : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage: { output_tokens: 1 } },
    { type: "message_stop" },
  ],
};

const responses = {
  path: /\/responses$/,
  tools: (body) =>
    [...(body.tools ?? []), ...body.input.flatMap(({ tools }) => tools ?? [])].flatMap(
      (tool) => tool.tools?.map((inner) => ({ ...inner, namespace: tool.name })) ?? { name: tool.type, ...tool },
    ),
  results: (body) => body.input.filter(({ type }) => /_output$/.test(type)).map(({ output }) => textOf(output ?? "")),
  events(call, id) {
    const response = { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    const { type, name, namespace, args } = call ?? { type: "none" };
    const item = {
      none: { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
      tool_search: { type: "tool_search_call", call_id: id, execution: "client", arguments: args },
      custom: { type: "custom_tool_call", call_id: id, name, namespace, input: args },
      function: { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(args) },
    }[type];
    return [
      { type: "response.created", response },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ];
  },
};

const chat = {
  path: /\/chat\/completions$/,
  tools: (body) => (body.tools ?? []).map((tool) => tool.function ?? tool.custom),
  results: (body) => body.messages.filter(({ role }) => role === "tool").map(({ content }) => textOf(content)),
  events(call, id) {
    const chunk = (choice) => ({
      id,
      object: "chat.completion.chunk",
      created: 1,
      model: "scripted",
      choices: [{ index: 0, ...choice }],
    });
    const made = call && {
      index: 0,
      id,
      type: "function",
      function: { name: call.name, arguments: JSON.stringify(call.args) },
    };
    return [
      chunk({ delta: { role: "assistant", ...(made ? { tool_calls: [made] } : { content: "Done." }) } }),
      {
        ...chunk({ delta: {}, finish_reason: made ? "tool_calls" : "stop" }),
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
      "[DONE]",
    ];
  },
};

const gemini = {
  path: /:streamGenerateContent$/,
  tools: (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []),
  results: (body) =>
    body.contents
      .flatMap(({ parts }) => parts)
      .flatMap(({ functionResponse }) => functionResponse?.response ?? [])
      .map((response) => textOf(response.output ?? response.error ?? response)),
  events(call, id) {
    const part = call ? { functionCall: { id, name: call.name, args: call.args } } : { text: "Done." };
    const usageMetadata = { promptTokenCount: 1, totalTokenCount: 2 };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
  },
};

export const MODEL_APIS = [anthropic, responses, chat, gemini];
