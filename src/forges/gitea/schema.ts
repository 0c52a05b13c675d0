import { z } from "zod";
import { commitSchema } from "../shared/push.js";
import { pullSchemaOf } from "../shared/schema.js";

export const userSchema = z.object({ id: z.number(), login: z.string() });

/** A closed request whose branch is gone may name no commit. */
const side = z.object({ sha: commitSchema.or(z.literal("")), ref: z.string(), repo_id: z.number() });

// With AGit, anyone who may read can open a request that has no branch, and its ref is the request's own.
export const pullSchema = pullSchemaOf(
  side,
  (head, base) => head.repo_id !== base.repo_id || head.ref.startsWith("refs/pull/"),
);

const refSchema = z.object({ object: z.object({ sha: z.string() }) });
export const refsSchema = z.array(refSchema).or(refSchema.transform((ref) => [ref]));

export const commentSchema = z.object({
  id: z.int().transform(String),
  body: z.string(),
  html_url: z.string(),
  user: userSchema.nullable(),
});

export const reviewSchema = z.object({
  id: z.int(),
  state: z.string(),
  body: z.string(),
  commit_id: z.string(),
  comments_count: z.number(),
  user: userSchema.nullable(),
});

export type Review = z.infer<typeof reviewSchema>;

/** `position` is a line of head and `original_position` a line of base. The other is 0. */
export const lineCommentSchema = commentSchema.extend({
  path: z.string(),
  position: z.number(),
  original_position: z.number(),
  resolver: userSchema.nullish(),
});

export type LineComment = z.infer<typeof lineCommentSchema>;

export const permissionSchema = z.object({ permission: z.string(), user: userSchema });
