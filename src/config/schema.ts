import { z } from "zod";
import { PROSE } from "../explain/outcome.js";
import { STRATEGIES } from "../shots/strategy.js";

const weight = (fallback: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(100).default(fallback);
const path = z
  .string()
  .refine((text) => !text.includes("\uFFFD"), "a letter is not valid UTF-8; save the file as UTF-8");
const glob = path
  .min(1)
  .max(200)
  .refine((pattern) => !pattern.trim().startsWith("!"), "a pattern cannot be negated with !");
const globs = z.array(glob).max(200).default([]);

/** A repository may pick a model by name. A folder or a host is the operator's to give. */
const MODEL_NAME = /^(none|embedded(:\w[\w-]*\/\w[\w.-]*)?|ollama(:\w[\w./:-]*)?|openai:\w[\w./:@+-]*)$/;

const folderBelow = path.regex(
  /^(?!\/|.*\.\.)[^\\:]{1,200}$/,
  "expected a relative path with / between its folders, and no ..",
);

const model = z
  .string()
  .regex(MODEL_NAME, "expected ollama:NAME, openai:NAME, embedded, embedded:OWNER/NAME or none")
  .optional();

const examples = z.strictObject({
  enabled: z.boolean().default(false).describe("The --examples flag and the Action's input come before it."),
  model: model.describe(
    "The model that writes calls, such as one from codegloss tune. By default, the one that explains.",
  ),
  tests: z.boolean().default(true).describe("Whether examples are offered as tests."),
  data: globs.describe("Globs of data files that examples may read. Their values can then appear in comments."),
  maxUnits: z.int().min(1).max(100).default(20).describe("The most functions and blocks that one review runs."),
});

const results = z.strictObject({
  enabled: z.boolean().default(false).describe("The --results flag and the Action's input come before it."),
  run: z
    .union(
      [
        z
          .string()
          .min(1)
          .transform((command) => [command]),
        z.array(z.string().min(1)).max(20),
      ],
      "expected a list of commands",
    )
    .default([])
    .describe("The commands that run the analysis, in order, from the root. By default they are inferred."),
  show: z
    .enum(["statistics", "values"])
    .default("statistics")
    .describe("statistics posts no record of the data. values adds cells and pictures."),
  tolerance: z
    .number()
    .min(0)
    .max(0.5)
    .optional()
    .describe("Numbers that differ by less than this share are the same. By default, only noise in the last digits."),
  seconds: z.int().min(1).max(7200).default(300).describe("The most time for one command."),
  reruns: z.int().min(0).max(50).default(8).describe("The most runs, with an edit reverted, that look for causes."),
});

const docs = z.strictObject({
  style: z
    .enum(["auto", "numpy", "google", "sphinx"])
    .default("auto")
    .describe("The form of new Python docstrings. auto follows the file, then the repository, then NumPy."),
  missing: z.boolean().default(true).describe("Whether a public function with no documentation is a finding."),
  suggest: z.boolean().default(true).describe("Whether a review fixes the documentation that its change made false."),
  refresh: z
    .boolean()
    .default(true)
    .describe("Whether a push to the default branch updates the documentation pull request."),
  maxUnits: z.int().min(0).max(100).default(20).describe("The most functions that a bot's model writes for at once."),
  guide: folderBelow.optional().describe("The folder of the code guide. Without it, none is written."),
});

export const configSchema = z
  .strictObject({
    version: z.literal(1, "this codegloss reads version 1").default(1).describe("The version of this file's format."),
    model: model.describe(
      "The model that writes explanations. The --model flag and the Action's input come before it.",
    ),
    prose: z
      .enum(PROSE)
      .default("checked")
      .describe("checked shows only what the code or its documentation backs. free shows the model's own words."),
    ignore: globs.describe("Globs of files to leave out, beside generated and vendored ones."),
    tests: globs.describe("Globs of test files, beside the usual ones. Their changes are listed, not explained."),
    maxComments: z.int().min(0).max(30).default(10).describe("The most inline comments on one request."),
    maxExplanations: z
      .int()
      .min(0)
      .max(100)
      .default(30)
      .describe("The most changes that the model explains in one review. The rest keep their facts."),
    stages: z
      .strictObject({
        encoder: folderBelow
          .optional()
          .describe("A folder that training/train.py wrote, in place of the shipped segmenter."),
      })
      .prefault({})
      .describe("How code is cut into stages."),
    examples: z
      .union(
        [z.boolean().transform((enabled) => examples.parse({ enabled })), examples],
        "expected true, false or keys such as enabled",
      )
      .prefault({})
      .describe("Calls that are run before and after a change. true is short for enabled: true."),
    results: z
      .union(
        [z.boolean().transform((enabled) => results.parse({ enabled })), results],
        "expected true, false or keys such as enabled",
      )
      .prefault({})
      .describe("Running the analysis before and after a change. true is short for enabled: true."),
    docs: docs.prefault({}).describe("How documentation is checked and written."),
    shots: z
      .strictObject({
        strategy: z
          .enum(STRATEGIES)
          .default("blend")
          .describe("How they are ranked. codegloss eval compares the ways."),
        k: z.int().min(0).max(30).default(10).describe("The most documented units shown to the model."),
        forEdits: z
          .int()
          .min(0)
          .max(30)
          .default(3)
          .describe("How many of those it sees when it says what an edit changed."),
        weights: z
          .strictObject({
            function: weight(1),
            library: weight(1),
            class: weight(1),
            dataStructure: weight(1),
            algorithm: weight(1),
            variable: weight(0),
            value: weight(0),
            dataType: weight(0),
          })
          .prefault({})
          .describe("How much each type of shared entity counts when shots are ranked."),
      })
      .prefault({})
      .describe("How documented code is picked for the prompt."),
  })
  .meta({ title: "codegloss configuration (.codegloss.yml)" });

export type Config = z.infer<typeof configSchema>;

export const defaultConfig: Config = configSchema.parse({});

/** The operator's choice comes before the repository's. */
export function withProse(config: Config, { prose = config.prose }: Partial<Pick<Config, "prose">>): Config {
  return { ...config, prose };
}

/** What `codegloss.schema.json` holds. */
export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });
}
