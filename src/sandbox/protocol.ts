import { createHash } from "node:crypto";
import { z } from "zod";
import { KINDS } from "../languages/examples.js";

export interface CallRequest {
  /** Scripts whose definitions the example starts with. */
  load: string[];
  imports: string[];
  setup: string;
  /** Statements, of which the last gives the value. */
  call: string;
  /** Expressions to tell the kinds of. */
  inputs: string[];
  /** It runs in a process of its own, and says what a test could assert. */
  isolated: boolean;
  seconds: number;
}

export interface TestRequest {
  test: string;
  framework: string;
  names: string[];
  load: string[];
  imports: string[];
  /** The function to break, or -1. */
  broken: number;
  seconds: number;
}

/** An example for documentation, to be run as its reader's tools would run it. */
export interface ShownRequest {
  shown: string;
  /** The module or the scripts among whose names it runs. */
  module: string | null;
  load: string[];
  imports: string[];
  /** Where a stopped clock is moved to, in seconds. */
  at: number | null;
  seconds: number;
}

/** One of the project's own test files, run to see which functions call which. */
export interface TraceRequest extends Pick<TestRequest, "load" | "imports" | "seconds"> {
  trace: string;
}

export type Request = CallRequest | TestRequest | ShownRequest | TraceRequest;

const MOST = { characters: 4000, texts: 20 };

/** It stands for what is cut off, so that two replies which differ only there still differ. */
function restOf(whole: string): string {
  return `… (checksum ${createHash("sha256").update(whole).digest("hex").slice(0, 16)})`;
}

const text = z
  .string()
  .transform((value) => (value.length > MOST.characters ? value.slice(0, MOST.characters) + restOf(value) : value));
const texts = z
  .array(text)
  .transform((items) =>
    items.length > MOST.texts ? [...items.slice(0, MOST.texts), restOf(JSON.stringify(items))] : items,
  );
const kind = z.enum(KINDS).catch("object");

/** The project's code shares a process with the harness, so a reply is as untrusted as that code. */
export const replySchema = z.object({
  stopped: z.enum(["time", "memory", "processes", "output", "crash", "unreadable"]).optional(),
  /** The process could not fork for a request that must leave no trace, so the next needs another. */
  isLast: z.boolean().optional(),
  value: text.optional(),
  kind: kind.default("object"),
  /** The start of the value, as labelled pieces that can be shown. */
  parts: z.array(z.tuple([text, text])).default([]),
  /** Of the whole value. */
  checksum: text.default(""),
  /** The value is too large, or endless, and the checksum covers only its start. */
  partial: z.boolean().default(false),
  /** It drew a plot, or gave a value that `parts` does not cover. */
  opaque: z.boolean().default(false),
  error: text.optional(),
  errorClass: text.default(""),
  /** The error is a name or a package that was not found. */
  absent: z.boolean().default(false),
  inSetup: z.boolean().default(false),
  /** One of the project's modules that came from outside the copied tree. */
  foreign: text.nullish(),
  warnings: texts.default([]),
  printed: z.string().default(""),
  mutated: z.array(z.tuple([text, text])).default([]),
  /** Of each value that was changed in place. */
  mutatedChecksums: texts.default([]),
  wrote: texts.default([]),
  marks: z.array(z.number()).default([]),
  probes: z.record(z.string(), texts).default({}),
  inputs: z.array(kind).default([]),
  /** The value is one of the inputs again. Only an isolated call tells. */
  echo: z.boolean().default(false),
  checks: z.array(z.object({ actual: text, expected: text, near: z.boolean() })).default([]),
  /** Whether each passed. */
  tests: z.record(z.string(), z.boolean()).default({}),
  /** The marks of a caller and its callee. The caller is -1 for the traced test itself. */
  calls: z.array(z.tuple([z.number(), z.number()])).default([]),
  /** What each statement of a shown example printed. */
  outputs: texts.default([]),
  /** The shown example ran to its end, and printed all that it says it does. */
  passed: z.boolean().default(false),
  /** The numbers of its statements that import what it already has. */
  spare: z.array(z.number()).default([]),
});

export type Reply = z.infer<typeof replySchema> & {
  /** Files that the call needed, and that were not copied. */
  needs?: string[];
};
export type Stop = NonNullable<Reply["stopped"]>;

export function stoppedBy(stopped: Stop): Reply {
  return replySchema.parse({ stopped });
}
