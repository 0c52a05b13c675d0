import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { connect } from "node:net";
import { afterEach } from "@jest/globals";

const running = [];
afterEach(() => {
  for (const stop of running.splice(0)) stop();
});

/** The same settings with a host name that only the proxy can resolve. */
export function hidden(variables) {
  return JSON.parse(JSON.stringify(variables).replaceAll("127.0.0.1", "forge.invalid"));
}

/**
 * A proxy that takes every host for loopback. Like Squid, it opens no tunnel for plain HTTP: only `tunnels` allows any.
 * `seen` holds each request as `METHOD TARGET`. Where `refusal` is a status, every request gets that.
 */
export async function startProxy({ login = "", tunnels = false } = {}) {
  const proxy = { url: "", host: "", seen: [], refusal: 0 };
  const sockets = new Set<any>();
  function refusalOf({ method, url, headers }) {
    proxy.seen.push(`${method} ${url}`);
    if (login && headers["proxy-authorization"] !== `Basic ${btoa(decodeURIComponent(login))}`) return 407;
    return proxy.refusal || (method === "CONNECT" && !tunnels ? 403 : 0);
  }

  const server = createServer((request: any, response) => {
    const refuse = (status) =>
      response.writeHead(status, { "content-type": "text/html", "proxy-authenticate": "Basic" }).end("<h1>No</h1>");
    const refusal = refusalOf(request);
    if (refusal) return refuse(refusal);
    const { port, pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const options = { host: "127.0.0.1", port, path: pathname + search, method, headers, agent: false };
    const onward = forward(options, (inner) => inner.pipe(response.writeHead(inner.statusCode, inner.headers)));
    request.pipe(onward.on("error", () => (response.headersSent ? response.destroy() : refuse(502))));
  });
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  server.on("connect", (request: any, socket) => {
    const refusal = refusalOf(request);
    const headers = "Proxy-Authenticate: Basic\r\nContent-Length: 0\r\nConnection: close";
    if (refusal) return socket.end(`HTTP/1.1 ${refusal} No\r\n${headers}\r\n\r\n`);
    const onward = connect(Number(request.url.split(":").at(-1)), "127.0.0.1", () => {
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      socket.pipe(onward).pipe(socket);
    });
    sockets.add(onward.on("error", () => socket.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  running.push(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  proxy.host = `127.0.0.1:${(server.address() as any).port}`;
  proxy.url = `http://${login && `${login}@`}${proxy.host}`;
  return proxy;
}
