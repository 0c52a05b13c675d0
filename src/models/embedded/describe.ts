import { loadRuntime } from "../onnxruntime.js";
import type { ModelSettings } from "../settings.js";
import type { EmbeddedSpec } from "../spec.js";
import { architectureSchema } from "./architecture.js";
import { readConverted } from "./converted.js";
import { explained } from "./engine.js";
import { folderSource } from "./folder.js";
import { parseJson } from "./source.js";
import { assertObtainable, nameOf, placeOf } from "./store.js";

/** Says what opening the model would do, or throws the ModelUnavailable that can be foreseen without a network. */
export async function describeEmbedded(spec: EmbeddedSpec, settings: ModelSettings): Promise<string> {
  try {
    const model = `The embedded model ${nameOf(spec)} (ONNX Runtime ${loadRuntime().version})`;
    const place = await placeOf(spec, settings);
    if (await readConverted(place)) return `${model} is ready in ${place}.`;
    assertObtainable(spec, place, settings);
    if (spec.kind === "hub") return `${model} will be downloaded from ${new URL(settings.hubUrl).host} on first use.`;
    parseJson("config.json", await folderSource(spec.path).text("config.json"), architectureSchema);
    return `${model} will be converted on first use.`;
  } catch (error) {
    throw explained(error, spec);
  }
}
