import { chooseModel } from "../models/choose.js";
import type { ModelSettings } from "../models/settings.js";
import type { Progress } from "../progress.js";
import { chooseEncoder } from "../stages/index.js";
import type { Job } from "./workspace.js";

/** For a job whose results others will read. The operator's `model` comes before the repository's. */
export function modelsForPosting(
  model: string | undefined,
  settings: ModelSettings,
  progress?: Progress,
): Job["modelsFor"] {
  return (config) => ({
    openModel: chooseModel(model ?? config.model, settings, { posting: true, progress }),
    openSegmenter: chooseEncoder(config, settings),
  });
}
