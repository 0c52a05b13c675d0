import { afterAll, describe, expect } from "@jest/globals";
import { z } from "zod";
import { checkModel } from "../../src/models/check.js";
import { chooseModel } from "../../src/models/choose.js";
import { PromptTooLong } from "../../src/models/model.js";
import { connectOllama } from "../../src/models/ollama/server.js";
import { connectOpenAi } from "../../src/models/openai/server.js";
import { estimateTokens } from "../../src/models/remote/tokens.js";
import { byRanges, lineByLine } from "../../src/stages/prompted.js";
import { STAGES } from "../../src/stages/stage.js";
import { outline } from "../stages/support.js";
import { testIf } from "../support/needs.js";
import { temporaryFolder } from "../support/repository.js";
import { asking, open, settingsFor, unavailable } from "./support.js";

// .ci/models.sh sets these up, all with SmolLM2-135M-Instruct.
const {
  CODEGLOSS_TEST_MODEL_DIR: folder,
  CODEGLOSS_TEST_OLLAMA_HOST: host,
  CODEGLOSS_TEST_OPENAI_URL: url,
} = process.env;
const NAME = "smollm2-135m";
const withFolder = testIf(folder, "CODEGLOSS_TEST_MODEL_DIR");
const withOllama = testIf(host, "CODEGLOSS_TEST_OLLAMA_HOST");
const withLlama = testIf(url, "CODEGLOSS_TEST_OPENAI_URL");

const cacheRoot = temporaryFolder();
const realSettings = (env = {}) =>
  settingsFor(
    { CODEGLOSS_CONTEXT: "512", ...(host && { OLLAMA_HOST: host }), OPENAI_BASE_URL: url, ...env },
    cacheRoot,
  );
const FRANCE = [{ role: "system" as const, content: "Be brief." }, ...asking("What is the capital of France?")];

const models = new Map();
afterAll(async () => {
  for (const model of models.values()) await model.close();
});

/** Opening one takes longer than most of its answers. */
async function shared(spec) {
  if (!models.has(spec)) models.set(spec, await chooseModel(spec, await realSettings(), { posting: false })());
  return models.get(spec);
}

describe.each([
  ["the embedded engine", withFolder, `embedded:${folder}`],
  ["Ollama", withOllama, `ollama:${NAME}`],
  ["llama-server", withLlama, `openai:${NAME}`],
])("%s, with a real model,", (_, test, spec) => {
  const start = () => shared(spec);

  test("answers and stops", async () => {
    const model = await start();
    expect(model.digest).toMatch(/^[\da-f]{64}$/);
    expect(await model.answer(FRANCE, 40)).toEqual({ text: "The capital of France is Paris.", cutOff: false });
  });

  test("says when it was cut off", async () => {
    expect(await (await start()).answer(FRANCE, 2)).toEqual({ text: "The capital", cutOff: true });
  });

  test("continues an answer that was begun", async () => {
    const begun = [...FRANCE, { role: "assistant" as const, content: "The capital of France is" }];
    expect((await (await start()).answer(begun, 20)).text).toBe(" Paris.");
  });

  test("picks the right one of some choices", async () => {
    const choices = ["Rome", "Madrid", "Paris"].map((city) => `The capital of France is ${city}`);
    expect((await (await start()).answer(FRANCE, 24, choices)).text).toBe(choices[2]);
  });

  test("gives every line a valid stage, line by line and by ranges", async () => {
    const [model, script] = [await start(), await outline("a.R", "library(lme4)\n\nm <- lm(y ~ x)\nplot(m)")];
    for (const segmenter of [lineByLine(model, { context: 1, shots: 0 }), byRanges(model)]) {
      const stages = await segmenter.label(script);
      expect([...stages.keys()]).toEqual([1, 3, 4]);
      expect(STAGES).toEqual(expect.arrayContaining([...stages.values()]));
    }
  });

  test("gives a whole choice, however few tokens it is allowed", async () => {
    const choices = ["It is the city of Rome", "It is the city of Paris"];
    const answer = await (await start()).answer(FRANCE, 2, choices);
    expect(answer).toEqual({ text: expect.stringMatching(/^It is the city of (Rome|Paris)$/), cutOff: false });
  });

  test("passes the check", async () => {
    expect(await checkModel(spec, await realSettings())).toEqual([
      { ok: true, text: expect.stringMatching(/is ready|has the model/) },
      { ok: true, text: expect.stringContaining("keeps to the choices") },
    ]);
  });

  test("refuses a prompt that does not fit", async () => {
    await expect((await start()).answer(asking("word ".repeat(600)), 20)).rejects.toThrow(PromptTooLong);
  });
});

withOllama("Ollama's own refusal of a long prompt is understood", async () => {
  const server = connectOllama(await realSettings());
  const request = { messages: asking("word ".repeat(600)), maxTokens: 20 };
  await expect(server.chat(NAME, request, 512, false)).rejects.toThrow(PromptTooLong);
  await server.close();
});

withOllama("Ollama names the command for a model that it lacks", async () => {
  const message = await unavailable(open("ollama:x", await realSettings()));
  expect(message).toBe(`Ollama at ${host} has no model "x". Run: ollama pull x`);
});

withLlama("llama-server's own refusal of a long prompt is understood", async () => {
  const server = connectOpenAi(await realSettings());
  const request = { model: NAME, messages: asking("word ".repeat(1100)), max_tokens: 20 };
  await expect(server.complete(request, z.unknown())).rejects.toThrow(PromptTooLong);
  await server.close();
});

withLlama("llama-server's context is kept to, though the operator names a larger one", async () => {
  const model = await open(`openai:${NAME}`, await realSettings({ CODEGLOSS_CONTEXT: "8192" }));
  expect(model.contextTokens).toBe(896);
});

withLlama("llama-server would answer to a wrong name, so that is refused with the right one", async () => {
  const message = await unavailable(open("openai:x", await realSettings()));
  expect(message).toMatch(/has no model "x". Name one that it has: "smollm2-135m".$/);
});

withFolder("the estimate used for Ollama is above a real tokenizer's count", async () => {
  const model = await shared(`embedded:${folder}`);
  for (const text of [
    "drop_minors <- function(df, min_age = 21) {\n  df[!is.na(df$age) & df$age >= min_age, ]\n}",
    "def scale(values, factor=0.125):\n    return [round(v * factor, 3) for v in values]",
    "weights = [0.1234, 15.5e-3, 982341]  # 重み、größer",
  ]) {
    expect(estimateTokens(text)).toBeGreaterThanOrEqual(model.countTokens(text));
  }
});
