import { z } from "zod";
import { parseJson, UnusableModel } from "./source.js";

const MAX_HEADER_BYTES = 16 * 2 ** 20;
/** A row is held whole. Real ones are under a megabyte. */
const MAX_ROW_BYTES = 16 * 2 ** 20;
const SLAB_BYTES = 2 ** 20;
const WIDTHS = { BF16: 2, F16: 2, F32: 4 } as const;

const count = z.int().nonnegative();
const entrySchema = z
  .object({
    dtype: z.enum(["BF16", "F16", "F32"], "expected BF16, F16 or F32"),
    shape: z.array(count),
    data_offsets: z.tuple([count, count]),
  })
  .refine(
    ({ dtype, shape, data_offsets: [start, end] }) => shape.reduce((a, b) => a * b, WIDTHS[dtype]) === end - start,
    "its size does not match its shape",
  );
const headerSchema = z
  .object({ __metadata__: z.unknown().optional() })
  .catchall(entrySchema)
  .transform(({ __metadata__, ...entries }) => Object.entries(entries));

/** Some whole rows of one tensor. */
export interface Slab {
  name: string;
  shape: number[];
  /** How many of the tensor's values came before these. */
  start: number;
  values: Float32Array;
  bytesRead: number;
  bytesInFile: number;
}

/** Reads a safetensors file front to back, holding about a megabyte at a time. */
export async function* readSafetensors(file: string, stream: AsyncIterable<Uint8Array>): AsyncGenerator<Slab> {
  const chunks = stream[Symbol.asyncIterator]();
  const damaged = new UnusableModel(`${file} is not a whole safetensors file`);
  let rest: Uint8Array = new Uint8Array();
  let bytesRead = 0;

  async function take(length: number): Promise<ArrayBuffer> {
    const taken = new Uint8Array(length);
    for (let filled = 0; filled < length; ) {
      if (rest.length === 0) {
        const next = await chunks.next();
        if (next.done) throw damaged;
        rest = next.value;
      }
      const part = rest.subarray(0, length - filled);
      taken.set(part, filled);
      filled += part.length;
      rest = rest.subarray(part.length);
    }
    bytesRead += length;
    return taken.buffer;
  }

  try {
    const headerBytes = Number(new DataView(await take(8)).getBigUint64(0, true));
    if (headerBytes > MAX_HEADER_BYTES) throw damaged;
    const entries = parseJson(file, new TextDecoder().decode(await take(headerBytes)), headerSchema);
    entries.sort(([, a], [, b]) => a.data_offsets[0] - b.data_offsets[0] || a.data_offsets[1] - b.data_offsets[1]);
    const dataStart = bytesRead;
    const bytesInFile = dataStart + (entries.at(-1)?.[1].data_offsets[1] ?? 0);

    for (const [name, { dtype, shape, data_offsets: offsets }] of entries) {
      if (dataStart + offsets[0] !== bytesRead) throw damaged;
      const rowBytes = (shape.at(-1) ?? 1) * WIDTHS[dtype];
      if (rowBytes > MAX_ROW_BYTES) throw damaged;
      const step = Math.ceil(SLAB_BYTES / rowBytes) * rowBytes;
      for (let at = offsets[0]; at < offsets[1]; at += step) {
        const values = widened(await take(Math.min(step, offsets[1] - at)), dtype);
        yield { name, shape, start: (at - offsets[0]) / WIDTHS[dtype], values, bytesRead, bytesInFile };
      }
    }
    // Reading to the end also lets the source check its checksum.
    if (rest.length > 0 || !(await chunks.next()).done) throw damaged;
  } finally {
    await chunks.return?.();
  }
}

function widened(bytes: ArrayBuffer, dtype: keyof typeof WIDTHS): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  const words = new Uint32Array(halves.length);
  const values = new Float32Array(words.buffer);
  if (dtype === "BF16") {
    for (let at = 0; at < halves.length; at++) words[at] = (halves[at] as number) << 16;
    return values;
  }
  for (let at = 0; at < halves.length; at++) {
    const half = halves[at] as number;
    words[at] = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13);
    // The exponents' biases differ by 112. Multiplying gets subnormal numbers right too.
    values[at] = (values[at] as number) * 2 ** 112;
  }
  return values;
}
