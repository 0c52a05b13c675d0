import { expect, test } from "@jest/globals";
import { configSchema } from "../../src/config/schema.js";
import { PromptTooLong } from "../../src/models/model.js";
import { completion, serveOpenAi } from "./openai-double.js";
import { asking, open, reply, serveOllama, settingsFor, unavailable } from "./support.js";

async function start(behaviour = {}, env = {}, name = "m") {
  const server = await serveOpenAi(behaviour);
  const settings = await settingsFor({ OPENAI_BASE_URL: `${server.url}/`, ...env });
  return { chats: server.chats, settings, model: await open(`openai:${name}`, settings) };
}

test("asks greedily, with no thinking and no key", async () => {
  const { chats, model } = await start();
  expect(await model.answer(asking("Hello"), 7)).toEqual({ text: "Gives a result.", cutOff: false });
  expect(chats.at(-1)).toMatchObject({
    model: "m",
    max_tokens: 7,
    temperature: 0,
    chat_template_kwargs: { enable_thinking: false },
    authorization: undefined,
  });
});

test.each([
  [{}, /^OPENAI_BASE_URL is not set\. Set it/],
  [{ OPENAI_API_KEY: "sk-meant-for-a-hosted-service" }, /^OPENAI_BASE_URL is not set/],
  [{ OPENAI_BASE_URL: "gpu:8000" }, /^OPENAI_BASE_URL is not an http\(s\) URL/],
  [{ OPENAI_BASE_URL: "http://127.0.0.1:9/v1", OPENAI_API_KEY: "two\nlines" }, /^OPENAI_API_KEY holds a space/],
])("%j fails that engine, and no other", async (env, message) => {
  const settings = await settingsFor({ OLLAMA_HOST: (await serveOllama()).url, ...env });
  expect(await unavailable(open("openai:m", settings))).toMatch(message);
  expect((await open("ollama:m", settings)).name).toBe("ollama:m");
});

test("a repository may name a model, but no path and no address", () => {
  const accepts = (model) => configSchema.safeParse({ model, examples: { model } }).success;
  expect(["openai:Qwen/Qwen3.5-9B", "openai:qwen/qwen3.5-9b@q4_k_m"].map(accepts)).toEqual([true, true]);
  expect(["openai", "openai:/models/m"].map(accepts)).toEqual([false, false]);
  expect(configSchema.safeParse({ OPENAI_BASE_URL: "http://127.0.0.1:9" }).success).toBe(false);
});

test.each([
  ["vllm", 2048, {}, 1792],
  ["llama", 2048, {}, 1792],
  ["lmstudio", 2048, {}, 1792],
  ["vllm", 2048, { CODEGLOSS_CONTEXT: "9000" }, 1792],
  ["vllm", 131_072, {}, 8192],
  ["gateway", 131_072, {}, 3840],
  ["gateway", 131_072, { CODEGLOSS_CONTEXT: "9000" }, 8744],
])("%s with a context of %i and %j is given %i tokens", async (kind, context, env, tokens) => {
  expect((await start({ kind, context }, env)).model.contextTokens).toBe(tokens);
});

test.each([
  [
    "an adapter",
    [
      { id: "base", max_model_len: 2048 },
      { id: "m", parent: "base", max_model_len: null },
    ],
    "m",
  ],
  ["an alias", [{ id: "other", aliases: ["m"], meta: { n_ctx: 2048, n_ctx_train: 8192 } }], "m"],
  ["a path", [{ id: "/models/m", max_model_len: 2048 }], "/models/m"],
])("finds %s, and its context", async (_, models, name) => {
  expect((await start({ models }, {}, name)).model.contextTokens).toBe(1792);
});

test("the digest outlasts a restart, and follows the weights behind a name", async () => {
  const models = [{ id: "m", root: "acme/small", created: 1 }];
  const { model, settings } = await start({ models });
  models[0].created = 2;
  expect((await open("openai:m", settings)).digest).toBe(model.digest);
  models[0].root = "acme/large";
  expect((await open("openai:m", settings)).digest).not.toBe(model.digest);
});

test.each([
  [["a", "/home/ann/b.gguf", "c"], /has no model "m". Name one that it has: "a" and "c".$/],
  [[..."abcdefg"], /"e",? and more.$/],
  [["/home/ann/b.gguf"], /Start it with a model of that name.$/],
])("a wrong name is refused with those of %j that are fit to post", async (ids, message) => {
  expect(await unavailable(start({ models: ids.map((id) => ({ id })) }))).toMatch(message);
});

test.each(["glm-5:cloud", "gpt-oss:120b-cloud"])("refuses Ollama's hosted model %s", async (id) => {
  expect(await unavailable(start({ models: [{ id }] }, {}, id))).toMatch(/would send code to the cloud/);
});

test.each(["vllm", "lmstudio"])("an address of %s that lacks /v1 is told so", async (kind) => {
  const settings = await settingsFor({ OPENAI_BASE_URL: (await serveOpenAi({ kind })).url.replace("/v1", "") });
  expect(await unavailable(open("openai:m", settings))).toMatch(/usually ends in \/v1/);
});

test("sends the key, asks for one that is missing or wrong, and never shows it", async () => {
  const key = "right-key";
  expect(await unavailable(start({ key }))).toMatch(/status 401\. Set OPENAI_API_KEY to its key\.$/);
  expect(await unavailable(start({ key }, { OPENAI_API_KEY: "wrong" }))).toMatch(/401\. Check OPENAI_API_KEY\.$/);
  const chat = (response) => reply(response, { error: { message: `No budget for ${key}` } }, 400);
  const { model } = await start({ key, chat }, { OPENAI_API_KEY: key });
  expect(await unavailable(model.answer(asking("Hello"), 5))).toMatch(/failed: No budget for …\./);
});

test.each([
  { error: { message: "This model's maximum context length is 4096 tokens." } },
  { object: "error", message: "The decoder prompt (length 5000) is longer than the maximum model length of 4096." },
  { error: "Trying to keep the first 5000 tokens. However, the model is loaded with context length of only 4096." },
])("understands the refusal %j", async (body) => {
  const { model } = await start({ chat: (response) => reply(response, body, 400) });
  await expect(model.answer(asking("Hello"), 5)).rejects.toThrow(PromptTooLong);
});

test("an answer to a prompt that the server cut, or that outgrew the context, is not used", async () => {
  const counting = (usage) => (response) => reply(response, completion({ content: "Fine." }, "stop", usage));
  const long = asking("word ".repeat(1000));
  const cut = await start({ kind: "gateway", chat: counting({ prompt_tokens: 512, completion_tokens: 2 }) });
  expect(await unavailable(cut.model.answer(long, 5))).toMatch(/cut a prompt to 512 tokens.*CODEGLOSS_CONTEXT/);
  const shifted = await start({ context: 2048, chat: counting({ prompt_tokens: 2047, completion_tokens: 5 }) });
  await expect(shifted.model.answer(long, 5)).rejects.toThrow(PromptTooLong);
});

test.each(["length", "abort", "content_filter"])("an answer that ends by %s is cut off", async (reason) => {
  const chat = (response, count) => reply(response, completion({ content: "It" }, count > 1 ? reason : "stop"));
  expect(await (await start({ chat })).model.answer(asking("Hello"), 5)).toEqual({ text: "It", cutOff: true });
});

test("has vLLM continue an answer that was begun", async () => {
  const { chats, model } = await start();
  await model.answer([...asking("Hello"), { role: "assistant", content: "It" }], 5);
  expect(chats.at(-1)).toMatchObject({ continue_final_message: true, add_generation_prompt: false });
});
