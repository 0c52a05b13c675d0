import { statfs } from "node:fs/promises";
import type { Base } from "./trainer.js";

/** PyTorch, the adapter's state, and the activations of the longest record. */
const OVERHEAD_BYTES = 3.5e9;

const gigabytes = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`;

export async function assertDisk(folder: string, bytes: number, what: string): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw new Error(
    `${what} needs ${gigabytes(bytes)} of disk in ${folder}, which has ${gigabytes(bavail * bsize)} free. Make room, or pass another --cache-dir.`,
  );
}

/** Weights take four bytes each on a CPU and two on a GPU, and about one in each of the two GGUF files. */
export async function assertRoom(
  { parameters, gpuBytes }: Pick<Base, "parameters" | "gpuBytes">,
  folder: string,
  memoryBytes = process.availableMemory(),
): Promise<void> {
  const needs = [
    { of: "memory", bytes: parameters * (gpuBytes === null ? 5 : 3) + OVERHEAD_BYTES, free: memoryBytes },
    { of: "the GPU's memory", bytes: parameters * 2.5 + OVERHEAD_BYTES, free: gpuBytes ?? Number.POSITIVE_INFINITY },
  ];
  const short = needs.find(({ bytes, free }) => bytes > free);
  if (short) {
    throw new Error(
      `Tuning this model needs about ${gigabytes(short.bytes)} of ${short.of}, and ${gigabytes(short.free)} is free. Free some, or choose a smaller --base.`,
    );
  }
  // The download, both files, and Ollama's copies of them.
  await assertDisk(folder, parameters * 6.5, "Tuning this model");
}
