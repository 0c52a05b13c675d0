import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { afterEach } from "@jest/globals";

export const ANSWER = "Computes the result from its input.";

const servers = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** An Ollama on loopback with the model `test`, which gives one answer and counts how often it was asked. Chat number `hangsAt` gets none. */
export async function startOllama() {
  const ollama = { host: "", chats: [], answer: ANSWER, doneReason: "stop", hangsAt: Infinity };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === "/api/chat" && ollama.chats.push(body) === ollama.hangsAt) return;
    // Held to some choices, it takes the last.
    const choice = JSON.parse(body || "{}").format?.enum?.at(-1);
    const content = choice === undefined ? ollama.answer : JSON.stringify(choice);
    const replies = {
      "/api/version": { version: "0.24.0" },
      "/api/tags": { models: [{ name: "test:latest", digest: "digest" }] },
      "/api/show": { capabilities: ["completion"] },
      "/api/chat": { message: { role: "assistant", content }, done: true, done_reason: ollama.doneReason },
    };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(replies[request.url]));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  servers.push(server);
  ollama.host = `127.0.0.1:${(server.address() as any).port}`;
  return Object.assign(ollama, {
    stop: () => server.close().closeAllConnections(),
    hangUp: () => server.closeAllConnections(),
  });
}
