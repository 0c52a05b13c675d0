import { z } from "zod";
import { UsageError } from "../errors.js";

function numberFrom(min: number, max: number): z.ZodNumber {
  const expected = `a number from ${min} to ${max}`;
  return z.coerce.number<number>(expected).min(min, expected).max(max, expected) as z.ZodNumber;
}

const LEVELS = ["trace", "debug", "info", "warn", "error", "fatal"] as const;

const environmentSchema = z.object({
  HOST: z.string().default("localhost"),
  PORT: numberFrom(0, 65_535).int("a whole number").default(3000),
  LOG_LEVEL: z.enum(LEVELS, `one of ${LEVELS.join(", ")}`).default("info"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "a postgres:// URL")
    .optional(),
  WEBHOOK_PATH: z.string().startsWith("/", "a path that starts with /").default("/api/github/webhooks"),
  CODEGLOSS_CONCURRENCY: numberFrom(1, 64).int("a whole number").default(1),
  // An installation's token lasts an hour.
  CODEGLOSS_JOB_TIMEOUT: numberFrom(1, 3500).default(3300),
  CODEGLOSS_LOCK_SECONDS: numberFrom(2, 600).default(30),
  CODEGLOSS_RETRY_SECONDS: numberFrom(0.1, 900).default(5),
  CODEGLOSS_GRACE_SECONDS: numberFrom(0, 3600).default(5),
  CODEGLOSS_QUEUE_LENGTH: numberFrom(1, 1e9).int("a whole number").default(10_000),
});

export type ServerSettings = z.infer<typeof environmentSchema>;

export function serverSettingsFrom(env: NodeJS.ProcessEnv): ServerSettings {
  const given = Object.entries(env).filter(([, value]) => value?.trim());
  const { data, error } = environmentSchema.safeParse(Object.fromEntries(given));
  if (error) throw new UsageError(`${String(error.issues[0]?.path[0])} must be ${error.issues[0]?.message}.`);
  return data;
}
