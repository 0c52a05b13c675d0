import { z } from "zod";
import type { Anchor } from "../forge.js";
import { hasMarker } from "../marker.js";
import { Missing, Unsupported } from "../shared/failures.js";
import type { Pull } from "./pull.js";
import { type LineComment, lineCommentSchema, type Review, reviewSchema } from "./schema.js";

const WITHDRAWN = "This note by codegloss no longer applies.";

export type ReviewComment = LineComment & { review: Review };

export interface LineDraft {
  anchor: Pick<Anchor, "path" | "side" | "line">;
  body: string;
}

function reviewsOf({ client, path }: Pull): Promise<Review[]> {
  return client.list(reviewSchema, `GET ${path}/reviews?limit=50`);
}

function commentsIn({ client, path }: Pull, review: Review): Promise<LineComment[]> {
  return client.ask(z.array(lineCommentSchema), `GET ${path}/reviews/${review.id}/comments`);
}

/** Everyone's submitted comments on lines, oldest first. Gitea lists them only by review. */
export async function reviewComments(pull: Pull): Promise<ReviewComment[]> {
  const all: ReviewComment[] = [];
  for (const review of await reviewsOf(pull)) {
    if (review.state === "PENDING" || review.comments_count === 0) continue;
    all.push(...(await commentsIn(pull, review)).map((comment) => ({ ...comment, review })));
  }
  return all.sort((a, b) => Number(a.id) - Number(b.id));
}

/** Posts the drafts as one review, so that readers are notified once. False if a pending review is in the way. */
export async function submitReview(pull: Pull, head: string, drafts: LineDraft[]): Promise<boolean> {
  if (!(await clearPendingReview(pull))) return false;
  const comments = drafts.map(({ anchor: { path, side, line }, body }) => ({
    path,
    body,
    [side === "head" ? "new_position" : "old_position"]: line,
  }));
  await pull.client.send(`POST ${pull.path}/reviews`, { event: "COMMENT", commit_id: head, body: "", comments });
  return true;
}

/** Gitea would submit the account's pending comments with ours: those of a post that failed half way, or a person's. */
async function clearPendingReview(pull: Pull): Promise<boolean> {
  const account = await pull.account();
  const pending = (await reviewsOf(pull)).find(({ state, user }) => state === "PENDING" && user?.id === account);
  if (!pending) return true;
  const isOurs = (await commentsIn(pull, pending)).every(({ body }) => hasMarker(body));
  if (isOurs) await pull.client.send(`DELETE ${pull.path}/reviews/${pending.id}`);
  else pull.note(`${pending.user?.login} has a pending review here. Submit or discard it to get comments on lines.`);
  return isOurs;
}

/** A review's last comment takes the review with it, which would otherwise stay on the page with nothing to say. */
export async function deleteReviewComment(pull: Pull, id: string): Promise<void> {
  const review = (await reviewComments(pull)).find((comment) => comment.id === id)?.review;
  if (!review) return;
  const isLast = review.comments_count === 1 && review.body === "" && review.state === "COMMENT";
  const { client, path, repository } = pull;
  if (isLast) return void (await client.send(`DELETE ${path}/reviews/${review.id}`));
  await client.send(`DELETE ${repository}/issues/comments/${id}`);
  // Forgejo, and some versions of Gitea, answer that with success and keep a comment that is on a line.
  if (!(await commentsIn(pull, review)).some((comment) => comment.id === id)) return;
  // Only Forgejo has this route. Without it, the comment can only lose its text and its marker.
  await client.send(`DELETE ${path}/reviews/${review.id}/comments/${id}`).catch((error: unknown) => {
    if (!(error instanceof Unsupported || error instanceof Missing)) throw error;
    return client.send(`PATCH ${repository}/issues/comments/${id}`, { body: WITHDRAWN });
  });
}
