import { createHash } from "node:crypto";

/** Whole numbers below a bound. The same seed gives the same ones, so that a run can be repeated. */
export function drawsFrom(seed: string): (below: number) => number {
  let state = (createHash("sha256").update(seed).digest().readUInt32BE() % 2_147_483_646) + 1;
  return (below) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % below;
  };
}

/** The numbers below `size` in random order, made as they are asked for. */
export function* shuffled(size: number, seed: string): Generator<number> {
  const draw = drawsFrom(seed);
  const swapped = new Map<number, number>();
  for (let at = 0; at < size; at++) {
    const other = at + draw(size - at);
    yield swapped.get(other) ?? other;
    swapped.set(other, swapped.get(at) ?? at);
  }
}
