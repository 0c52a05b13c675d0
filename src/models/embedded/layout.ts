import type { Architecture } from "./architecture.js";

export const WEIGHTS_FILE = "weights.bin";
export const EMBEDDINGS = "model.embed_tokens.weight";
export const OUTPUT_LAYER = "lm_head.weight";

/** Smaller blocks are a little truer and a good deal slower. */
const LARGEST_BLOCK = 128;
const ALIGNMENT = 64;

/** Stored as 32-bit floats. */
export interface Vector {
  kind: "vector";
  columns: number;
  offset: number;
}

/** Stored as bytes, with one 32-bit scale for each block of a row. */
export interface Matrix {
  kind: "matrix";
  rows: number;
  columns: number;
  block: number;
  offset: number;
  scalesOffset: number;
}

export interface Layout {
  /** By the publisher's names. */
  tensors: Map<string, Vector | Matrix>;
  bytes: number;
}

/** Where each tensor lies in the weights file. It follows from the config alone, so tensors may arrive in any order. */
export function layoutOf(model: Architecture): Layout {
  const tensors: Layout["tensors"] = new Map();
  let end = 0;
  const reserve = (bytes: number): number => {
    const offset = Math.ceil(end / ALIGNMENT) * ALIGNMENT;
    end = offset + bytes;
    return offset;
  };
  const vector = (name: string, columns: number): void => {
    tensors.set(name, { kind: "vector", columns, offset: reserve(columns * 4) });
  };
  const matrix = (name: string, rows: number, columns: number): void => {
    let block = LARGEST_BLOCK;
    while (columns % block !== 0) block /= 2;
    const offset = reserve(rows * columns);
    const scalesOffset = reserve(((rows * columns) / block) * 4);
    tensors.set(name, { kind: "matrix", rows, columns, block, offset, scalesOffset });
  };

  const queries = model.heads * model.headSize;
  const keys = model.keyHeads * model.headSize;
  matrix(EMBEDDINGS, model.vocabulary, model.hidden);
  for (let index = 0; index < model.layers; index++) {
    const layer = `model.layers.${index}`;
    vector(`${layer}.input_layernorm.weight`, model.hidden);
    for (const [name, rows] of Object.entries({ q_proj: queries, k_proj: keys, v_proj: keys })) {
      matrix(`${layer}.self_attn.${name}.weight`, rows, model.hidden);
      if (model.biased) vector(`${layer}.self_attn.${name}.bias`, rows);
    }
    matrix(`${layer}.self_attn.o_proj.weight`, model.hidden, queries);
    vector(`${layer}.post_attention_layernorm.weight`, model.hidden);
    matrix(`${layer}.mlp.gate_proj.weight`, model.intermediate, model.hidden);
    matrix(`${layer}.mlp.up_proj.weight`, model.intermediate, model.hidden);
    matrix(`${layer}.mlp.down_proj.weight`, model.hidden, model.intermediate);
  }
  vector("model.norm.weight", model.hidden);
  if (!model.tied) matrix(OUTPUT_LAYER, model.vocabulary, model.hidden);
  return { tensors, bytes: end };
}
