import { z } from "zod";

const size = z.int().positive();
/** Far above any real one. Tables of this length are made before any weight is seen. */
const width = size.max(2 ** 17);
const factor = z.number().positive();

const ropeSchema = z.preprocess(
  // Older configs say `type`.
  (rope: { type?: unknown } | null | undefined) => ({ rope_type: rope?.type ?? "default", ...rope }),
  z
    .discriminatedUnion(
      "rope_type",
      [
        z.object({ rope_type: z.literal("default") }),
        z.object({ rope_type: z.literal("linear"), factor }),
        z.object({
          rope_type: z.literal("llama3"),
          factor,
          low_freq_factor: factor,
          high_freq_factor: factor,
          original_max_position_embeddings: size,
        }),
      ],
      "expected default, linear or llama3",
    )
    .and(z.object({ rope_theta: factor.optional() })),
);

const configSchema = z.object({
  model_type: z.enum(["llama", "qwen2", "smollm3"], "only llama, qwen2 and smollm3 are supported"),
  quantization_config: z.null("the weights must not be quantised already").optional(),
  hidden_act: z.literal("silu").optional(),
  use_sliding_window: z.literal(false).optional(),
  mlp_bias: z.literal(false).optional(),
  attention_bias: z.literal(false).optional(),
  hidden_size: width.multipleOf(16),
  intermediate_size: size.multipleOf(16),
  num_hidden_layers: size.max(256),
  num_attention_heads: size,
  num_key_value_heads: size.nullish(),
  head_dim: width.multipleOf(8).nullish(),
  vocab_size: size,
  max_position_embeddings: size,
  rms_norm_eps: factor,
  tie_word_embeddings: z.boolean().default(false),
  rope_theta: factor.default(10_000),
  rope_scaling: ropeSchema.prefault({}),
  // Where transformers 5 puts both of the above.
  rope_parameters: ropeSchema.optional(),
  // Despite its name, 1 marks a layer that has rotary positions.
  no_rope_layers: z.array(z.literal([0, 1])).nullish(),
  no_rope_layer_interval: size.default(4),
});

export interface Architecture {
  layers: number;
  hidden: number;
  intermediate: number;
  heads: number;
  keyHeads: number;
  headSize: number;
  vocabulary: number;
  positions: number;
  epsilon: number;
  /** The embedding matrix doubles as the output layer. */
  tied: boolean;
  /** Queries, keys and values have a bias. */
  biased: boolean;
  /** Radians per position, for each pair of a head's channels. */
  frequencies: number[];
  /** For each layer, whether its queries and keys are rotated by their position. */
  rotary: boolean[];
}

/** Reads a config.json. */
export const architectureSchema: z.ZodType<Architecture> = configSchema
  .transform(architectureOf)
  .refine(
    ({ heads, keyHeads, headSize }) => heads % keyHeads === 0 && headSize % 2 === 0,
    "the heads do not divide evenly",
  );

function architectureOf(config: z.infer<typeof configSchema>): Architecture {
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  const rope = config.rope_parameters ?? config.rope_scaling;
  const theta = rope.rope_theta ?? config.rope_theta;
  return {
    layers: config.num_hidden_layers,
    hidden: config.hidden_size,
    intermediate: config.intermediate_size,
    heads: config.num_attention_heads,
    keyHeads: config.num_key_value_heads ?? config.num_attention_heads,
    headSize,
    vocabulary: config.vocab_size,
    positions: config.max_position_embeddings,
    epsilon: config.rms_norm_eps,
    tied: config.tie_word_embeddings,
    biased: config.model_type === "qwen2",
    frequencies: Array.from({ length: headSize / 2 }, (_, pair) => scaled(theta ** ((-2 * pair) / headSize), rope)),
    rotary: Array.from({ length: config.num_hidden_layers }, (_, layer) => isRotary(config, layer)),
  };
}

function isRotary(config: z.infer<typeof configSchema>, layer: number): boolean {
  if (config.model_type !== "smollm3") return true;
  return (config.no_rope_layers?.[layer] ?? (layer + 1) % config.no_rope_layer_interval) !== 0;
}

function scaled(frequency: number, rope: z.infer<typeof ropeSchema>): number {
  if (rope.rope_type === "default") return frequency;
  if (rope.rope_type === "linear") return frequency / rope.factor;
  const turns = (rope.original_max_position_embeddings * frequency) / (2 * Math.PI);
  const ramp = (turns - rope.low_freq_factor) / (rope.high_freq_factor - rope.low_freq_factor);
  const kept = Math.min(1, Math.max(0, ramp));
  return frequency * (kept + (1 - kept) / rope.factor);
}
