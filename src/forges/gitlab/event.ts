import { z } from "zod";
import { commitSchema, pushEventOf, refUpdateSchema } from "../shared/push.js";
import type { Reading } from "../shared/webhook.js";
import { discussionIdSchema, idSchema, projectSchema, requestFieldsSchema, requestOf } from "./schema.js";

const DRAFT_TITLE = /^\s*(\[draft\]|\(draft\)|draft:)/i;

const kindSchema = z.object({ object_kind: z.string().default("system") });

const requestEventSchema = z.object({
  project: projectSchema,
  object_attributes: requestFieldsSchema.extend({
    iid: idSchema,
    action: z.string().nullish(),
    oldrev: z.string().nullish(),
    last_commit: z.object({ id: commitSchema }).nullish(),
  }),
  changes: z
    .object({
      target_branch: z.unknown().optional(),
      draft: z.object({ previous: z.boolean().nullish() }).optional(),
      title: z.object({ previous: z.string().nullish() }).optional(),
    })
    .nullish(),
});

const pushEventSchema = refUpdateSchema.extend({
  project: z.looseObject({ default_branch: z.string().nullish() }),
});

const noteEventSchema = z.object({
  merge_request: z.object({ iid: idSchema }).nullish(),
  project: z.unknown().optional(),
  object_attributes: z.object({
    id: idSchema,
    author_id: idSchema,
    note: z.string(),
    type: z.string().nullish(),
    discussion_id: discussionIdSchema.nullish(),
    system: z.boolean().default(false),
    action: z.string().optional(),
    created_at: z.string().optional(),
    updated_at: z.string().optional(),
  }),
});

export function readEvent(payload: unknown): Reading {
  const kind = kindSchema.parse(payload).object_kind;
  if (kind === "merge_request") return readRequest(requestEventSchema.parse(payload));
  if (kind === "note") return readNote(noteEventSchema.parse(payload));
  if (kind !== "push") return { ignored: `A ${kind} event names no merge request, comment or push.` };
  const { project, ...update } = pushEventSchema.parse(payload);
  // An empty project has no default branch until its first push has been handled.
  const defaultBranch = project.default_branch ?? update.ref.replace("refs/heads/", "");
  return { repository: projectSchema.parse(project), event: pushEventOf(update, defaultBranch) };
}

function readRequest({ project, object_attributes: fields, changes }: z.infer<typeof requestEventSchema>): Reading {
  if (!fields.last_commit) return { ignored: "The merge request has no commits." };
  const request = requestOf(fields, fields.last_commit.id);
  // Older versions tell of a draft only through its title.
  const wasDraft = changes?.draft?.previous ?? DRAFT_TITLE.test(changes?.title?.previous ?? "");
  const isNews =
    fields.action === "update"
      ? fields.oldrev || changes?.target_branch || (wasDraft && !request.draft)
      : fields.action === "open" || fields.action === "reopen";
  if (!isNews) return { ignored: "The merge request's code is as it was." };
  return { repository: project, event: { kind: "request", number: fields.iid, request } };
}

function readNote({ project, merge_request, object_attributes: note }: z.infer<typeof noteEventSchema>): Reading {
  if (!merge_request) return { ignored: "The comment is not on a merge request." };
  // Older versions send no action.
  const isNew = note.action ? note.action === "create" : note.created_at === note.updated_at;
  if (!isNew || note.system) return { ignored: "The note is not a new comment." };
  const thread = (note.type === "DiffNote" && note.discussion_id) || null;
  const remark = { id: String(note.id), author: String(note.author_id), body: note.note, thread };
  return { repository: projectSchema.parse(project), event: { kind: "remark", number: merge_request.iid, remark } };
}
