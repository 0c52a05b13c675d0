import { chooseModels } from "../models/choose.js";
import { chooseEmbedder } from "../models/embedder.js";
import { type Model, ModelUnavailable } from "../models/model.js";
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
    ...chooseModels(model, config, settings, { posting: true, progress }),
    openSegmenter: chooseEncoder(config, settings),
    openEmbedder: chooseEmbedder(settings),
  });
}

/** The same models. `onOutage` hears when one is unavailable, before the review goes on without it. */
export function watchingForOutage(
  modelsFor: Job["modelsFor"],
  onOutage: (error: ModelUnavailable) => void,
): Job["modelsFor"] {
  const notice = (error: unknown): never => {
    if (error instanceof ModelUnavailable) onOutage(error);
    throw error;
  };
  const watched = (open: () => Promise<Model>) => async (): Promise<Model> => {
    const model = await open().catch(notice);
    return { ...model, answer: (...question) => model.answer(...question).catch(notice) };
  };
  return (config) => {
    const { openModel, ...rest } = modelsFor(config);
    return { ...rest, openModel: openModel && watched(openModel) };
  };
}

/** The same models, none of which is opened before `ready` has resolved. */
export function openingAfter(modelsFor: Job["modelsFor"], ready: () => Promise<void>): Job["modelsFor"] {
  return (config) => {
    const { openModel, openExampleModel, ...rest } = modelsFor(config);
    return {
      ...rest,
      openModel: openModel && (() => ready().then(openModel)),
      openExampleModel: openExampleModel && (() => ready().then(openExampleModel)),
    };
  };
}
