import type { InferenceSession, Tensor } from "onnxruntime-common";
import type { Runtime } from "../onnxruntime.js";
import type { Architecture } from "./architecture.js";

/** Prompts are read this many tokens at a time, which also bounds how long the event loop is blocked. */
const CHUNK = 64;

/** One sequence at a time. Both methods give the logits of the token that comes next. */
export interface Decoder {
  start(prompt: number[]): Promise<Float32Array>;
  append(token: number): Promise<Float32Array>;
}

export function createDecoder(
  { Tensor }: Runtime,
  session: InferenceSession,
  model: Architecture,
  contextTokens: number,
): Decoder {
  const width = model.keyHeads * model.headSize;
  // Pages that are never written cost no memory, so a short prompt does not pay for the whole context.
  const caches = Array.from({ length: model.layers }, (_, layer) => [`${layer}.key`, `${layer}.value`])
    .flat()
    .map((name) => ({ name, data: new Float32Array(contextTokens * width) }));
  let length = 0;
  /** The prompt tokens whose keys and values are in the caches. */
  let cached: number[] = [];

  async function step(tokens: number[]): Promise<Float32Array> {
    const count = tokens.length;
    // An empty past kills the process with a division by zero inside FusedMatMul, so the first step gets a masked row.
    const rows = Math.max(length, 1);
    const angles = tokens.flatMap((_, at) => model.frequencies.map((frequency) => (length + at) * frequency));
    const feeds: Record<string, Tensor> = {
      tokens: new Tensor("int32", tokens, [count]),
      cos: new Tensor("float32", angles.map(Math.cos), [count, model.headSize / 2]),
      sin: new Tensor("float32", angles.map(Math.sin), [count, model.headSize / 2]),
      mask: causalMask(count, rows),
      pastLength: new Tensor("int64", [rows], [1]),
    };
    for (const { name, data } of caches) {
      const past = data.subarray(0, rows * width);
      feeds[`past.${name}`] = new Tensor("float32", past, [rows, model.keyHeads, model.headSize]);
    }
    const outputs = await session.run(feeds);
    for (const { name, data } of caches) data.set(outputs[`new.${name}`]?.data as Float32Array, length * width);
    length += count;
    return outputs.logits?.data as Float32Array;
  }

  function causalMask(count: number, pastRows: number): Tensor {
    const group = model.heads / model.keyHeads;
    const columns = pastRows + count;
    const mask = new Float32Array(count * group * columns);
    for (let row = 0; row < count * group; row++) {
      const line = mask.subarray(row * columns, (row + 1) * columns);
      line.fill(-Infinity, length, pastRows).fill(-Infinity, pastRows + Math.floor(row / group) + 1);
    }
    return new Tensor("float32", mask, [count * group, columns]);
  }

  async function start(prompt: number[]): Promise<Float32Array> {
    let shared = 0;
    while (shared < prompt.length - 1 && prompt[shared] === cached[shared]) shared++;
    // Rounding depends on where chunks begin. Reusing only whole ones keeps an answer independent of earlier prompts.
    length = shared - (shared % CHUNK);
    cached = prompt.slice(0, length);
    let logits: Float32Array;
    do logits = await step(prompt.slice(length, length + CHUNK));
    while (length < prompt.length);
    cached = prompt;
    return logits;
  }

  return { start, append: (token) => step([token]) };
}

/** The likeliest token at each step, up to a stop token, which is left out. */
export async function decodeGreedily(
  decoder: Decoder,
  prompt: number[],
  maxTokens: number,
  stops: Set<number>,
): Promise<{ tokens: number[]; cutOff: boolean }> {
  const tokens: number[] = [];
  while (tokens.length < maxTokens) {
    const last = tokens.at(-1);
    const token = likeliest(await (last === undefined ? decoder.start(prompt) : decoder.append(last)));
    if (stops.has(token)) return { tokens, cutOff: false };
    tokens.push(token);
  }
  return { tokens, cutOff: true };
}

/** The index of the choice that greedy decoding spells when it may take no other token. */
export async function decodeChoice(decoder: Decoder, prompt: number[], choices: number[][]): Promise<number> {
  let open = choices;
  let last: number | undefined;
  for (let at = 0; open.length > 1; at++) {
    const logits = await (last === undefined ? decoder.start(prompt) : decoder.append(last));
    const allowed = open.map((tokens) => tokens[at] ?? 0);
    last = allowed[likeliest(Float32Array.from(allowed, (token) => logits[token] ?? 0))];
    open = open.filter((tokens) => tokens[at] === last);
  }
  return choices.indexOf(open[0] ?? []);
}

function likeliest(logits: Float32Array): number {
  let best = 0;
  for (let token = 1; token < logits.length; token++) {
    if ((logits[token] as number) > (logits[best] as number)) best = token;
  }
  return best;
}
