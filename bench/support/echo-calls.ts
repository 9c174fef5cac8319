const WARM_UP_CALLS = 1500;
const CALLS_A_TURN = 50;

export interface EchoClient {
  callTool(call: { name: string; arguments: { text: string } }): Promise<Record<string, unknown>>;
}

/** The SDK gives every request the same signal, whose listeners pile up and would slow its client down. */
export function fetchWithoutSignal(url: string | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, init?.method === "POST" ? { ...init, signal: null } : init);
}

/** Gives each client's times. Taking turns spreads the machine's other load evenly. A sentence is 100 bytes. */
export async function timeInTurns(clients: readonly EchoClient[], calls: number, sentences = 1): Promise<number[][]> {
  const runs = clients.map((client) => ({ client, times: [] as number[] }));
  for (let done = 0; done < WARM_UP_CALLS + calls; done += CALLS_A_TURN) {
    for (const { client, times } of runs) {
      for (let call = done; call < done + CALLS_A_TURN; call++) times.push(await timeEcho(client, call, sentences));
    }
  }
  return runs.map(({ times }) => times.slice(WARM_UP_CALLS));
}

/** Throws unless the reply is the one to this call. */
export async function timeEcho(client: EchoClient, number: number, sentences = 1): Promise<number> {
  const sentence = `Note ${number}: the release moves to Thursday, because the review of the billing page is still open.`;
  const text = sentence.repeat(sentences);
  const start = performance.now();
  const { content } = await client.callTool({ name: "echo", arguments: { text } });
  const ms = performance.now() - start;
  if ((content as { text: string }[])[0]?.text !== text)
    throw new Error(`Call ${number} got ${JSON.stringify(content)}`);
  return ms;
}
