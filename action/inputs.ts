import { delimiter, resolve } from "node:path";
import { getInput } from "@actions/core";
import { z } from "zod";
import { UsageError } from "../src/errors.js";
import { GATES, gatesIn } from "../src/gates.js";

const lines = z.string().transform((text) => text.split("\n").flatMap((line) => line.trim() || []));

const inputsSchema = z
  .object({
    token: z.string("a token, such as the workflow's own"),
    model: z.string().optional(),
    "ollama-host": z.string().optional(),
    "pull-request": z
      .string()
      .regex(/^[1-9]\d{0,8}$/, "a pull request's number")
      .transform(Number)
      .optional(),
    "cache-dir": z
      .string()
      .transform((path) => resolve(path))
      .optional(),
    "dry-run": z.stringbool("true or false").default(false),
    examples: z.stringbool("true or false").optional(),
    results: z.stringbool("true or false").optional(),
    run: lines.optional(),
    data: lines.optional(),
    "data-show": z.enum(["status", "statistics", "values"], "status, statistics or values").optional(),
    "fail-on": z
      .string()
      .transform(gatesIn)
      .pipe(z.array(z.enum(GATES), `some of ${GATES.join(", ")}, with commas between`))
      .default([]),
    python: z.string().optional(),
    rscript: z.string().optional(),
    "r-library": z
      .string()
      .transform((dirs) =>
        dirs
          .split("\n")
          .flatMap((line) => line.trim().split(delimiter))
          .filter(Boolean),
      )
      .optional(),
    unsandboxed: z.stringbool("true or false").default(false),
    "run-forks": z.stringbool("true or false").default(false),
  })
  .refine((inputs) => !(inputs.unsandboxed && inputs["run-forks"]), {
    path: ["run-forks"],
    error: 'false while "unsandboxed" is true, since a fork\'s code runs only in the sandbox',
  });

export type Inputs = z.infer<typeof inputsSchema>;

export function readInputs(): Inputs {
  const given = Object.keys(inputsSchema.shape).map((name) => [name, getInput(name) || undefined]);
  const { data, error } = inputsSchema.safeParse(Object.fromEntries(given));
  if (error)
    throw new UsageError(`The input "${String(error.issues[0]?.path[0])}" must be ${error.issues[0]?.message}.`);
  return data;
}
