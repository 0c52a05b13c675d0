import { readFileSync } from "node:fs";
import { z } from "zod";
import { messageOf, UsageError } from "../../errors.js";
import { SIDE_BRANCHES } from "../forge.js";
import type { ForgeEvent } from "../host.js";
import { commitSchema, isBot, pullSchema, remarkSchema } from "./schema.js";

export type GitHubEvent = ForgeEvent;

const NO_COMMIT = /^0+$/;
const BRANCHES = "refs/heads/";

const requestEventSchema = z.object({ pull_request: z.looseObject({ number: z.int().positive() }) });

const pushEventSchema = z.object({
  ref: z.string(),
  before: commitSchema,
  after: commitSchema,
  repository: z.object({ default_branch: z.string() }),
});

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

  const { ref, before, after, repository } = pushEventSchema.parse(payload);
  if (!ref.startsWith(BRANCHES)) return { kind: "ignored", reason: "A tag changes no code." };
  if (NO_COMMIT.test(after)) return { kind: "ignored", reason: "The push deleted its branch." };
  const branch = ref.slice(BRANCHES.length);
  if (branch.startsWith(SIDE_BRANCHES))
    return { kind: "ignored", reason: "The branch holds tests that codegloss offers." };
  const defaultBranch = repository.default_branch;
  return { kind: "push", push: { branch, before: NO_COMMIT.test(before) ? null : before, after, defaultBranch } };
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
