import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { basename, join } from "node:path";
import { runInThisContext } from "node:vm";
import { afterEach, expect } from "@jest/globals";
import { chooseModel } from "../../src/models/choose.js";
import { ModelUnavailable } from "../../src/models/model.js";
import { modelSettingsFrom } from "../../src/models/settings.js";
import { packagePath } from "../../src/package-files.js";
import { temporaryFolder } from "../support/repository.js";

// jest hands tests a copy of process.env, which the native library never sees.
runInThisContext("process").env.ORT_DISABLE_TELEMETRY = "1";

const closers = [];
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

/** A loopback server for the length of one test. */
export async function serve(handle, tls?) {
  const server = (tls ? createTlsServer(tls, handle) : createServer(handle)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => new Promise((closed) => server.close(closed).closeAllConnections());
  closers.push(close);
  return { url: `http${tls ? "s" : ""}://127.0.0.1:${(server.address() as any).port}`, close };
}

export async function closedUrl() {
  const { url, close } = await serve(() => {});
  await close();
  return url;
}

/** Settings that reach nothing but what `env` names. */
export async function settingsFor(env = {}, cacheRoot = temporaryFolder()) {
  const nowhere = await closedUrl();
  return modelSettingsFrom({ OLLAMA_HOST: nowhere, HF_ENDPOINT: nowhere, CODEGLOSS_THREADS: "1", ...env }, cacheRoot);
}

/** A model that is closed after the test. */
export async function open(spec, settings, options = {}) {
  const model = await chooseModel(spec, settings, { posting: false, ...options })();
  closers.push(model.close);
  return model;
}

/** The message of the ModelUnavailable that `work` must end in. */
export async function unavailable(work) {
  const error = await work.catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ModelUnavailable);
  expect(error.message).not.toMatch(/\n|codegloss-test-/);
  return error.message;
}

export const asking = (content) => [{ role: "user" as const, content }];

export const fixture = (name) => packagePath("fixtures", "models", name);

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

/** A copy of a tiny model to spoil, with `config` laid over its config.json. */
export function copyOf(name, config = {}) {
  const folder = join(temporaryFolder(), name);
  cpSync(fixture(name), folder, { recursive: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify({ ...readJson(folder, "config.json"), ...config }));
  return folder;
}

/** A model hub with `folder` as every repository. `intercept` returns true when it has answered. */
export async function serveHub(folder, intercept = (_file, _request, _response, _bytes): any => false) {
  const requests = [];
  const server = await serve((request, response) => {
    const file = basename(request.url);
    const bytes = existsSync(join(folder, file)) ? readFileSync(join(folder, file)) : undefined;
    requests.push({ file, url: request.url, ...request.headers });
    if (intercept(file, request, response, bytes)) return;
    if (!bytes) return response.writeHead(404).end();
    const from = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1] ?? 0);
    response.writeHead(from ? 206 : 200, { etag: '"one"' }).end(bytes.subarray(from));
  });
  return { ...server, requests };
}

export const reply = (response, body, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));

export const answering = (content) => ({ message: { role: "assistant", content }, done: true, done_reason: "stop" });

/** An Ollama that has one model, for the faults that a real one cannot be made to show. */
export async function serveOllama({ name = "m:latest", listed = {}, shown = {}, version = "0.24.0", chat }: any = {}) {
  const chats = [];
  const server = await serve(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.url === "/api/version") return reply(response, { version });
    if (request.url === "/api/tags") return reply(response, { models: [{ name, digest: "d1", ...listed }] });
    if (request.url === "/api/show") return reply(response, shown);
    chats.push({ ...JSON.parse(body), authorization: request.headers.authorization });
    const asked = chats.at(-1);
    if (chat) return chat(response, chats.length, asked);
    return reply(response, answering(asked.format ? JSON.stringify(asked.format.enum.at(-1)) : "Fine."));
  });
  return { ...server, chats };
}
