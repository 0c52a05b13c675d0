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
import { type PieceWords, wordsOfPieces } from "./words.js";

// `training/encoding.py` does the same for training, and a test holds the two together.

export const SHIPPED_ENCODER = packagePath("models", "segmenter");
const ENCODER_VERSION = 1;

const manifestSchema = z.object({
  version: z.literal(ENCODER_VERSION),
  /** Words with a token of their own. Their ids follow the tokenizer's. */
  words: z.array(z.string()),
  firstWordId: z.int(),
  wordTokens: z.int().positive(),
  /** How many tokens a piece has for its own words, for those from above, and for those from below. */
  widths: z.array(z.int().positive()).length(3),
  /** In pieces. */
  window: z.int().positive(),
  margin: z.int().min(0),
});

export interface Encoder extends Segmenter {
  /** For each piece, the probability of each stage. */
  score(pieces: PieceWords[]): Promise<number[][]>;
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
    // Each window has its own shape, so planning memory for the next one of that shape only wastes it.
    const session = await openSession(runtime, graph, settings, { enableMemPattern: false });

    const score = async (words: PieceWords[]): Promise<number[][]> => {
      const { window, margin } = manifest;
      const scores: number[][] = [];
      for (let start = 0; start < words.length; start += window) {
        const from = Math.max(start - margin, 0);
        const rows = words.slice(from, start + window + margin).map(encode);
        const tokens = new runtime.Tensor("int64", rows.flat(), [rows.length, rows[0]?.length ?? 0]);
        const chances = (await session.run({ tokens })).chances?.data as Float32Array;
        for (let row = start - from; row < Math.min(start - from + window, rows.length); row++) {
          scores.push([...chances.subarray(row * STAGES.length, (row + 1) * STAGES.length)]);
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

/** A piece as one row of tokens, with each of its three parts cut or padded with zeros to its width. */
function pieceEncoder(manifest: z.infer<typeof manifestSchema>, tokenizer: Tokenizer): (words: PieceWords) => number[] {
  const known = new Map(manifest.words.map((word, index) => [word, [manifest.firstWordId + index]]));
  const spell = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;
  function tokensOf(word: string): number[] {
    // Any other word is spelt in the tokenizer's own pieces: the start of its name, then its mark.
    const [, name = "", mark = ""] = word.match(/^(.+?)([(=]?)$/s) ?? [];
    const tokens = known.get(word) ?? [
      ...spell(name.replace(/[_.\d]+/g, " ")).slice(0, manifest.wordTokens),
      ...spell(mark),
    ];
    known.set(word, tokens);
    return tokens;
  }
  return (words) =>
    manifest.widths.flatMap((width, part) => {
      const tokens = words[part]?.flatMap(tokensOf) ?? [];
      return Array.from({ length: width }, (_, at) => tokens[at] ?? 0);
    });
}
