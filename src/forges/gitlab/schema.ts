import { z } from "zod";
import type { Request } from "../forge.js";
import type { Repository } from "../host.js";
import { commitSchema } from "../shared/push.js";
import { pathSchema } from "../shared/settings.js";

export const idSchema = z.int().positive();
export const discussionIdSchema = z.string().regex(/^[0-9a-f]+$/);

export const projectSchema = z
  .object({ id: idSchema, path_with_namespace: pathSchema() })
  .transform(({ id, path_with_namespace }): Repository => ({ id, path: path_with_namespace }));

/** What the API and the webhook both say of a merge request. */
export const requestFieldsSchema = z.object({
  state: z.string(),
  draft: z.boolean().optional(),
  work_in_progress: z.boolean().optional(),
  source_branch: z.string(),
  target_branch: z.string(),
  /** Null once a fork has been deleted. */
  source_project_id: idSchema.nullable(),
  target_project_id: idSchema,
});

export function requestOf(fields: z.infer<typeof requestFieldsSchema>, head: string): Request {
  return {
    head,
    sourceBranch: fields.source_branch,
    targetBranch: fields.target_branch,
    open: fields.state === "opened",
    draft: fields.draft ?? fields.work_in_progress ?? false,
    fromFork: fields.source_project_id !== fields.target_project_id,
  };
}

const diffRefsSchema = z.object({ base_sha: commitSchema, start_sha: commitSchema, head_sha: commitSchema });

export type DiffRefs = z.infer<typeof diffRefsSchema>;

export const mergeRequestSchema = requestFieldsSchema.extend({
  sha: commitSchema.nullish(),
  // Until the diff is made, these are absent, null or each null.
  diff_refs: diffRefsSchema.nullable().catch(null),
});

export const fileSchema = z.object({
  old_path: z.string(),
  new_path: z.string(),
  diff: z.string().nullish(),
  too_large: z.boolean().nullish(),
});

export const userSchema = z.object({ id: idSchema, bot: z.boolean().optional(), state: z.string().optional() });

export const memberSchema = z.object({ access_level: z.number(), membership_state: z.string().default("active") });

export const noteSchema = z.object({
  id: idSchema,
  body: z.string(),
  author: z.object({ id: z.number() }).nullish(),
  system: z.boolean().default(false),
  resolved: z.boolean().nullish(),
  position: z
    .object({
      base_sha: z.string().nullish(),
      head_sha: z.string().nullish(),
      old_line: z.number().nullish(),
      new_line: z.number().nullish(),
    })
    .nullish(),
});

export type GitLabNote = z.infer<typeof noteSchema>;

/** Without GitLab's own notes, such as "changed this line in version 2 of the diff". */
export const discussionSchema = z.object({
  id: discussionIdSchema,
  notes: z.array(noteSchema).transform((notes) => notes.filter(({ system }) => !system)),
});

export type Discussion = z.infer<typeof discussionSchema>;
