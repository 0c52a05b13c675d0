import { expect, test } from "@jest/globals";
import { answering, asking, open, reply, serveOllama, settingsFor, unavailable } from "./support.js";

async function start(behaviour = {}, env = {}) {
  const ollama = await serveOllama(behaviour);
  return { ollama, model: await open("ollama:m", await settingsFor({ OLLAMA_HOST: ollama.url, ...env })) };
}

test("asks greedily, with no thinking or truncation, in a context that the model was trained for", async () => {
  const shown = { model_info: { "general.architecture": "llama", "llama.context_length": 2048 } };
  const { ollama, model } = await start({ shown });
  await model.answer(asking("Hello"), 7);
  expect(model).toMatchObject({ contextTokens: 2048, digest: "d1" });
  expect(ollama.chats).toMatchObject([
    { think: false, truncate: false, shift: false, options: { num_ctx: 2048, num_predict: 7, temperature: 0 } },
  ]);
});

test.each([{ listed: { remote_host: "https://example.org" } }, { shown: { remote_host: "https://example.org" } }])(
  "refuses a cloud model: %j",
  async (behaviour) => {
    expect(await unavailable(start(behaviour))).toMatch(/would send code to the cloud/);
  },
);

test("refuses a model that only embeds", async () => {
  expect(await unavailable(start({ shown: { capabilities: ["embedding"] } }))).toMatch(/Choose a chat model/);
});

test("a model that was deleted meanwhile is named, with the command that brings it back", async () => {
  const { model } = await start({ chat: (response) => reply(response, { error: "not found" }, 404) });
  expect(await unavailable(model.answer(asking("Hello"), 5))).toMatch(/ollama pull m$/);
});

test("discards an answer that is not done", async () => {
  const { model } = await start({ chat: (response) => reply(response, { ...answering("a a a"), done: false }) });
  expect(await model.answer(asking("Hello"), 5)).toEqual({ text: "", cutOff: true });
});

test("sends the login in OLLAMA_HOST, and never shows it", async () => {
  const ollama = await serveOllama({ chat: (response) => response.writeHead(401).end() });
  const settings = await settingsFor({ OLLAMA_HOST: ollama.url.replace("//", "//ann:p%40ss@") });
  const message = await unavailable((await open("ollama:m", settings)).answer(asking("Hello"), 5));
  expect(ollama.chats[0].authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
  expect(message).toMatch(/^Ollama at 127.0.0.1:\d+ answered with status 401/);
});

test("a model that does not think gets one request for one answer, in the usual context", async () => {
  const { ollama, model } = await start({ shown: { capabilities: ["completion", "tools", "insert"] } });
  await model.answer(asking("Hello"), 60);
  expect(ollama.chats).toMatchObject([{ think: false, options: { num_ctx: 8192, num_predict: 60 } }]);
});
