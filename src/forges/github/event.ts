import { readFileSync } from "node:fs";
import { z } from "zod";
import { messageOf, UsageError } from "../../errors.js";
import type { ForgeEvent } from "../host.js";
import { pushEventOf, refUpdateSchema } from "../shared/push.js";
import { isBot, pullSchema, remarkSchema } from "./schema.js";

const requestEventSchema = z.object({ pull_request: z.looseObject({ number: z.int().positive() }) });

const pushEventSchema = refUpdateSchema.extend({ repository: z.object({ default_branch: z.string() }) });

const commentEventSchema = z.object({ action: z.string(), comment: remarkSchema });

const issueEventSchema = z.object({
  issue: z.object({ number: z.int().positive(), pull_request: z.object({}).nullish() }),
});

function remarkEvent(payload: unknown, number: number, place: "request" | "thread"): ForgeEvent {
  const { action, comment } = commentEventSchema.parse(payload);
  const { id, user, body, in_reply_to_id } = comment;
  if (action !== "created") return { kind: "ignored", reason: "Only a new comment can be a command." };
  if (!user || isBot(user)) return { kind: "ignored", reason: "The comment is not a person's." };
  const thread = place === "thread" ? (in_reply_to_id ?? id) : null;
  return { kind: "remark", number, remark: { id, author: user.login, body, thread } };
}

export function parseEvent(name: string, payload: unknown): ForgeEvent {
  if (name === "pull_request_review_comment") {
    return remarkEvent(payload, requestEventSchema.parse(payload).pull_request.number, "thread");
  }
  if (name === "issue_comment") {
    const { issue } = issueEventSchema.parse(payload);
    return issue.pull_request
      ? remarkEvent(payload, issue.number, "request")
      : { kind: "ignored", reason: "The comment is on an issue." };
  }
  if (name === "pull_request" || name === "pull_request_target") {
    const pull = requestEventSchema.parse(payload).pull_request;
    return { kind: "request", number: pull.number, request: pullSchema.parse(pull) };
  }
  if (name !== "push") return { kind: "ignored", reason: `A ${name} event names no pull request or push.` };

  const { repository, ...update } = pushEventSchema.parse(payload);
  return pushEventOf(update, repository.default_branch);
}

/** The event that started this workflow run. */
export function workflowEvent(env: Record<string, string | undefined>): ForgeEvent {
  const { GITHUB_EVENT_PATH: path, GITHUB_EVENT_NAME: name } = env;
  if (!path) return { kind: "ignored", reason: "GITHUB_EVENT_PATH is not set." };
  try {
    return parseEvent(name || "pull_request", JSON.parse(readFileSync(path, "utf8")));
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const cause = issue ? `${issue.path.join(".")}: ${issue.message}` : messageOf(error);
    throw new UsageError(`The event in GITHUB_EVENT_PATH cannot be read (${cause}).`);
  }
}
