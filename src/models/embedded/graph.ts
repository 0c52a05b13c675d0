import type { Architecture } from "./architecture.js";
import { EMBEDDINGS, layoutOf, type Matrix, OUTPUT_LAYER, type Vector, WEIGHTS_FILE } from "./layout.js";
import { buildGraph, TYPES } from "./onnx.js";
import { ZERO_LEVEL } from "./quantize.js";

/** Lets MatMulNBits round its input to 8 bits as well, and so use integer instructions. */
const INT8_COMPUTE = 4;

/**
 * One step of a Llama-style decoder over some new tokens. It takes the earlier tokens' keys and values as
 * `past.N.key` and `past.N.value`, and gives the last token's logits and only the new keys and values. The usual
 * exports return the whole cache, which the Node binding would copy for every token.
 */
export function decoderGraph(model: Architecture): Uint8Array {
  const { heads, keyHeads, headSize } = model;
  const group = heads / keyHeads;
  const { tensors } = layoutOf(model);
  const graph = buildGraph();
  const { apply, wholes } = graph;

  const tokens = graph.input("tokens", "int32", ["new"]);
  const cos = graph.input("cos", "float32", ["new", headSize / 2]);
  const sin = graph.input("sin", "float32", ["new", headSize / 2]);
  const mask = graph.input("mask", "float32", ["queries", "all"]);
  const pastLength = graph.input("pastLength", "int64", [1]);

  const reshape = (value: string, ...shape: number[]): string => apply("Reshape", [value, wholes(...shape)]);
  const end = wholes(2 ** 31);
  const lastAxis = wholes(-1);
  const lastRow = (value: string): string => apply("Slice", [value, wholes(-1), end, wholes(0)]);

  function vector(name: string): string {
    const { columns, offset } = tensors.get(name) as Vector;
    return graph.stored("float32", [columns], WEIGHTS_FILE, offset);
  }

  function matrix(name: string): Matrix & { levels: string; scales: string } {
    const tensor = tensors.get(name) as Matrix;
    const { rows, columns, block } = tensor;
    return {
      ...tensor,
      levels: graph.stored("uint8", [rows, columns / block, block], WEIGHTS_FILE, tensor.offset),
      scales: graph.stored("float32", [rows, columns / block], WEIGHTS_FILE, tensor.scalesOffset),
    };
  }

  function embed(): string {
    const { levels, scales, columns } = matrix(EMBEDDINGS);
    const picked = apply("Cast", [apply("Gather", [levels, tokens])], { to: TYPES.float32 });
    const steps = apply("Unsqueeze", [apply("Gather", [scales, tokens]), lastAxis]);
    return reshape(apply("Mul", [apply("Sub", [picked, graph.real(ZERO_LEVEL)]), steps]), -1, columns);
  }

  function project(value: string, weight: string): string {
    const { levels, scales, rows, columns, block } = matrix(weight);
    const attributes = { K: columns, N: rows, bits: 8, block_size: block, accuracy_level: INT8_COMPUTE };
    const product = apply("com.microsoft:MatMulNBits", [value, levels, scales], attributes);
    const bias = weight.replace(/weight$/, "bias");
    return tensors.has(bias) ? apply("Add", [product, vector(bias)]) : product;
  }

  function normalize(value: string, weight: string): string {
    return apply("SimplifiedLayerNormalization", [value, vector(weight)], {
      axis: -1,
      epsilon: { real: model.epsilon },
    });
  }

  /** `cos` and `sin` hold only the new tokens' rows, so positions count from 0. */
  function rotate(value: string, layer: number): string {
    if (!model.rotary[layer]) return value;
    return apply("com.microsoft:RotaryEmbedding", [apply("Unsqueeze", [value, wholes(0)]), wholes(0), cos, sin]);
  }

  function attend(state: string, index: number): string {
    const weight = (name: string): string => `model.layers.${index}.self_attn.${name}_proj.weight`;
    const pastKeys = graph.input(`past.${index}.key`, "float32", ["past", keyHeads, headSize]);
    const pastValues = graph.input(`past.${index}.value`, "float32", ["past", keyHeads, headSize]);
    const keys = reshape(rotate(project(state, weight("k")), index), -1, keyHeads, headSize);
    const values = reshape(project(state, weight("v")), -1, keyHeads, headSize);
    graph.output(`new.${index}.key`, keys, ["new", keyHeads, headSize]);
    graph.output(`new.${index}.value`, values, ["new", keyHeads, headSize]);

    // Heads that share keys are stacked as more rows, so that the keys need not be repeated.
    const perToken = reshape(rotate(project(state, weight("q")), index), -1, keyHeads, group, headSize);
    const queries = reshape(apply("Transpose", [perToken], { perm: [1, 0, 2, 3] }), keyHeads, -1, headSize);
    // transBatchB reads [token, head, channel] as [head, token, channel] where it lies.
    const score = (against: string): string =>
      apply("com.microsoft:FusedMatMul", [queries, against], {
        transB: 1,
        transBatchB: 1,
        alpha: { real: headSize ** -0.5 },
      });
    const scores = apply("Concat", [score(pastKeys), score(keys)], { axis: -1 });
    const shares = apply("Softmax", [apply("Add", [scores, mask])], { axis: -1 });
    const mix = (from: string, to: string, of: string): string =>
      apply("com.microsoft:FusedMatMul", [apply("Slice", [shares, from, to, lastAxis]), of], { transBatchB: 1 });
    const mixed = apply("Add", [mix(wholes(0), pastLength, pastValues), mix(pastLength, end, values)]);
    const regrouped = apply("Transpose", [reshape(mixed, keyHeads, -1, group, headSize)], { perm: [1, 0, 2, 3] });
    return project(reshape(regrouped, -1, heads * headSize), weight("o"));
  }

  function feedForward(state: string, layer: string): string {
    const gate = project(state, `${layer}.mlp.gate_proj.weight`);
    const opened = apply("Mul", [gate, apply("Sigmoid", [gate])]);
    const gated = apply("Mul", [opened, project(state, `${layer}.mlp.up_proj.weight`)]);
    return project(gated, `${layer}.mlp.down_proj.weight`);
  }

  let state = embed();
  for (let index = 0; index < model.layers; index++) {
    const layer = `model.layers.${index}`;
    state = apply("Add", [state, attend(normalize(state, `${layer}.input_layernorm.weight`), index)]);
    // Nothing after the last attention looks at other tokens.
    if (index === model.layers - 1) state = lastRow(state);
    state = apply("Add", [state, feedForward(normalize(state, `${layer}.post_attention_layernorm.weight`), layer)]);
  }
  const logits = project(normalize(state, "model.norm.weight"), model.tied ? EMBEDDINGS : OUTPUT_LAYER);
  graph.output("logits", logits, [1, model.vocabulary]);
  return graph.encode();
}
