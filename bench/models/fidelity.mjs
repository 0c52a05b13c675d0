// Usage: node bench/models/fidelity.mjs MODEL CACHE_DIR REFERENCE, where reference.py wrote REFERENCE.
import { readFileSync } from "node:fs";
import { createChat } from "../../dist/src/models/embedded/chat.js";
import { createDecoder } from "../../dist/src/models/embedded/decoder.js";
import { ensureConverted } from "../../dist/src/models/embedded/store.js";
import { loadRuntime, openSession } from "../../dist/src/models/onnxruntime.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { parseSpec } from "../../dist/src/models/spec.js";

const [spec, cacheRoot, reference] = process.argv.slice(2);
const settings = modelSettingsFrom(process.env, cacheRoot);
const { architecture, files, graphPath } = await ensureConverted(parseSpec(spec), settings);
const runtime = loadRuntime();
const decoder = createDecoder(runtime, await openSession(runtime, graphPath, settings), architecture, 2048);
const chat = createChat(files);
const expected = new Float32Array(readFileSync(`${reference}.bin`).buffer);

function logShares(logits) {
  const total = Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 0));
  return logits.map((logit) => logit - total);
}

const sums = { samePrompts: 0, steps: 0, sameTokens: 0, divergence: 0 };
for (const { messages, prompt, answer } of JSON.parse(readFileSync(`${reference}.json`, "utf8"))) {
  if (chat.encode(messages).join() === prompt.join()) sums.samePrompts++;
  let logits = await decoder.start(prompt);
  for (const token of answer) {
    const theirs = logShares(expected.subarray(sums.steps * logits.length, ++sums.steps * logits.length));
    const ours = logShares(logits);
    sums.divergence += theirs.reduce((sum, share, at) => sum + Math.exp(share) * (share - ours[at]), 0);
    if (ours.every((share) => share <= ours[token])) sums.sameTokens++;
    logits = await decoder.append(token);
  }
}
console.log({ ...sums, divergence: sums.divergence / sums.steps });
