import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import { BadPayload, type Delivery, type ForgeEvent } from "../host.js";
import { commitSchema } from "../shared/push.js";
import { requestsOf } from "./check-run.js";
import { parseEvent } from "./event.js";

const EVENTS = ["pull_request", "push", "issue_comment", "pull_request_review_comment", "check_run", "check_suite"];
const CALLS_FOR_REVIEW = ["opened", "reopened", "synchronize", "ready_for_review"];

const actionSchema = z.object({
  action: z.string().optional(),
  changes: z.object({ base: z.unknown() }).partial().nullish(),
});

const sourceSchema = z.object({
  repository: z.object({ id: z.number(), full_name: z.string().regex(/^[\w.-]+\/[\w.-]+$/) }),
  installation: z.object({ id: z.number() }),
});

const checkSchema = z.object({ check_run: z.object({ head_sha: commitSchema, external_id: z.string().nullable() }) });

const suiteSchema = z.object({ check_suite: z.object({ head_sha: commitSchema }) });

/** "Re-run" on our check, or "Re-run all checks". */
export interface Rerun {
  kind: "rerun";
  /** Empty for a suite, whose event names no fork's request. Its check runs tell them all. */
  numbers: number[];
  head: string;
}

export type AppDelivery = Omit<Delivery, "event"> & { installation: number; event: Delivery["event"] | Rerun };

function eventOf(name: string, payload: unknown): ForgeEvent | Rerun {
  if (!EVENTS.includes(name)) return { kind: "ignored", reason: "codegloss has no use for this event." };
  const { action = "", changes } = actionSchema.parse(payload);
  if (name.startsWith("check_")) {
    const unasked = { kind: "ignored", reason: "No review was asked for again." } as const;
    if (action !== "rerequested") return unasked;
    if (name === "check_suite")
      return { kind: "rerun", numbers: [], head: suiteSchema.parse(payload).check_suite.head_sha };
    const run = checkSchema.parse(payload).check_run;
    const numbers = requestsOf([run]);
    return numbers.length > 0 ? { kind: "rerun", numbers, head: run.head_sha } : unasked;
  }
  const isRetargeted = action === "edited" && changes?.base !== undefined;
  if (name === "pull_request" && !CALLS_FOR_REVIEW.includes(action) && !isRetargeted) {
    return { kind: "ignored", reason: "The pull request's code did not change." };
  }
  return parseEvent(name, payload);
}

/** Reads a GitHub App's delivery, whose signature has been checked. */
export function readWebhook(headers: IncomingHttpHeaders, body: string): AppDelivery | { ignored: string } {
  try {
    const payload = JSON.parse(body);
    const event = eventOf(String(headers["x-github-event"]), payload);
    if (event.kind === "ignored") return { ignored: event.reason };
    const { repository, installation } = sourceSchema.parse(payload);
    return {
      id: String(headers["x-github-delivery"] ?? randomUUID()),
      repository: { id: repository.id, path: repository.full_name },
      installation: installation.id,
      event,
    };
  } catch {
    throw new BadPayload("The body is not what GitHub sends an app for this event.");
  }
}
