import { setTimeout } from "node:timers/promises";
import { ForgeUnavailable, Misconfigured } from "./forge.js";

const PAUSES_MS = [2_000, 10_000, 60_000];

/** Runs `work` again while the forge is unavailable, so `work` must read the forge before it writes. */
export async function retrying<T>(work: () => Promise<T>, pausesMs: number[] = PAUSES_MS): Promise<T> {
  for (const [tries, pause] of pausesMs.entries()) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ForgeUnavailable)) throw error;
      // Someone who is setting up should not wait a minute to hear of a typing error.
      if (error instanceof Misconfigured && tries > 0) throw error;
      await setTimeout(pause);
    }
  }
  return work();
}
