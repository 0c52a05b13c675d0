import { z } from "zod";

// What the probes write, one JSON object to a line. The analysis shares a process with them, so it is all untrusted.

const size = z.number().min(0);
const site = z.number();
/** What the loop around it was at. It may be a record. */
const pass = z.string().max(200).optional();

export const statisticsSchema = z.object({
  kind: z.enum(["model", "test", "metric"]),
  pass,
  /** Its class. */
  type: z.string().max(100),
  /** The rows that it used, and those that it was given. */
  n: size.optional(),
  given: size.optional(),
  /** Of a t-test. */
  degrees: z
    .number()
    .nullish()
    .transform((value) => value ?? undefined),
  /** An optimiser found it, so its last digits are chance. */
  isIterative: z.boolean().default(false),
  /** A term, a statistic and its value. The empty term is the whole. */
  values: z.array(z.tuple([z.string(), z.string().max(40), z.number().nullable()])).max(5000),
  /** The rows on which each term rests. */
  support: z.record(z.string(), z.number().nullable()).optional(),
});
export type Statistics = z.infer<typeof statisticsSchema>;

const recordSchema = z.union([
  /** So many bytes of each stream had been printed when this place was done. Place 0 is none in particular. */
  z.object({
    site,
    kind: z.literal("mark"),
    out: size,
    err: size,
    /** Of standard error, when it started. */ from: size.optional(),
  }),
  z.object({ site, kind: z.literal("rows"), out: size, given: size.optional(), pass }),
  statisticsSchema.extend({ site }),
  /** `copy` names a CSV of the table that is saved there. `holdsCode`: it is a model or a plot. */
  z.object({
    site,
    kind: z.literal("path"),
    path: z.string(),
    copy: z
      .string()
      .regex(/^[\d-]+\.csv$/)
      .optional(),
    holdsCode: z.boolean().optional(),
  }),
  /** Of the visits past the first twenty. */
  z.object({ site, kind: z.literal("rest"), visits: size, sum: z.number() }),
  /** It left under ten rows; the run ended in it; random numbers came from our seed. */
  z.object({ site, kind: z.enum(["few", "stop", "unseeded"]) }),
]);
export type ProbeRecord = z.infer<typeof recordSchema>;

export function recordsIn(text: string): ProbeRecord[] {
  return text.split("\n").flatMap((line) => {
    try {
      return recordSchema.parse(JSON.parse(line));
    } catch {
      return [];
    }
  });
}

const place = {
  /** Counted from 0. */
  step: z.number(),
  path: z.string(),
  line: z.number().nullable(),
  cell: z.number().optional(),
  /** The variable that holds it, or else its code. */
  name: z.string(),
  isNamed: z.boolean(),
  /** The function that it is in. */
  owner: z.string(),
  /** A hash of its code. */
  shape: z.string(),
  isFew: z.boolean(),
};

const observationSchema = z.union([
  /** `isStep`: the code is of a kind that drops or joins rows. */
  z.object({ ...place, kind: z.literal("rows"), out: size, given: size.optional(), isStep: z.boolean(), pass }),
  statisticsSchema.extend(place),
  z.object({ ...place, kind: z.literal("printed"), text: z.string(), labels: z.array(z.string()) }),
  /** `file` is null for a figure that went to the screen. `format` is a name whose extension says how to read it. */
  z.object({
    ...place,
    kind: z.literal("file"),
    file: z.string().nullable(),
    format: z.string(),
    digest: z.string().regex(/^\w+$/),
    size,
  }),
]);
export type Observation = z.infer<typeof observationSchema>;
export type ObservationOf<Kind> = Observation & { kind: Kind };

const words = z.array(z.string());

/** All that one run of the analysis yielded. It holds records, and is never posted. */
export const runSchema = z.object({
  observations: z.array(observationSchema),
  failures: z.array(
    z.object({
      step: z.number(),
      path: z.string(),
      line: z.number().nullable(),
      cell: z.number().optional(),
      limit: z.enum(["time", "memory", "processes", "disk", "output"]).optional(),
      /** The last that it said. */
      message: z.string(),
    }),
  ),
  /** The files of code that it may have run, and the steps that it had a command for. */
  code: words,
  steps: z.array(z.number()),
  /** The shapes of the code that prints only under a condition, whether or not that held. */
  branches: words,
  vocabulary: z.object({ names: words, strings: words, labels: words }),
  isUnseeded: z.boolean(),
});
export type Run = z.infer<typeof runSchema>;
export type StepFailure = Run["failures"][number];
