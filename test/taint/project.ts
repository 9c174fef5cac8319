import { readFileSync } from "node:fs";
import { referenceServer, Sandbox } from "../support/guard.js";
import { textUnder } from "../support/stored.js";

/** The built CLI in front of two real filesystem servers, a shell that runs nothing and a recording sink. */
export async function project(files: Record<string, string>, config = {}) {
  const box = new Sandbox();
  for (const [name, content] of Object.entries(files)) box.write(`app/${name}`, content);
  const path = (name: string) => box.path("app", name);
  const filesystem = (name: string) => ({ name, command: referenceServer("filesystem", box.path("app")) });
  const shell = (text = "ok") => box.mock("shell", { tools: { run: { text } } }, { cwd: box.path("app") });
  const { second = false, ...settings } = config;
  const others = [shell(), box.mock("slack", { tools: { post: {} } }), ...(second ? [filesystem("other")] : [])];
  const questions = [];
  const hello = {
    capabilities: { elicitation: {} },
    handlers: { "elicitation/create": ({ message }) => questions.push(message) && { action: "decline" } },
  };
  const start = () => box.start({ servers: [filesystem("fs"), ...others], ...settings }, hello);
  let client = await start();
  return {
    box,
    client,
    start,
    path,
    /** What the user was asked. Every question is declined. */
    questions,
    restart: async () => {
      await client.close();
      client = await start();
    },
    call: (tool: string, args) => client.call(tool, args),
    onDisk: (name: string) => readFileSync(path(name), "utf8"),
    read: async (name: string, options = {}) =>
      (await client.call("fs__read_text_file", { path: path(name), ...options })).content[0].text,
    write: (name: string, content: string) => client.call("fs__write_file", { path: path(name), content }),
    post: (text: string) => client.call("slack__post", { text }),
    /** A command that is not run, with the output that it would have had. */
    run: async (command: string, output?: string) => {
      shell(output);
      return (await client.call("shell__run", { command })).content[0].text;
    },
    /** Everything that the guard has stored, the log too. */
    stateText: () => textUnder(box.path(".agent-guard")),
  };
}
