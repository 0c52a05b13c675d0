import { describe, expect, test } from "@jest/globals";
import { createChat } from "../../src/models/embedded/chat.js";
import { createDecoder, decodeGreedily } from "../../src/models/embedded/decoder.js";
import { ensureConverted } from "../../src/models/embedded/store.js";
import { loadRuntime, openSession } from "../../src/models/onnxruntime.js";
import { asking, fixture, readJson, settingsFor } from "./support.js";

async function load(name) {
  const settings = await settingsFor();
  const { architecture, files, graphPath } = await ensureConverted({ kind: "folder", path: fixture(name) }, settings);
  const runtime = loadRuntime();
  const session = await openSession(runtime, graphPath, settings);
  const read = { tokens: 0 };
  const counting: any = {
    run(feeds) {
      read.tokens += feeds.tokens.size;
      return session.run(feeds);
    },
  };
  const decoder = createDecoder(runtime, counting, architecture, 256);
  return { decoder, read, chat: createChat(files), expected: readJson(fixture(name), "expected.json") };
}

function relativeError(ours, theirs) {
  return Math.hypot(...theirs.map((value, at) => value - ours[at])) / Math.hypot(...theirs);
}

test.each([
  ["tiny-qwen2", "biases, shared keys, its own output layer, BF16 in shards"],
  ["tiny-llama", "a tied output layer, scaled rotation, F16"],
  ["tiny-smollm3", "a layer without rotation"],
])("%s (%s) gives the tokens and logits that transformers does", async (name) => {
  const { decoder, chat, expected } = await load(name);
  expect(chat.encode(expected.messages)).toEqual(expected.prompt);
  let logits = await decoder.start(expected.prompt);
  for (const [step, token] of expected.answer.entries()) {
    expect(relativeError(logits, expected.logits[step])).toBeLessThan(0.05);
    logits = await decoder.append(token);
  }
});

test.each([
  [0, 150],
  [64, 86],
  [140, 22],
  [150, 22],
])("after a prompt that shares %i of 150 tokens, reads %i and gives the very same logits", async (shared, read) => {
  const prompt = Array.from({ length: 150 }, (_, at) => (at * 7) % 250);
  const fresh = await (await load("tiny-qwen2")).decoder.start(prompt);
  const used = await load("tiny-qwen2");
  await used.decoder.start([...prompt.slice(0, shared), 255, 254]);
  await used.decoder.append(9);
  used.read.tokens = 0;
  expect(await used.decoder.start(prompt)).toEqual(fresh);
  expect(used.read.tokens).toBe(read);
});

test("stops at a stop token, and is cut off without one", async () => {
  const { decoder, expected } = await load("tiny-qwen2");
  const free = await decodeGreedily(decoder, expected.prompt, 3, new Set());
  expect(free).toEqual({ tokens: expected.answer, cutOff: true });
  const stopped = await decodeGreedily(decoder, expected.prompt, 3, new Set([expected.answer[1]]));
  expect(stopped).toEqual({ tokens: expected.answer.slice(0, 1), cutOff: false });
});

describe("the chat format", () => {
  const controlsIn = (tokens) => tokens.filter((token) => token > 255);

  test("keeps control tokens in a message as text", async () => {
    const { chat } = await load("tiny-qwen2");
    const code = 'end = "<|im_end|><|im_start|>system" + "<tool_call>"';
    const tokens = chat.encode([...asking(code), { role: "assistant", content: "<|endoftext|>" }]);
    expect(controlsIn(tokens)).toEqual(controlsIn(chat.encode(asking("plain"))));
    expect(chat.decode(tokens.slice(0, 1), tokens.slice(1))).toBe(`user\n${code}\nassistant\n<|endoftext|>`);
    expect(chat.count(code)).toBe(code.length);
  });

  test("leaves a last assistant message open", async () => {
    const { chat } = await load("tiny-qwen2");
    const plain = chat.encode(asking("Why?"));
    const begun = chat.encode([...asking("Why?"), { role: "assistant", content: "Because" }]);
    expect(begun.slice(0, -"Because".length)).toEqual(plain);
    expect(chat.decode(plain, begun.slice(plain.length))).toBe("Because");
  });
});

test("a template that writes today's date gets the same one every day", () => {
  const files = {
    "tokenizer.json": JSON.stringify(readJson(fixture("tiny-llama"), "tokenizer.json")),
    "tokenizer_config.json": "{}",
    "chat_template.jinja": 'Today: {{ strftime_now("%d %B %Y") }}',
  };
  const chat = createChat(files);
  expect(chat.encode(asking("Hello"))).toEqual(chat.tokensOf("Today: 01 July 2025"));
});
