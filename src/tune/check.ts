import type { Config } from "../config/schema.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Check } from "../models/check.js";
import { connectOllama } from "../models/ollama/server.js";
import type { ModelSettings } from "../models/settings.js";
import { classifierFor } from "../sources/classify.js";
import { percent } from "../text.js";
import { readCode } from "./code.js";
import { driftOf, FAR_DRIFT, originOf } from "./origin.js";

/** How far the code has moved from what an Ollama model learnt. Nothing for one that is absent, or was not tuned. */
export async function checkDrift(
  name: string,
  snapshot: Snapshot,
  config: Config,
  settings: ModelSettings,
): Promise<Check[]> {
  const server = connectOllama(settings);
  const origin = await server
    .find(name)
    .then(originOf, () => undefined)
    .finally(server.close);
  if (!origin) return [];
  const { functions } = await readCode(snapshot, await classifierFor(snapshot, config));
  const drift = driftOf(origin, functions);
  const text = `"${name}" learnt from commit ${origin.commit.slice(0, 7)}, and ${percent(drift)} of the functions have changed since.`;
  return [drift < FAR_DRIFT ? { ok: true, text } : { ok: false, text: `${text} Run: codegloss tune` }];
}
