// Lines a second against a CodeBERT-sized encoder that runs once for each line, then time and memory by file size.
// Usage: node bench/stages/speed.mjs FOLDER_OF_CLONES FOLDER_FROM_REFERENCE_PY
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { documentOf } from "../../dist/src/languages/document.js";
import { loadRuntime, openSession } from "../../dist/src/models/onnxruntime.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { openEncoder, SHIPPED_ENCODER } from "../../dist/src/stages/encoder.js";
import { outlineOf } from "../../dist/src/stages/outline.js";
import { segment } from "../../dist/src/stages/segmenter.js";
import { ownFiles } from "./sets.mjs";

const CONTEXT = 3;
/** The reference is timed on one line in this many. */
const STRIDE = 50;

const [clones, reference] = process.argv.slice(2);
const settings = modelSettingsFrom(process.env, ".");
const texts = [];
for await (const { set, outline } of ownFiles(clones, "test")) if (set === "r") texts.push(outline.source.text);
const linesOf = (text) => text.split("\n").filter((line) => line.trim());

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

const encoder = await openEncoder(SHIPPED_ENCODER, settings);
const run = async (text) => segment(await outlineOf(documentOf("a.R", text)), encoder);
await run(texts[0]);
const lines = texts.flatMap(linesOf).length;
const ours =
  lines /
  (await seconds(async () => {
    for (const text of texts) await run(text);
  }));
console.log(`Parsing and labelling ${lines} lines: ${ours.toFixed(0)} lines/s`);

const usual = texts.slice(0, 3).join("\n");
for (const times of [1, 2, 5, 10, 20]) {
  const text = `${usual}\n`.repeat(times);
  const runs = [await seconds(() => run(text)), await seconds(() => run(text)), await seconds(() => run(text))];
  console.log(`${linesOf(text).length} lines: ${Math.min(...runs).toFixed(2)} s at best of three`);
}
console.log(`Peak memory: ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`);

const runtime = loadRuntime();
const tokenizer = new Tokenizer(JSON.parse(readFileSync(join(reference, "tokenizer.json"), "utf8")), {});
const inputs = texts
  .map(linesOf)
  .flatMap((all) => all.map((_, index) => all.slice(Math.max(index - CONTEXT, 0), index + CONTEXT + 1).join("\n")))
  .filter((_, index) => index % STRIDE === 0);
for (const bits of [32, 8]) {
  const session = await openSession(runtime, join(reference, `${bits}.onnx`), settings);
  const label = (text) => {
    const ids = tokenizer.encode(text).ids.slice(0, 512);
    return session.run({ tokens: new runtime.Tensor("int64", ids, [1, ids.length]) });
  };
  await label(inputs[0]);
  const theirs =
    inputs.length /
    (await seconds(async () => {
      for (const text of inputs) await label(text);
    }));
  console.log(
    `Reference in ${bits} bits, ${inputs.length} lines: ${theirs.toFixed(1)} lines/s; ratio ${(ours / theirs).toFixed(0)}`,
  );
  await session.release();
}
