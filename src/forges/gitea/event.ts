import { z } from "zod";
import type { ForgeEvent } from "../host.js";
import { pushEventOf, refUpdateSchema } from "../shared/push.js";
import { pathSchema } from "../shared/settings.js";
import type { Reading } from "../shared/webhook.js";
import { commentSchema, pullSchema } from "./schema.js";

const DRAFT_TITLE = /^(WIP:|\[WIP\])/i;
const NEW_CODE = ["opened", "reopened", "synchronized"];

const numberSchema = z.int().positive();
const earlier = z.object({ from: z.string() }).nullish();

const repositorySchema = z.object({ id: numberSchema, full_name: pathSchema(), default_branch: z.string() });

const requestEventSchema = z.object({
  action: z.string(),
  number: numberSchema,
  pull_request: z.looseObject({ title: z.string() }),
  changes: z.object({ ref: earlier, title: earlier }).nullish(),
});

const commentEventSchema = z.object({
  action: z.string(),
  is_pull: z.boolean(),
  issue: z.object({ number: numberSchema }),
  comment: commentSchema,
});

const READERS = new Map<string, (payload: unknown, defaultBranch: string) => ForgeEvent>([
  ["pull_request", readRequest],
  ["issue_comment", readComment],
  ["push", (payload, defaultBranch) => pushEventOf(refUpdateSchema.parse(payload), defaultBranch)],
]);

export function readEvent(name: string, payload: unknown): Reading {
  const read = READERS.get(name);
  if (!read) return { ignored: `A ${name} event names no change to a pull request, comment or push.` };
  const { id, full_name, default_branch } = z.object({ repository: repositorySchema }).parse(payload).repository;
  return { repository: { id, path: full_name }, event: read(payload, default_branch) };
}

function readRequest(payload: unknown): ForgeEvent {
  const { action, number, pull_request, changes } = requestEventSchema.parse(payload);
  const request = pullSchema.parse(pull_request);
  const before = changes?.title?.from;
  // A draft is a title with a prefix. A server can have its own prefixes, so the loss of any counts.
  const isReady = !request.draft && before && (DRAFT_TITLE.test(before) || before.endsWith(pull_request.title));
  const isNews = action === "edited" ? changes?.ref || isReady : NEW_CODE.includes(action);
  return isNews
    ? { kind: "request", number, request }
    : { kind: "ignored", reason: "The pull request's code is as it was." };
}

function readComment(payload: unknown): ForgeEvent {
  const { action, is_pull, issue, comment } = commentEventSchema.parse(payload);
  if (action !== "created" || !is_pull || !comment.user) {
    return { kind: "ignored", reason: "The event is not a new comment on a pull request." };
  }
  // A reply on a line looks like any other comment here. `Conversation.threadOf` tells them apart.
  const remark = { id: comment.id, author: comment.user.login, body: comment.body, thread: null };
  return { kind: "remark", number: issue.number, remark };
}
