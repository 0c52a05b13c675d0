import { z } from "zod";
import { UsageError } from "../../errors.js";
import type { Network } from "./network.js";

export type Environment = Record<string, string | undefined>;

/** A forge's address, and a token for it. */
export interface Access {
  name: "GitLab" | "Gitea";
  /** With any sub-path, and no slash at the end. */
  url: string;
  token: string;
  network: Network;
}

export const urlSchema = z
  .url({ protocol: /^https?$/, error: "must be an http or https URL" })
  .refine((value) => !/^\w+:\/\/[^/]*@/.test(value), "must not hold credentials")
  .refine((value) => !/[?#]/.test(value), "must not hold a query or a fragment")
  .transform((value) => value.replace(/\/+$/, ""));

export function tokenSchema(advice: string): z.ZodString {
  return z.string(advice).regex(/^[!-~]+$/, advice);
}

/** Such as `lab/team/survey`. It becomes part of a URL that is sent the token, so no part may lead elsewhere. */
export function pathSchema(advice?: string): z.ZodString {
  return z.string(advice).regex(/^\w[\w.-]*(?:\/(?!\.\.?(?:\/|$))[\w.-]+)+$/, advice);
}

export function isSet(env: Environment, name: string): boolean {
  return !!env[name]?.trim();
}

/** An empty variable counts as unset, as CI systems leave them. No message repeats a value. */
export function variablesOf<S extends z.ZodRawShape>(shape: S, env: Environment): z.output<z.ZodObject<S>> {
  const given = Object.keys(shape).map((name) => [name, env[name]?.trim() || undefined]);
  const { data, error } = z.object(shape).safeParse(Object.fromEntries(given));
  if (error) throw new UsageError(error.issues.map((issue) => `${issue.path.join(".")} ${issue.message}.`).join(" "));
  return data;
}
