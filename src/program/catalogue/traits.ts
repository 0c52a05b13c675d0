import { z } from "zod";

// The words in which a library's file describes its functions. Everything else asks for these, and never for a name.

/**
 * How a function treats the code of an argument:
 * - `plain`: it takes the value;
 * - `masked`: a name may be a column of the call's table;
 * - `label`: it takes the value, and prints the code as a label;
 * - `lazy`: it may never take the value. `tested`: it expects that to fail, or to be absent;
 * - `later`: it takes the value after the code around it has run;
 * - `quoted`: it takes only the code;
 * - `unknown`: any of these.
 */
export type Evaluation = "plain" | "masked" | "label" | "lazy" | "tested" | "later" | "quoted" | "unknown";

/** What an argument decides, and how R evaluates it. Python evaluates every argument plainly. */
export const ROLES = {
  /** What the call works on. For a model, that is its `sample`. */
  data: "plain",
  sample: "plain",
  /** A condition that rows must meet. `byRows`, `byValues` and `byWeights` hold values where their kin name columns. */
  rows: "masked",
  byRows: "plain",
  groups: "masked",
  byValues: "plain",
  weights: "masked",
  byWeights: "plain",
  /** Columns that decide which rows come first or stay. */
  order: "masked",
  /** A selection of columns. One that is `optional` need not exist, and `labels` are columns only along that `axis`. */
  columns: "masked",
  optional: "plain",
  labels: "plain",
  axis: "plain",
  /** Given at all, it lets a column be absent. */
  excuse: "plain",
  index: "plain",
  /** New columns. One with no keyword takes its code for its name. A `named` one is not masked. */
  new: "masked",
  named: "plain",
  tally: "plain",
  oldNames: "plain",
  newNames: "plain",
  mapping: "plain",
  /** The other side of a join. */
  table: "plain",
  keys: "plain",
  leftKeys: "plain",
  rightKeys: "plain",
  how: "plain",
  formula: "plain",
  family: "lazy",
  sides: "plain",
  pairing: "plain",
  correction: "plain",
  variances: "plain",
  level: "plain",
  missing: "plain",
  split: "plain",
  strata: "masked",
  seed: "plain",
  /** Given at all, it may make the call do more than give a value. */
  acts: "plain",
  /** A factor's levels, of which the first is the `reference`. */
  levels: "plain",
  reference: "plain",
  path: "plain",
  folder: "plain",
  mode: "plain",
  header: "plain",
  /** A string with slots for the other arguments, and one with `{names}` in it. */
  pattern: "plain",
  template: "plain",
  /** What ties a plot to its table, and each of the columns in that. */
  aesthetics: "plain",
  mapped: "masked",
  /** Code that runs among the table's columns. */
  inside: "masked",
  /** The name of a variable, and the id of an input. */
  name: "quoted",
  id: "plain",
  masked: "masked",
  label: "label",
  lazy: "lazy",
  tested: "tested",
  later: "later",
  quoted: "quoted",
  unknown: "unknown",
} as const satisfies Record<string, Evaluation>;
export type Role = keyof typeof ROLES;

/** What a call is for in an analysis. `figure` saves a plot, and `prepare` learns a scaling, a selection or a resampling. */
const JOBS = [
  ...["filter", "join", "grouping", "missing", "split", "prepare", "seed"],
  ...["model", "test", "read", "write", "plot", "figure"],
] as const;
export type Job = (typeof JOBS)[number];

/** What it does to the rows and columns of its table. `program/flow/verbs.ts` has a rule for each. */
const VERBS = [
  ...["itself", "same", "values", "rows", "first", "distinct", "add", "only", "select", "drop", "rename", "pull"],
  ...["group", "ungroup", "summarise", "count", "join", "make", "read", "column", "alias", "plot", "layer"],
] as const;
export type Verb = (typeof VERBS)[number];

/** What it does besides giving a value. `program/flow/effects.ts` has a rule for each that needs one. */
const EFFECTS = [
  // To the random numbers: it uses some up, or only depends on the seed.
  ...["draws", "seeded"],
  // To its first argument.
  ...["mutates", "shuffles", "learns"],
  // To the current figure or file.
  ...["opens", "closes", "clears", "paints", "prints", "styles"],
  // To names: it `hides` which it defines, `looks` at some that the code does not spell, and `picks` such columns.
  ...["attaches", "runs", "assigns", "declares", "fetches", "hides", "looks", "picks"],
  // It changes options, runs a function that it is given, or has some other effect.
  ...["configures", "calls", "acts"],
] as const;
export type Effect = (typeof EFFECTS)[number];

export const traitsSchema = z.strictObject({
  does: z.enum(JOBS).optional(),
  table: z.enum(VERBS).optional(),
  effect: z.enum(EFFECTS).optional(),
  /** The kind of its value: in Python a class, whose methods are described as `Class#method`. */
  gives: z.string().optional(),
  /** `name:role=default` for each formal that has either. `*` is all the others, and `**` any further keyword. */
  args: z.string().optional(),
  /** Its strings are the text of such a thing. */
  says: z.enum(["warning", "error", "message"]).optional(),
  /** The type of a join. */
  how: z.string().optional(),
  /** It joins its strings with this. */
  joins: z.string().optional(),
  /** The S3 method whose formals apply, or the function that it hands all its arguments to. */
  method: z.string().optional(),
  like: z.string().optional(),
  /** Formals whose defaults differ between versions. */
  unsure: z.string().optional(),
  /** Strings that mean the same to it, each with its usual spelling. */
  synonyms: z.record(z.string(), z.string()).optional(),
  /** Other objects have a method of this name. On one of unknown class, it is this only with one of these keywords. */
  signs: z.string().optional(),
  /** It gives as many values as its first argument has. */
  isElementwise: z.boolean().optional(),
  /** A row must meet each of its conditions, in whatever order. */
  isConjunction: z.boolean().optional(),
  /** Its table matches column names in full. */
  isStrict: z.boolean().optional(),
  /** It writes no row of column names. */
  isHeadless: z.boolean().optional(),
  /** It gives a number that says how good a model is. */
  isScore: z.boolean().optional(),
  /** Its first argument is a path. */
  isAboutPath: z.boolean().optional(),
});
export type Traits = z.infer<typeof traitsSchema>;

/** Keys are names with spaces between, and may hold `*` and `[A-Z]`. Of those that match, the first counts. */
const functions = z.record(z.string(), traitsSchema).default({});

export const libraryFileSchema = z.strictObject({
  /** Its functions have no effects but those that are described. */
  isPure: z.boolean().default(false),
  /** Keywords that have one role in every library. */
  keywords: z.string().default(""),
  /** For the generator: the modules and classes whose formals are listed. */
  modules: z.array(z.string()).optional(),
  classes: z.record(z.string(), z.string()).default({}),
  /** The names under which its modules, and objects of its classes, usually go. */
  aliases: z.record(z.string(), z.string()).default({}),
  variables: z.record(z.string(), z.string()).default({}),
  /**
   * Packages and modules that add to other libraries as they load, so that code needs them without naming them. Each
   * has the words of which such code holds one, or none if any code may.
   */
  extensions: z.record(z.string(), z.string()).default({}),
  functions,
  /** These hold for a function of such a name in any library. */
  anywhere: functions,
});
export type LibraryFile = z.infer<typeof libraryFileSchema>;
