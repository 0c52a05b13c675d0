import { describe, expect, test } from "@jest/globals";
import { withAnswerCache } from "../../src/models/answer-cache.js";
import { checkModel } from "../../src/models/check.js";
import { PromptTooLong } from "../../src/models/model.js";
import { scriptedModel } from "../support/changes.js";
import { answering, asking, open, reply, serveOllama, settingsFor, unavailable } from "./support.js";
import { SAID, serveThinkingOllama, serveThinkingOpenAi } from "./thinking-doubles.js";

async function start(engine, way, options = {}) {
  const server = await (engine === "ollama" ? serveThinkingOllama : serveThinkingOpenAi)(way, options);
  const settings = await settingsFor({ [engine === "ollama" ? "OLLAMA_HOST" : "OPENAI_BASE_URL"]: server.url });
  return { chats: server.chats, settings, model: await open(`${engine}:m`, settings) };
}

const QUESTION = asking("What does it do?");

describe.each([
  ["ollama", "switch", { version: "0.24.0" }],
  ["ollama", "switch", { version: "0.31.2" }],
  ["ollama", "levels", {}],
  ["ollama", "always", {}],
  ["ollama", "spills", {}],
  ["ollama", "spills", { thoughtTokens: 700 }],
  ["ollama", "unknown", {}],
  ["openai", "switch", {}],
  ["openai", "levels", {}],
  ["openai", "spills", {}],
  ["openai", "lmstudio", {}],
])("%s, with a model whose thinking is %s %j,", (engine, way, options) => {
  test("gives the answer without the thought", async () => {
    const { model } = await start(engine, way, options);
    expect(await model.answer(QUESTION, 24)).toEqual({ text: SAID, cutOff: false });
  });

  test("gives one of the choices, and passes the check", async () => {
    const { model, settings } = await start(engine, way, options);
    expect(await model.answer(QUESTION, 8, ["[1]", "none"])).toEqual({ text: "[1]", cutOff: false });
    expect(await checkModel(`${engine}:m`, settings)).toMatchObject([{ ok: true }, { ok: true }]);
  });
});

test.each([
  ["ollama", "switch", { version: "0.31.2" }],
  ["openai", "switch", {}],
  ["openai", "lmstudio", {}],
])("%s never has a model think that can do without: %s", async (engine, way, options) => {
  const { model, chats } = await start(engine, way, options);
  await Promise.all([model.answer(QUESTION, 24), model.answer(QUESTION, 24), model.answer(QUESTION, 8, ["a", "b"])]);
  const limits = chats.map((chat) => chat.max_tokens ?? chat.options.num_predict).filter((limit) => limit > 1);
  expect(limits.sort((a, b) => a - b)).toEqual([8, 24, 24, 512]);
});

test("where Ollama ignores the choices without thinking, it thinks for them alone, in one size of context", async () => {
  const { model, chats } = await start("ollama", "switch");
  for (const choices of [["a", "b"], ["a", "b"], undefined]) await model.answer(QUESTION, 8, choices);
  expect(chats.map(({ think }) => think)).toEqual([false, true, true, false, false]);
  expect([model.contextTokens, ...new Set(chats.map(({ options }) => options.num_ctx))]).toEqual([8192, 10_240]);
});

test.each([
  [["high", "medium", "low"], "low"],
  [[false, true], true],
  [["brief", "deep"], "brief"],
])("of the levels %j that Ollama lists, it asks for %j", async (values, think) => {
  const { model, chats } = await start("ollama", "always", { shown: { thinking: { values } } });
  await model.answer(QUESTION, 24);
  expect(chats.at(-1).think).toBe(think);
});

test.each(["always", "spills", "unknown"])(
  "one endless thought costs one answer, and is not shown: %s",
  async (way) => {
    const { model } = await start("ollama", way);
    for (let round = 0; round < 3; round++) {
      expect(await model.answer(asking("Think forever."), 24)).toEqual({ text: "", cutOff: true });
      expect((await model.answer(QUESTION, 24)).text).toBe(SAID);
    }
  },
);

test.each([
  ["always", undefined, /thinks for more than 2048 tokens .* Choose a model that can answer without thinking/],
  ["switch", ["a", "b"], /thinks for more than 2048 tokens .* Upgrade Ollama to 0.31.2/],
])("a model that never stops thinking is refused with a remedy: %s", async (way, choices, message) => {
  const { model, settings } = await start("ollama", way, { thoughtTokens: 5000 });
  const ask = () => model.answer(QUESTION, 24, choices);
  expect(await unavailable(ask().then(ask).then(ask))).toMatch(message);
  expect((await checkModel("ollama:m", settings)).at(-1)).toEqual({ ok: false, text: expect.stringMatching(/Choose/) });
});

test("a model that cannot finish even a trivial question is refused at its first answer", async () => {
  const { model } = await start("ollama", "spills", { thoughtTokens: 5000 });
  expect(await unavailable(model.answer(QUESTION, 24))).toMatch(/Choose a model that can answer without thinking/);
});

test("a prompt that leaves no room for the thought is too long", async () => {
  const { model } = await start("openai", "levels", { context: 4096 });
  await expect(model.answer(asking("word ".repeat(3000)), 24)).rejects.toThrow(PromptTooLong);
  expect((await model.answer(asking("word ".repeat(1500)), 24)).text).toBe(SAID);
});

test.each([
  ["It drops all up to </think> from `reply`.", "It drops all up to </think> from `reply`."],
  ["<think>\n\n</think>\n\nIt halves.", "It halves."],
])("%j shows no thought, and is not asked for again", async (content, text) => {
  const ollama = await serveOllama({ chat: (response) => reply(response, answering(content)) });
  const model = await open("ollama:m", await settingsFor({ OLLAMA_HOST: ollama.url }));
  expect([(await model.answer(QUESTION, 24)).text, ollama.chats.length]).toEqual([text, 1]);
});

test("an answer that was cut off before its first word is not cached", async () => {
  const kept = new Map();
  const cache = { get: async (_, key) => kept.get(key), set: async (_, key, value) => void kept.set(key, value) };
  const model = withAnswerCache(scriptedModel([{ text: "", cutOff: true }, SAID, "Another."]), cache);
  const ask = async () => (await model.answer(QUESTION, 24)).text;
  expect([await ask(), await ask(), await ask()]).toEqual(["", SAID, SAID]);
});
