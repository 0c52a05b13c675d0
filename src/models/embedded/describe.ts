import { loadRuntime } from "../onnxruntime.js";
import type { ModelSettings } from "../settings.js";
import type { EmbeddedSpec } from "../spec.js";
import { architectureSchema } from "./architecture.js";
import { readConverted } from "./converted.js";
import { explained } from "./engine.js";
import { hubSource } from "./hub.js";
import { parseJson } from "./source.js";
import { assertObtainable, ensureConverted, nameOf, placeOf } from "./store.js";

/**
 * Says where the model is, or throws the ModelUnavailable that can be foreseen without downloading its weights.
 * A local folder is converted.
 */
export async function describeEmbedded(
  spec: EmbeddedSpec,
  settings: ModelSettings,
  { asksHub }: { asksHub: boolean },
): Promise<{ text: string; isAtHand: boolean }> {
  try {
    const model = `The embedded model ${nameOf(spec)} (ONNX Runtime ${loadRuntime().version})`;
    const place = await placeOf(spec, settings);
    if (spec.kind === "folder") await ensureConverted(spec, settings);
    if (spec.kind === "folder" || (await readConverted(place))) {
      return { text: `${model} is ready in ${place}.`, isAtHand: true };
    }
    assertObtainable(spec, place, settings);
    if (asksHub) {
      const source = hubSource(spec.repository, settings);
      parseJson("config.json", await source.text("config.json").finally(source.close), architectureSchema);
    }
    const { host } = new URL(settings.hubUrl);
    return { text: `${model} will be downloaded from ${host} on first use, so it was not tried.`, isAtHand: false };
  } catch (error) {
    throw explained(error, spec);
  }
}
