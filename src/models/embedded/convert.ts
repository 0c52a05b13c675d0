import { createHash, type Hash } from "node:crypto";
import { type FileHandle, open, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import type { Progress } from "../../progress.js";
import { architectureSchema } from "./architecture.js";
import { createChat } from "./chat.js";
import { FORMAT, GRAPH_FILE, MANIFEST_FILE, type Manifest } from "./converted.js";
import { decoderGraph } from "./graph.js";
import { type Layout, layoutOf, type Matrix, type Vector, WEIGHTS_FILE } from "./layout.js";
import { quantize } from "./quantize.js";
import { readSafetensors, type Slab } from "./safetensors.js";
import { parseJson, type Source, UnusableModel } from "./source.js";

const TEXT_FILES = ["generation_config.json", "tokenizer.json", "tokenizer_config.json", "chat_template.jinja"];
const INDEX_FILE = "model.safetensors.index.json";
const indexSchema = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^[\w.-]+\.safetensors$/, "expected a plain file name")),
});

/** Writes the publisher's model into the empty `folder`, in the form that the engine runs. */
export async function convert(name: string, source: Source, folder: string, progress?: Progress): Promise<void> {
  // All that can be refused is looked at before the weights, which take minutes.
  const files: Manifest["files"] = { "config.json": await source.text("config.json") };
  const architecture = parseJson("config.json", files["config.json"], architectureSchema);
  for (const file of TEXT_FILES) files[file] = await source.text(file);
  createChat(files).encode([
    { role: "system", content: "Be brief." },
    { role: "user", content: "Hello." },
  ]);

  const layout = layoutOf(architecture);
  const hash = createHash("sha256").update(JSON.stringify([FORMAT, files]));
  const unseen = new Set(layout.tensors.keys());
  const shards = await shardsOf(source);
  const weights = await open(join(folder, WEIGHTS_FILE), "w");
  try {
    for (const [index, shard] of shards.entries()) {
      const task = `${source.verb} ${name}${shards.length > 1 ? ` (${index + 1} of ${shards.length})` : ""}`;
      for await (const slab of readSafetensors(shard, hashing(source.bytes(shard), hash))) {
        await store(slab, layout, weights);
        unseen.delete(slab.name);
        progress?.({ task, done: slab.bytesRead, total: slab.bytesInFile, unit: "bytes" });
      }
    }
    await weights.sync();
  } finally {
    await weights.close();
  }
  if (unseen.size > 0) throw new UnusableModel(`its weights lack ${[...unseen][0]}`);

  const manifest: Manifest = { format: FORMAT, digest: hash.digest("hex"), files };
  await writeFile(join(folder, GRAPH_FILE), decoderGraph(architecture), { flush: true });
  await writeFile(join(folder, MANIFEST_FILE), JSON.stringify(manifest), { flush: true });
}

async function shardsOf(source: Source): Promise<string[]> {
  const index = await source.text(INDEX_FILE);
  if (index === undefined) return ["model.safetensors"];
  return [...new Set(Object.values(parseJson(INDEX_FILE, index, indexSchema).weight_map))].sort();
}

async function* hashing(chunks: AsyncIterable<Uint8Array>, hash: Hash): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
}

async function store({ name, shape, start, values }: Slab, layout: Layout, weights: FileHandle): Promise<void> {
  const tensor = layout.tensors.get(name);
  // Checkpoints may also hold a copy of a tied output layer, or rotary tables.
  if (!tensor) return;
  if (shape.join() !== shapeOf(tensor).join()) throw new UnusableModel(`${name} does not match config.json`);
  if (tensor.kind === "vector") return writeAt(weights, values, tensor.offset + start * 4);
  const { levels, scales } = quantize(values, tensor.block);
  await writeAt(weights, levels, tensor.offset + start);
  await writeAt(weights, scales, tensor.scalesOffset + (start / tensor.block) * 4);
}

function shapeOf(tensor: Vector | Matrix): number[] {
  return tensor.kind === "vector" ? [tensor.columns] : [tensor.rows, tensor.columns];
}

async function writeAt(file: FileHandle, data: Uint8Array | Float32Array, position: number): Promise<void> {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  // On a nearly full disk, a write stops short without an error.
  for (let done = 0; done < bytes.length; ) {
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
  }
}
