import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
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

const SESSION = {
  // Each window has its own shape, so planning memory for the next one of that shape only wastes it.
  enableMemPattern: false,
  // Between two windows, the other threads would keep their cores busy for nothing.
  extra: { session: { intra_op: { allow_spinning: "0" } } },
};

type Network = Pick<Encoder, "score" | "close">;
type Manifest = z.infer<typeof manifestSchema>;

/** The network is loaded by the first `score`, since cached stages need only the digest. Both throw ModelUnavailable. */
export async function openEncoder(folder: string, settings: ModelSettings): Promise<Encoder> {
  const fail = (error: unknown): never => {
    if (error instanceof ModelUnavailable) throw error;
    const remedy =
      folder === SHIPPED_ENCODER ? "Install codegloss again." : "Give a folder that training/train.py wrote.";
    throw new ModelUnavailable(`The segmenter "${basename(folder)}" does not load (${causeOf(error)}). ${remedy}`);
  };
  const { manifest, digest } = await identify(folder).catch(fail);
  let network: Promise<Network> | undefined;
  const score = async (words: PieceWords[]): Promise<number[][]> => {
    network ??= loadNetwork(folder, manifest, settings).catch(fail);
    return (await network).score(words);
  };
  return {
    digest,
    score,
    label: async (outline) => decide(outline, await score(wordsOfPieces(outline))),
    close: async () => (await network?.catch(() => undefined))?.close(),
  };
}

async function identify(folder: string): Promise<{ manifest: Manifest; digest: string }> {
  const text = await readFile(join(folder, "segmenter.json"), "utf8");
  const manifest = manifestSchema.safeParse(JSON.parse(text)).data;
  if (!manifest) throw new Error(`segmenter.json is not of version ${ENCODER_VERSION}`);
  // Reading and hashing its megabytes would cost every warm review a tenth of its time.
  const { size, mtimeMs } = await stat(join(folder, "model.onnx"));
  return { manifest, digest: createHash("sha256").update(text).update(`${size} ${mtimeMs}`).digest("hex") };
}

async function loadNetwork(folder: string, manifest: Manifest, settings: ModelSettings): Promise<Network> {
  const runtime = loadRuntime();
  const tokenizer = new Tokenizer(JSON.parse(await readFile(join(folder, "tokenizer.json"), "utf8")), {});
  const encode = pieceEncoder(manifest, tokenizer);
  // Its matrices are so small that a second thread adds more than half to the processor's time.
  const threads = settings.threads ?? 1;
  const session = await openSession(runtime, join(folder, "model.onnx"), { ...settings, threads }, SESSION);
  const { window, margin } = manifest;
  return {
    close: () => session.release(),
    async score(words) {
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
    },
  };
}

/** A piece as one row of tokens, with each of its three parts cut or padded with zeros to its width. */
function pieceEncoder(manifest: Manifest, tokenizer: Tokenizer): (words: PieceWords) => number[] {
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
