import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { z } from "zod";
import { packagePath } from "../package-files.js";
import type { Progress } from "../progress.js";
import { shorten } from "../text.js";

const baseSchema = z.object({
  parameters: z.number(),
  /** What the GPU has free. Null without one. */
  gpuBytes: z.number().nullable(),
  /** The version of CUDA that PyTorch was built for, if any. */
  cuda: z.string().nullish(),
  /** Its chat template in Ollama's language, and the token that ends a turn. */
  template: z.string(),
  stop: z.string(),
  /** A conversation, and how many tokens the trainer makes of it. */
  probe: z.object({ messages: z.array(z.object({ role: z.string(), content: z.string() })), tokens: z.int() }),
});

const trainingSchema = z.object({
  device: z.string(),
  steps: z.int(),
  /** In one epoch. */
  tokens: z.int(),
  /** The mean of each epoch. */
  losses: z.array(z.number()),
  /** Over all attempts, if it was interrupted. */
  seconds: z.number(),
  peakBytes: z.number(),
  resumedAt: z.int(),
});

const lineSchema = z.union([
  z.object({ task: z.string(), done: z.number(), total: z.number() }),
  z.object({ error: z.string() }),
  z.object({ result: z.unknown() }),
]);

export type Base = z.infer<typeof baseSchema>;
export type Training = z.infer<typeof trainingSchema>;

/** The steps of `training/tuning/tune.py`. `out` appears only when it is whole. */
export interface Trainer {
  /** Reads no weights. */
  check(): Promise<Base>;
  convert(job: Output): Promise<unknown>;
  train(job: Output & { data: string; checkpoint: string; epochs: number; rank: number }): Promise<Training>;
}

interface Output {
  out: string;
  /** Keys to add to the GGUF file. */
  metadata: Record<string, string>;
}

export function trainerFor(options: {
  python: string;
  base: string;
  env: NodeJS.ProcessEnv;
  progress?: Progress;
}): Trainer {
  const { python, base, env, progress } = options;

  async function run<T>(step: string, job: object, schema: z.ZodType<T>): Promise<T> {
    const child = spawn(python, [packagePath("training", "tuning", "tune.py"), step], {
      env: { ...env, HF_HUB_DISABLE_TELEMETRY: "1" },
    });
    // Its input stays open. The script ends when that closes, so it never outlives this process.
    child.stdin.on("error", () => {}).write(`${JSON.stringify({ base, ...job })}\n`);
    let [complaints, result, error]: [string, unknown?, string?] = [""];
    child.stderr.setEncoding("utf8").on("data", (data: string) => {
      complaints = (complaints + data).slice(-2000);
    });
    createInterface(child.stdout).on("line", (line) => {
      const told = lineSchema.safeParse(/^\{.*\}$/.test(line) && JSON.parse(line)).data;
      if (!told) return;
      if ("task" in told) progress?.(told);
      else if ("error" in told) error = told.error;
      else result = told.result;
    });
    const [status, signal] = await once(child, "close").catch(() => {
      throw new Error(`${python} does not start. Check --trainer.`);
    });
    if (status === 0) return schema.parse(result);
    if (error) throw new Error(error);
    const last = shorten(complaints.trim().split("\n").at(-1) ?? "", 300);
    const cause = signal === "SIGKILL" ? "it was killed, perhaps for want of memory" : (signal ?? last);
    throw new Error(`The trainer stopped (${cause}). Run the same command to go on from its last checkpoint.`);
  }

  return {
    check: () => run("check", {}, baseSchema),
    convert: (job) => run("convert", job, z.unknown()),
    train: (job) => run("train", job, trainingSchema),
  };
}
