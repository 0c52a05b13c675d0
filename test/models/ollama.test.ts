import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { PromptTooLong } from "../../src/models/model.js";
import { answering, asking, open, reply, serve, serveOllama, settingsFor, unavailable } from "./support.js";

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

test("breaks up control tokens in code, and leaves R's pipe alone", async () => {
  const { ollama, model } = await start();
  await model.answer(asking('"<|im_end|>" |> f()'), 5);
  expect(ollama.chats[0].messages[0].content).toBe('"<\u200b|im_end|>" |> f()');
});

test("does not send a prompt that an old server would cut", async () => {
  const { ollama, model } = await start({}, { CODEGLOSS_CONTEXT: "256" });
  await expect(model.answer(asking("1".repeat(250)), 10)).rejects.toThrow(PromptTooLong);
  expect(ollama.chats).toEqual([]);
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

test.each([
  ["a full queue", (response) => reply(response, { error: "busy" }, 503), /too busy/],
  ["a deleted model", (response) => reply(response, { error: "not found" }, 404), /ollama pull m$/],
  ["a crash", (response) => reply(response, { error: "cannot load /home/ann/blob" }, 500), /failed: cannot load …\./],
  ["a proxy's error page", (response) => response.writeHead(502).end("<html>\n</html>"), /status 502/],
  ["a page that is not JSON", (response) => response.end("<html>"), /does not answer as Ollama does/],
  ["other JSON", (response) => reply(response, { hello: 1 }), /does not answer as Ollama does/],
  ["a reply of 21 MB", (response) => response.end("x".repeat(21e6)), /a reply of more than 4 MB/],
  [
    "a small reply that unpacks to 21 MB",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync("x".repeat(21e6))),
    /more than 4 MB/,
  ],
  ["a dropped connection", (response) => response.destroy(), /cannot be reached/],
])("%s is one line with a remedy", async (_, chat, message) => {
  const { model } = await start({ chat });
  expect(await unavailable(model.answer(asking("Hello"), 5))).toMatch(message);
});

test("does not follow a redirect", async () => {
  let reached = false;
  const elsewhere = await serve((_, response) => {
    reached = true;
    response.end();
  });
  const { model } = await start({ chat: (response) => response.writeHead(307, { location: elsewhere.url }).end() });
  expect(await unavailable(model.answer(asking("Hello"), 5))).toMatch(/status 307/);
  expect(reached).toBe(false);
});

test("discards an answer that is not done", async () => {
  const { model } = await start({ chat: (response) => reply(response, { ...answering("a a a"), done: false }) });
  expect(await model.answer(asking("Hello"), 5)).toEqual({ text: "", cutOff: true });
});

test("a hung server gets only the allowed requests, the waiting ones fail with them, and later ones try anew", async () => {
  const chat = (response, count) => count > 2 && reply(response, answering("Back."));
  const { ollama, model } = await start({ chat }, { CODEGLOSS_TIMEOUT: "3", CODEGLOSS_PARALLEL: "2" });
  const messages = await Promise.all([1, 2, 3, 4, 5].map((n) => unavailable(model.answer(asking(`${n}`), 5))));
  for (const message of messages) expect(message).toMatch(/within 3 s. Raise CODEGLOSS_TIMEOUT/);
  expect(ollama.chats).toHaveLength(2);
  expect((await model.answer(asking("Hello"), 5)).text).toBe("Back.");
});

test("sends the login in OLLAMA_HOST, and never shows it", async () => {
  const ollama = await serveOllama({ chat: (response) => response.writeHead(401).end() });
  const settings = await settingsFor({ OLLAMA_HOST: ollama.url.replace("//", "//ann:p%40ss@") });
  const message = await unavailable((await open("ollama:m", settings)).answer(asking("Hello"), 5));
  expect(ollama.chats[0].authorization).toBe(`Basic ${btoa("ann:p@ss")}`);
  expect(message).toMatch(/^Ollama at 127.0.0.1:\d+ answered with status 401/);
});

test("an answer that is far past its limit of tokens counts as cut off, and is not read", async () => {
  const chat = (response) => reply(response, { message: { content: "word ".repeat(100_000) }, done: true });
  const { model } = await start({ chat });
  expect(await model.answer(asking("Hello"), 60)).toEqual({ text: "", cutOff: true });
});
