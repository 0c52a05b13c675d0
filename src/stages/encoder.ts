import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { z } from "zod";
import { causeOf } from "../models/cause.js";
import { ModelUnavailable } from "../models/model.js";
import { loadRuntime, openSession } from "../models/onnxruntime.js";
import type { ModelSettings } from "../models/settings.js";
import { packagePath } from "../package-files.js";
import { decide } from "./decide.js";
import type { Segmenter } from "./segmenter.js";
import { STAGES } from "./stage.js";
import { windowsOf } from "./windows.js";
import { wordsOfPieces } from "./words.js";

// `training/encoding.py` does the same for training, and a test holds the two together.

export const SHIPPED_ENCODER = packagePath("models", "segmenter");
const ENCODER_VERSION = 1;

const manifestSchema = z.object({
  version: z.literal(ENCODER_VERSION),
  /** Words with a token of their own. Their ids follow the tokenizer's. */
  words: z.array(z.string()),
  firstWordId: z.int(),
  wordTokens: z.int().positive(),
  pieceTokens: z.int().positive(),
  coreTokens: z.int().positive(),
  contextTokens: z.int(),
});

export interface Encoder extends Segmenter {
  /** For each piece, the probability of each stage. */
  score(pieces: string[][]): Promise<number[][]>;
}

export async function openEncoder(folder: string, settings: ModelSettings): Promise<Encoder> {
  const runtime = loadRuntime();
  try {
    const read = (name: string): Promise<string> => readFile(join(folder, name), "utf8");
    const [manifestText, tokenizerText] = await Promise.all([read("segmenter.json"), read("tokenizer.json")]);
    const manifest = manifestSchema.safeParse(JSON.parse(manifestText)).data;
    if (!manifest) throw new Error(`segmenter.json is not of version ${ENCODER_VERSION}`);
    const encode = pieceEncoder(manifest, new Tokenizer(JSON.parse(tokenizerText), {}));
    const graph = join(folder, "model.onnx");
    const digest = createHash("sha256")
      .update(manifestText)
      .update(await readFile(graph))
      .digest("hex");
    const session = await openSession(runtime, graph, settings);

    const score = async (words: string[][]): Promise<number[][]> => {
      const pieces = words.map(encode);
      const scores: number[][] = [];
      for (const { from, start, end, to } of windowsOf(
        pieces.map((tokens) => tokens.length),
        manifest,
      )) {
        const tokens = pieces.slice(from, to).flat();
        const { logits } = await session.run({ tokens: new runtime.Tensor("int64", tokens, [1, tokens.length]) });
        let offset = pieces.slice(from, start).flat().length;
        for (const { length } of pieces.slice(start, end)) {
          scores.push(pooled(logits?.data as Float32Array, offset, length));
          offset += length;
        }
      }
      return scores;
    };
    return {
      digest,
      score,
      label: async (outline) => decide(outline, await score(wordsOfPieces(outline))),
      close: () => session.release(),
    };
  } catch (error) {
    if (error instanceof ModelUnavailable) throw error;
    const remedy =
      folder === SHIPPED_ENCODER ? "Install codegloss again." : "Give a folder that training/train.py wrote.";
    throw new ModelUnavailable(`The segmenter "${basename(folder)}" does not load (${causeOf(error)}). ${remedy}`);
  }
}

function pieceEncoder(manifest: z.infer<typeof manifestSchema>, tokenizer: Tokenizer): (words: string[]) => number[] {
  const known = new Map(manifest.words.map((word, index) => [word, [manifest.firstWordId + index]]));
  const spell = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;
  return (words) =>
    words
      .flatMap((word) => {
        // Any other word is spelt in the tokenizer's own pieces: the start of its name, then its mark.
        const [, name = "", mark = ""] = word.match(/^(.+?)([(=]?)$/s) ?? [];
        const tokens = known.get(word) ?? [
          ...spell(name.replace(/[_.\d]+/g, " ")).slice(0, manifest.wordTokens),
          ...spell(mark),
        ];
        known.set(word, tokens);
        return tokens;
      })
      .slice(0, manifest.pieceTokens);
}

/** The softmax of the mean logits of some tokens. */
function pooled(logits: Float32Array, offset: number, length: number): number[] {
  const weights = STAGES.map((_, stage) => {
    let sum = 0;
    for (let token = offset; token < offset + length; token++) sum += logits[token * STAGES.length + stage] ?? 0;
    return Math.exp(sum / length);
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}
