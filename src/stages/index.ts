import { join } from "node:path";
import { z } from "zod";
import { buildDigest } from "../cache/build.js";
import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { ModelUnavailable } from "../models/model.js";
import type { ModelSettings } from "../models/settings.js";
import type { Segmenter } from "./segmenter.js";
import { STAGES } from "./stage.js";

/** Opens the encoder that the config names, else the shipped one, or throws ModelUnavailable. */
export function chooseEncoder(config: Config, settings: ModelSettings): () => Promise<Segmenter> {
  return async () => {
    const { openEncoder, SHIPPED_ENCODER } = await import("./encoder.js");
    const { encoder } = config.stages;
    if (!encoder) return openEncoder(SHIPPED_ENCODER, settings);
    // A model is a program of sorts, so a repository can only choose among those that the operator put there.
    if (settings.encoderRoot) return openEncoder(join(settings.encoderRoot, encoder), settings);
    throw new ModelUnavailable("stages.encoder is set. Set CODEGLOSS_ENCODER_ROOT to the folder that holds it.");
  };
}

const stagesSchema = z.array(z.tuple([z.int(), z.enum(STAGES)]));

export function withStageCache(segmenter: Segmenter, cache: Cache): Segmenter {
  return {
    ...segmenter,
    async label(outline) {
      const layout = outline.pieces.map(({ kind, lines, chunk }) => [kind, lines[0], chunk.language.name]);
      const key = JSON.stringify([buildDigest(), segmenter.digest, layout, outline.source.text]);
      const cached = await cache.get("stages", key, stagesSchema);
      if (cached) return new Map(cached);
      const stages = await segmenter.label(outline);
      await cache.set("stages", key, [...stages]);
      return stages;
    },
  };
}
