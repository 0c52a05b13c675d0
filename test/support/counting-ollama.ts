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
  const ollama = { host: "", chats: [], answer: ANSWER, hangsAt: Infinity };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.url === "/api/chat" && ollama.chats.push(body) === ollama.hangsAt) return;
    const replies = {
      "/api/tags": { models: [{ name: "test:latest", digest: "digest" }] },
      "/api/show": { capabilities: ["completion"] },
      "/api/chat": { message: { role: "assistant", content: ollama.answer }, done: true, done_reason: "stop" },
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
