import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { messageOf, UsageError } from "../errors.js";

export interface Reply {
  status: number;
  text: string;
  type?: string;
}

/** By method and path, as `GET /healthz`. */
export type Routes = Map<string, (request: IncomingMessage) => Promise<Reply>>;

/** No forge waits longer for its answer. */
const REQUEST_MS = 30_000;
/** Node looks for late requests only every 30 seconds, unless it is told otherwise. */
const TIMEOUTS = { requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS, connectionsCheckingInterval: 1_000 };

export async function listen(
  routes: Routes,
  host: string,
  port: number,
): Promise<{ url: string; close(): Promise<void> }> {
  // A forge shows this to whoever gave it the wrong address.
  const notFound = { status: 404, text: ["Not found. The routes are:", ...routes.keys()].join("\n") };
  const server = createServer(TIMEOUTS, async (request, response) => {
    const route = routes.get(`${request.method} ${request.url?.split("?")[0]}`);
    const reply: Reply = route
      ? await route(request).catch(() => ({ status: 503, text: "The queue does not answer." }))
      : notFound;
    // The rest of a refused body is dropped unread, so that its sender gets to see the answer.
    request.resume();
    response.writeHead(reply.status, { "content-type": reply.type ?? "text/plain; charset=utf-8" });
    response.end(`${reply.text.trimEnd()}\n`);
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new UsageError(`Cannot listen on ${host}:${port} (${messageOf(error)}). Set HOST or PORT.`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      setTimeout(() => server.closeAllConnections(), 2_000).unref();
      await closed;
    },
  };
}
