import { z } from "zod";
import { list } from "../../text.js";
import { ModelUnavailable } from "../model.js";
import type { OpenAiServer } from "./server.js";

const MOST_NAMES = 5;
/** Not a path, since the message may be posted. */
const PLAIN_NAME = /^\w[\w./:@+-]{0,99}$/;

const size = z.int().positive().optional().catch(undefined);
const modelsSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      // From vLLM, where an adapter has its parent's context.
      max_model_len: size,
      root: z.string().nullish().catch(undefined),
      parent: z.string().nullish().catch(undefined),
      // From llama.cpp.
      aliases: z.array(z.string()).catch([]),
      meta: z.object({ n_ctx: size, n_params: size, size }).nullish().catch(undefined),
    }),
  ),
});
const llamaPropsSchema = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const lmStudioSchema = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      size_bytes: size,
      loaded_instances: z.array(z.object({ id: z.string(), config: z.object({ context_length: size }) })),
      capabilities: z.object({ reasoning: z.object({ allowed_options: z.array(z.string()) }).nullish() }).nullish(),
    }),
  ),
});

export interface Listing {
  /** The tokens that the server holds for one request, if it tells. */
  window: number | undefined;
  /** All that the server tells of which weights these are. */
  identity: unknown[];
  /** LM Studio loads the model at the first request, and only then knows its context. */
  isUnloaded?: boolean;
  /** LM Studio turns thinking off by `reasoning_effort: "none"`, which vLLM refuses for some models. */
  takesNoEffort?: boolean;
}

/** The protocol lists only names, so the rest is read where each kind of server puts it. */
export async function listingOf(server: OpenAiServer, name: string): Promise<Listing> {
  const { data } = await server.get("/models", modelsSchema);
  // llama.cpp and LM Studio answer to any name, with whatever model they hold.
  const listed = data.find(({ id, aliases }) => [id, `${name}:latest` === id && name, ...aliases].includes(name));
  if (!listed) throw missing(server, name, data);
  // Ollama has this protocol too, and there only the name tells its hosted models.
  if (/:(.*-)?cloud$/.test(listed.id)) {
    throw new ModelUnavailable(`${server.label} would send code to the cloud for "${name}". Choose a local model.`);
  }
  const { id, root, parent, meta } = listed;
  const identity = [server.base, id, root, meta?.n_params, meta?.size];
  const window = listed.max_model_len ?? meta?.n_ctx ?? data.find((other) => other.id === parent)?.max_model_len;
  if (window) return { window, identity };

  const studio = (await server.getOwn("/api/v1/models", lmStudioSchema))?.models.find(
    ({ key, loaded_instances }) => key === id || loaded_instances.some((instance) => instance.id === id),
  );
  if (studio) {
    const instance = studio.loaded_instances.find((one) => one.id === id) ?? studio.loaded_instances[0];
    return {
      window: instance?.config.context_length,
      identity: [...identity, studio.key, studio.size_bytes],
      isUnloaded: !instance,
      takesNoEffort: studio.capabilities?.reasoning?.allowed_options.includes("off"),
    };
  }
  const props = await server.getOwn(`/props?model=${encodeURIComponent(id)}`, llamaPropsSchema);
  return { window: props?.default_generation_settings.n_ctx, identity };
}

function missing({ label }: OpenAiServer, name: string, models: { id: string }[]): Error {
  const names = models.flatMap(({ id }) => (PLAIN_NAME.test(id) ? `"${id}"` : []));
  const shown = [...names.slice(0, MOST_NAMES), ...(names.length > MOST_NAMES ? ["more"] : [])];
  const remedy = shown.length > 0 ? `Name one that it has: ${list(shown)}.` : "Start it with a model of that name.";
  return new ModelUnavailable(`${label} has no model "${name}". ${remedy}`);
}
