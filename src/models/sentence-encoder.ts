import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Tokenizer } from "@huggingface/tokenizers";
import { replaceFiles } from "../disk/replace.js";
import { causeOf } from "./cause.js";
import { hubSource } from "./embedded/hub.js";
import { UnusableModel } from "./embedded/source.js";
import { EMBEDDING_MODEL, type SentenceEncoder } from "./embedder.js";
import { ModelUnavailable } from "./model.js";
import { loadRuntime, openSession } from "./onnxruntime.js";
import type { ModelSettings } from "./settings.js";

const { repository, revision, sha256, width } = EMBEDDING_MODEL;
/** The length that the model was trained on. */
const MOST_TOKENS = 128;

/** Undefined unless the folder holds a whole copy of the model. */
async function tokenizerIn(folder: string): Promise<Tokenizer | undefined> {
  try {
    const weights = await readFile(join(folder, "model.onnx"));
    if (createHash("sha256").update(weights).digest("hex") !== sha256) return undefined;
    return new Tokenizer(JSON.parse(await readFile(join(folder, "tokenizer.json"), "utf8")), {});
  } catch {
    return undefined;
  }
}

async function download(folder: string, settings: ModelSettings): Promise<Tokenizer> {
  if (settings.hubOffline) {
    throw new ModelUnavailable(`${repository} is not in the cache. Unset HF_HUB_OFFLINE, or change shots.strategy.`);
  }
  const source = hubSource(repository, settings, EMBEDDING_MODEL);
  try {
    const vocabulary = await source.text("tokenizer.json");
    if (vocabulary === undefined) throw new UnusableModel("it has no tokenizer.json");
    await replaceFiles([
      { path: join(folder, "tokenizer.json"), content: vocabulary },
      { path: join(folder, "model.onnx"), content: await buffer(source.bytes(EMBEDDING_MODEL.file)) },
    ]);
    return new Tokenizer(JSON.parse(vocabulary), {});
  } finally {
    await source.close();
  }
}

export async function openSentenceEncoder(settings: ModelSettings): Promise<SentenceEncoder> {
  const runtime = loadRuntime();
  try {
    const folder = join(settings.modelsDir, "embeddings", revision);
    const tokenizer = (await tokenizerIn(folder)) ?? (await download(folder, settings));
    const session = await openSession(runtime, join(folder, "model.onnx"), settings, { enableMemPattern: false });
    return {
      // One text at a time: the model rounds by the range of a whole batch, so its neighbours would alter a vector.
      async encode(text) {
        const all = tokenizer.encode(text).ids;
        const ids = [...all.slice(0, -1).slice(0, MOST_TOKENS - 1), ...all.slice(-1)];
        const row = (values: number[]) => new runtime.Tensor("int64", values, [1, ids.length]);
        const { last_hidden_state: states } = await session.run({
          input_ids: row(ids),
          attention_mask: row(ids.map(() => 1)),
          token_type_ids: row(ids.map(() => 0)),
        });
        const sum = new Float32Array(width);
        const values = states?.data as Float32Array;
        for (const [at, value] of values.entries()) {
          sum[at % width] = (sum[at % width] ?? 0) + value;
        }
        const length = Math.hypot(...sum);
        return sum.map((value) => value / length);
      },
      close: () => session.release(),
    };
  } catch (error) {
    if (error instanceof ModelUnavailable) throw error;
    const suspect = error instanceof UnusableModel ? "HF_ENDPOINT" : "the free space and permissions of the cache";
    throw new ModelUnavailable(
      `${repository} does not load (${causeOf(error)}). Check ${suspect}, or change shots.strategy.`,
    );
  }
}
