import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { UsageError } from "../../src/errors.js";
import { checkModel } from "../../src/models/check.js";
import { chooseModel } from "../../src/models/choose.js";
import { DEFAULT_OLLAMA_MODEL, parseSpec } from "../../src/models/spec.js";
import { serveOpenAi } from "./openai-double.js";
import { answering, copyOf, fixture, open, reply, serveHub, serveOllama, settingsFor, unavailable } from "./support.js";

describe("choosing", () => {
  test("none is no model", async () => {
    expect(chooseModel("none", await settingsFor(), { posting: false })).toBeNull();
  });

  test.each(["", "gpt", "ollama:", "ollama:a b", "openai", "openai:", "openai:a b", "embedded:", "embedded:nothing"])(
    "%j is refused at once",
    async (spec) => {
      const settings = await settingsFor();
      expect(() => chooseModel(spec, settings, { posting: false })).toThrow(UsageError);
    },
  );

  test("OWNER/NAME is on the hub even where such a folder exists", () => {
    expect(parseSpec("embedded:fixtures/models")).toEqual({ kind: "hub", repository: "fixtures/models" });
    expect(parseSpec("embedded:./fixtures/models")).toEqual({ kind: "folder", path: resolve("fixtures/models") });
  });

  test("with no spec, an Ollama that has the default model is used", async () => {
    const ollama = await serveOllama({ name: DEFAULT_OLLAMA_MODEL });
    const model = await open(undefined, await settingsFor({ OLLAMA_HOST: ollama.url }), { posting: true });
    expect(model.name).toBe(`ollama:${DEFAULT_OLLAMA_MODEL}`);
  });

  test("with no spec and no Ollama, the terminal turns to the embedded model", async () => {
    const settings = await settingsFor({ HF_HUB_OFFLINE: "1" });
    expect(await unavailable(open(undefined, settings))).toMatch(/SmolLM2-360M-Instruct is not in the cache/);
  });

  test.each([
    ["posting with no spec", undefined, /set the model to "embedded".*ollama serve/],
    ["a named Ollama that is down", "ollama:m", /cannot be reached \(ECONNREFUSED\)/],
  ])("%s never turns to the embedded model", async (_, spec, message) => {
    const hub = await serveHub(fixture("tiny-llama"));
    const settings = await settingsFor({ HF_ENDPOINT: hub.url });
    expect(await unavailable(open(spec, settings, { posting: spec === undefined }))).toMatch(message);
    expect(hub.requests).toEqual([]);
  });
});

describe("checking", () => {
  const check = (ok, pattern) => ({ ok, text: expect.stringMatching(pattern) });
  const optional = (pattern) => ({ ...check(false, pattern), optional: true });
  const PROVEN = check(true, /answers, and keeps to the choices/);

  test("says what would be used and what posting needs, and downloads nothing", async () => {
    const hub = await serveHub(fixture("tiny-llama"));
    const settings = await settingsFor({ HF_ENDPOINT: hub.url });
    expect(await checkModel(undefined, settings)).toEqual([
      optional(/SmolLM2-360M-Instruct .* will be downloaded/),
      optional(/a posted review.*ollama serve/),
    ]);
    expect(hub.requests).toEqual([]);
    expect(existsSync(settings.modelsDir)).toBe(false);
  });

  test("tries a folder, and says why one cannot be used", async () => {
    const settings = await settingsFor();
    expect(await checkModel(`embedded:${fixture("tiny-llama")}`, settings)).toEqual([check(true, /is ready/), PROVEN]);
    const other = `embedded:${copyOf("tiny-llama", { model_type: "gpt2" })}`;
    expect(await checkModel(other, settings)).toEqual([check(false, /only llama, qwen2 and smollm3/)]);
  });

  test("asks for a missing model, and for a newer Ollama", async () => {
    const settings = await settingsFor({ OLLAMA_HOST: (await serveOllama({ version: "0.9.6" })).url });
    expect(await checkModel("ollama:x", settings)).toEqual([check(false, /ollama pull x$/)]);
    expect(await checkModel("ollama:m", settings)).toEqual([
      check(true, /has the model/),
      check(false, /Upgrade/),
      PROVEN,
    ]);
  });

  test("looks for a named model on the hub, and leaves its weights there", async () => {
    const hub = await serveHub(
      fixture("tiny-llama"),
      (_, { url }, response) => url.includes("typo") && response.writeHead(401).end(),
    );
    const settings = await settingsFor({ HF_ENDPOINT: hub.url });
    expect(await checkModel("embedded:acme/tiny", settings)).toEqual([optional(/was not tried/)]);
    expect(await checkModel("embedded:acme/typo", settings)).toEqual([check(false, /Check the name/)]);
    expect(hub.requests.map(({ file }) => file)).toEqual(["config.json", "config.json"]);
  });

  test.each([
    ["does not load", (response) => reply(response, { error: "out of memory" }, 500), /failed: out of memory/],
    ["ignores the choices", (response) => reply(response, answering("Hello!")), /did not hold .* Upgrade Ollama/],
    ["never finishes", (response) => reply(response, { ...answering(""), done: false }), /ran out of tokens/],
  ])("fails a default model that is installed but %s", async (_, chat, message) => {
    const ollama = await serveOllama({ name: DEFAULT_OLLAMA_MODEL, chat });
    const checks = await checkModel(undefined, await settingsFor({ OLLAMA_HOST: ollama.url }));
    expect(checks).toEqual([check(true, /has the model/), check(false, message)]);
    expect(JSON.stringify(ollama.chats[0].messages)).not.toContain(ollama.chats[0].format.enum[0]);
  });

  test("says when a server's context has to be assumed", async () => {
    const settings = await settingsFor({ OPENAI_BASE_URL: (await serveOpenAi({ kind: "gateway" })).url });
    expect(await checkModel("openai:m", settings)).toEqual([
      check(true, /has the model "m"/),
      optional(/4096 tokens are assumed. Set CODEGLOSS_CONTEXT/),
      PROVEN,
    ]);
  });
});
