import { cpSync, mkdirSync, readdirSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { placeOf } from "../../src/models/embedded/store.js";
import { PromptTooLong } from "../../src/models/model.js";
import { temporaryFolder } from "../support/repository.js";
import { asking, copyOf, fixture, open, serveHub, settingsFor, unavailable } from "./support.js";

const SPEC = "embedded:acme/tiny";
const WEIGHTS = "model.safetensors";

async function withHub(folder = fixture("tiny-llama"), intercept?, env = {}) {
  const hub = await serveHub(folder, intercept);
  const settings = await settingsFor({ HF_ENDPOINT: hub.url, ...env });
  const place = await placeOf({ kind: "hub", repository: "acme/tiny" }, settings);
  return { hub, settings, place, downloads: () => hub.requests.filter(({ file }) => file.endsWith(".safetensors")) };
}

function dropAfter(count, response, bytes) {
  response.writeHead(200, { etag: '"one"', "content-length": bytes.length });
  response.write(bytes.subarray(0, count), () => response.socket.end());
  return true;
}

describe("from the hub", () => {
  test("downloads once, with progress, and then needs no network", async () => {
    const { hub, settings } = await withHub(fixture("tiny-qwen2"));
    const updates = [];
    const first = await open(SPEC, settings, { progress: (update) => updates.push(update) });
    expect(updates.filter(({ done, total }) => done === total)).toMatchObject([
      { task: "Downloading acme/tiny (1 of 2)", unit: "bytes" },
      { task: "Downloading acme/tiny (2 of 2)", unit: "bytes" },
    ]);
    await hub.close();
    const second = await open(SPEC, settings);
    expect(second).toMatchObject({ name: SPEC, digest: first.digest });
    expect(await second.answer(asking("Hello"), 8)).toEqual(await first.answer(asking("Hello"), 8));
  });

  test("two runs at once share one download", async () => {
    const { settings, downloads } = await withHub();
    const tasks = [];
    const options = { progress: ({ task }) => tasks.push(task) };
    await Promise.all([open(SPEC, settings, options), open(SPEC, settings, options)]);
    expect(tasks).toContain("Waiting for another run to convert acme/tiny");
    expect(downloads()).toHaveLength(1);
  });

  test("clears what a killed run left", async () => {
    const { settings, place } = await withHub();
    mkdirSync(join(dirname(place), "partial-1"), { recursive: true });
    mkdirSync(`${dirname(place)}.lock`);
    utimesSync(`${dirname(place)}.lock`, 0, 0);
    await open(SPEC, settings);
    expect(readdirSync(dirname(place))).toEqual(["main"]);
  });

  test.each(["weights.bin", "model.onnx", "codegloss-model.json"])(
    "replaces a model whose %s is cut short",
    async (file) => {
      const { settings, place, downloads } = await withHub();
      await (await open(SPEC, settings)).close();
      truncateSync(join(place, file), 100);
      await open(SPEC, settings);
      expect(downloads()).toHaveLength(2);
    },
  );

  test("resumes a dropped download", async () => {
    const { settings, downloads } = await withHub(
      fixture("tiny-llama"),
      (file, request, response, bytes) =>
        file === WEIGHTS && !request.headers.range && dropAfter(9999, response, bytes),
    );
    const { digest } = await open(SPEC, settings);
    expect(downloads()[1]).toMatchObject({ range: "bytes=9999-", "if-range": '"one"' });
    expect(digest).toBe((await open(`embedded:${fixture("tiny-llama")}`, settings)).digest);
  });

  test("keeps nothing of a download that cannot be resumed", async () => {
    const { settings, place } = await withHub(
      fixture("tiny-llama"),
      (file, _, response, bytes) => file === WEIGHTS && dropAfter(9999, response, bytes),
    );
    expect(await unavailable(open(SPEC, settings))).toMatch(/the connection dropped/);
    expect(readdirSync(dirname(place))).toEqual([]);
  });

  test("gives the token to the hub, and not to where it redirects", async () => {
    const storage = await serveHub(fixture("tiny-llama"));
    const { settings, downloads } = await withHub(
      fixture("tiny-llama"),
      (file, _, response) => file === WEIGHTS && response.writeHead(302, { location: `${storage.url}/${file}` }).end(),
      { HF_TOKEN: "hf_test" },
    );
    await open(SPEC, settings);
    expect(downloads()[0].authorization).toBe("Bearer hf_test");
    expect(storage.requests.map((request) => request.authorization)).toEqual([undefined]);
  });

  test("asks for the default model by commit, and refuses other weights under its name", async () => {
    const { settings, downloads } = await withHub();
    expect(await unavailable(open("embedded", settings))).toMatch(/wrong checksum/);
    expect(downloads()[0].url).toMatch(/\/resolve\/[\da-f]{40}\//);
  });

  test.each([
    [401, /status 401.*HF_TOKEN/],
    [404, /status 404.*Check the name/],
    [503, /status 503.*Check the network/],
  ])("status %i is one line with a remedy", async (status, message) => {
    const { settings } = await withHub(fixture("tiny-llama"), (_, __, response) => response.writeHead(status).end());
    expect(await unavailable(open(SPEC, settings))).toMatch(message);
  });

  test("a hub that is down is named", async () => {
    expect(await unavailable(open(SPEC, await settingsFor()))).toMatch(/from 127.0.0.1:\d+ \(ECONNREFUSED\)/);
  });

  test.each([
    [{ model_type: "gemma3" }, /model_type \(only llama, qwen2 and smollm3/],
    [{ quantization_config: { bits: 4 } }, /must not be quantised/],
    [{ rope_parameters: undefined, rope_scaling: { type: "yarn", factor: 4 } }, /rope_scaling/],
    [{ use_sliding_window: true }, /use_sliding_window/],
    [{ head_dim: 2 ** 40 }, /head_dim/],
    [{ num_key_value_heads: 3 }, /heads do not divide/],
  ])("refuses %j before any weights", async (config, message) => {
    const { settings, downloads } = await withHub(copyOf("tiny-llama", config));
    expect(await unavailable(open(SPEC, settings))).toMatch(message);
    expect(downloads()).toEqual([]);
  });
});

describe("from a folder", () => {
  test("is named without its parents, and converted anew when it changes", async () => {
    const [folder, settings] = [copyOf("tiny-llama"), await settingsFor()];
    const before = await open(`embedded:${folder}`, settings);
    await before.close();
    writeFileSync(join(folder, "chat_template.jinja"), "{{ messages[0].content }}");
    const after = await open(`embedded:${folder}`, settings);
    expect(after.name).toBe("embedded:tiny-llama");
    expect(after.digest).not.toBe(before.digest);
    expect(readdirSync(dirname(await placeOf({ kind: "folder", path: folder }, settings)))).toHaveLength(1);
  });

  test("takes a model that another machine converted", async () => {
    const { settings, place } = await withHub();
    const { digest } = await open(SPEC, settings);
    const carried = temporaryFolder();
    cpSync(place, carried, { recursive: true });
    expect((await open(`embedded:${carried}`, await settingsFor())).digest).toBe(digest);
  });

  test.each([
    ["no folder", (folder) => rmSync(folder, { recursive: true }), /not a folder with a config.json/],
    ["no weights", (folder) => rmSync(join(folder, WEIGHTS)), /has no model.safetensors/],
    ["no template", (folder) => rmSync(join(folder, "chat_template.jinja")), /no chat template/],
    ["a bad template", (folder) => writeFileSync(join(folder, "chat_template.jinja"), "{% if"), /template fails/],
    ["a bad tokenizer", (folder) => writeFileSync(join(folder, "tokenizer.json"), "{"), /is not JSON/],
    ["half the weights", (folder) => truncateSync(join(folder, WEIGHTS), 30_000), /not a whole safetensors/],
    ["an LFS pointer", (folder) => writeFileSync(join(folder, WEIGHTS), "version 1\n"), /not a whole safetensors/],
  ])("%s is one line with the cause", async (_, spoil, message) => {
    const folder = copyOf("tiny-llama");
    spoil(folder);
    expect(await unavailable(open(`embedded:${folder}`, await settingsFor()))).toMatch(message);
  });

  test.each([
    [{ num_hidden_layers: 3 }, /lack model.layers.2/],
    [{ intermediate_size: 64 }, /does not match config.json/],
  ])("weights that do not fit %j are refused", async (config, message) => {
    expect(await unavailable(open(`embedded:${copyOf("tiny-llama", config)}`, await settingsFor()))).toMatch(message);
  });

  test("a cache that cannot be written is named as the cause", async () => {
    const file = join(temporaryFolder(), "file");
    writeFileSync(file, "");
    const opening = open(`embedded:${fixture("tiny-llama")}`, await settingsFor({}, file));
    expect(await unavailable(opening)).toMatch(/ENOTDIR.*permissions/);
  });
});

describe("answering", () => {
  const tiny = async () => open(`embedded:${fixture("tiny-qwen2")}`, await settingsFor());

  test("answers asked at once equal those asked in turn", async () => {
    const model = await tiny();
    const prompts = ["one", "two ".repeat(40), "three"].map(asking);
    const inTurn = [];
    for (const prompt of prompts) inTurn.push(await model.answer(prompt, 12));
    expect(new Set(inTurn.map(({ text }) => text)).size).toBe(3);
    expect(await Promise.all(prompts.map((prompt) => model.answer(prompt, 12)))).toEqual(inTurn);
  });

  test("fills the context to the last token, and refuses one more", async () => {
    const model = await tiny();
    const framing = "<user\n>\n<assistant\n".length;
    const prompt = asking("x".repeat(model.contextTokens - framing - 4));
    await expect(model.answer(prompt, 5)).rejects.toThrow(PromptTooLong);
    expect((await model.answer(prompt, 4)).cutOff).toBe(true);
  });
});
