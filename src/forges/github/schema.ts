import { z } from "zod";
import { commitSchema } from "../shared/push.js";
import { pullSchemaOf } from "../shared/schema.js";

const id = z.union([z.number(), z.bigint()]).transform(String);
const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");

export const userSchema = z.object({ login: z.string() });

const actorSchema = userSchema.extend({ type: z.string().optional() });

export function isBot({ login, type }: z.infer<typeof actorSchema>): boolean {
  return type === "Bot" || login.endsWith("[bot]");
}

/** `permission` is `write` for a maintainer too, and for a custom role that is built on either. */
export const permissionSchema = z.object({ permission: z.string(), user: actorSchema.nullish() });

export const remarkSchema = z.object({ id, body: text, user: actorSchema.nullable(), in_reply_to_id: id.nullish() });

// The repository is null once a fork has been deleted.
const side = z.object({ sha: commitSchema, ref: z.string(), repo: z.object({ full_name: z.string() }).nullish() });

export const pullSchema = pullSchemaOf(
  side,
  (head, base) => !head.repo || head.repo.full_name !== base.repo?.full_name,
);

export const fileSchema = z.object({ filename: z.string(), previous_filename: z.string().optional(), patch: text });

export const commentSchema = z.object({ id, body: text, html_url: z.string(), user: userSchema.nullable() });

export const reviewCommentSchema = commentSchema.extend({
  node_id: z.string(),
  in_reply_to_id: id.nullish(),
  line: z.number().nullish(),
});

export const reviewSchema = z.object({ id, body: text, state: z.string(), user: userSchema.nullable() });

export const graphqlSchema = z.object({
  data: z.unknown().optional(),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).default([]),
});

export const viewerSchema = z.object({ viewer: userSchema });

const threadPageSchema = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(
    z.object({
      isResolved: z.boolean(),
      isOutdated: z.boolean(),
      comments: z.object({ nodes: z.array(z.object({ id: z.string() })) }),
    }),
  ),
});

export type ThreadPage = z.infer<typeof threadPageSchema>;

export const threadsSchema = z
  .object({ repository: z.object({ pullRequest: z.object({ reviewThreads: threadPageSchema }) }) })
  .transform((data): ThreadPage => data.repository.pullRequest.reviewThreads);
