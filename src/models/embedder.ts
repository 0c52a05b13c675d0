import { z } from "zod";
import type { Cache } from "../cache/store.js";
import type { Progress } from "../progress.js";
import { ModelUnavailable } from "./model.js";
import type { ModelSettings } from "./settings.js";

/** A vector of length 1 for each text. */
export type Embedder = (texts: string[]) => Promise<Float32Array[]>;

export interface SentenceEncoder {
  encode(text: string): Promise<Float32Array>;
  close(): Promise<void>;
}

/** Throws ModelUnavailable. */
export type OpenEmbedder = () => Promise<SentenceEncoder>;

export const EMBEDDING_MODEL = {
  repository: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  file: "onnx/model_quantized.onnx",
  sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  width: 384,
};

const vectorSchema = z
  .base64()
  .transform((text) => new Float32Array(Uint8Array.from(Buffer.from(text, "base64")).buffer))
  .refine((vector) => vector.length === EMBEDDING_MODEL.width);

export function chooseEmbedder(settings: ModelSettings): OpenEmbedder {
  return async () => (await import("./sentence-encoder.js")).openSentenceEncoder(settings);
}

/** The model is opened only for texts that the cache lacks. */
export function cachedEmbedder(options: { cache: Cache; openEmbedder?: OpenEmbedder; progress?: Progress }): Embedder {
  const { cache, openEmbedder, progress } = options;
  return async (texts) => {
    const vectors: Float32Array[] = [];
    let encoder: SentenceEncoder | undefined;
    try {
      for (const text of texts) {
        const key = `${EMBEDDING_MODEL.sha256} ${text}`;
        let vector: Float32Array | undefined = await cache.get("vectors", key, vectorSchema);
        if (!vector) {
          if (!openEmbedder) throw new ModelUnavailable("The semantic strategy has no model here. Choose another.");
          encoder ??= await openEmbedder();
          vector = await encoder.encode(text);
          await cache.set("vectors", key, Buffer.from(vector.buffer).toString("base64"));
        }
        vectors.push(vector);
        progress?.({ task: "Embedding documented code", done: vectors.length, total: texts.length });
      }
    } finally {
      await encoder?.close();
    }
    return vectors;
  };
}
