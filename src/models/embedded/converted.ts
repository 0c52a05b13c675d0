import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { type Architecture, architectureSchema } from "./architecture.js";
import { decoderGraph } from "./graph.js";
import { layoutOf, WEIGHTS_FILE } from "./layout.js";
import { parseJson } from "./source.js";

/** Raise it whenever the layout, the quantisation or the graph changes. */
export const FORMAT = 1;
export const GRAPH_FILE = "model.onnx";
export const MANIFEST_FILE = "codegloss-model.json";

const manifestSchema = z.object({
  format: z.literal(FORMAT),
  digest: z.string().regex(/^[\da-f]{64}$/),
  /** The publisher's config and tokenizer files, as they were. */
  files: z.record(z.string(), z.string().optional()),
});

export type Manifest = z.infer<typeof manifestSchema>;

export interface Converted extends Manifest {
  graphPath: string;
  architecture: Architecture;
}

/** Undefined unless `folder` holds a whole model in the present format. */
export async function readConverted(folder: string): Promise<Converted | undefined> {
  try {
    const manifest = parseJson(MANIFEST_FILE, await readFile(join(folder, MANIFEST_FILE), "utf8"), manifestSchema);
    const architecture = parseJson("config.json", manifest.files["config.json"], architectureSchema);
    const graphPath = join(folder, GRAPH_FILE);
    const [graph, weights] = await Promise.all([readFile(graphPath), stat(join(folder, WEIGHTS_FILE))]);
    const whole = graph.equals(decoderGraph(architecture)) && weights.size === layoutOf(architecture).bytes;
    return whole ? { ...manifest, graphPath, architecture } : undefined;
  } catch {
    return undefined;
  }
}
