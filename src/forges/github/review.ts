import type { Draft } from "../forge.js";
import { hasMarker, writeMarker } from "../marker.js";
import { Rejected } from "../shared/failures.js";
import type { Pull } from "./pull.js";
import { commentSchema, reviewSchema } from "./schema.js";

/** Posts the drafts as one review, so that readers are notified once. Returns those that GitHub refuses. */
export async function submitReview(pull: Pull, head: string, drafts: Draft[]): Promise<Draft[]> {
  if (!(await clearPendingReview(pull))) {
    pull.note(
      `${await pull.account()} has a pending review here that is not codegloss's, and GitHub allows only one. ` +
        "Submit or discard it to get inline comments. Until then they are in the summary.",
    );
    return [];
  }
  // A submitted review cannot be deleted, so its body says nothing that a later push could make false.
  const body = `${writeMarker("review", {})}\nNotes by codegloss on the changes up to ${head.slice(0, 7)}.`;
  const review = { commit_id: head, event: "COMMENT", body, comments: drafts.map(commentOf) };
  if (await accepted(pull, "reviews", review)) return [];

  // One bad anchor rejects the whole review, and GitHub does not say which.
  if (drafts.length === 1) return drafts;
  const refused: Draft[] = [];
  for (const draft of drafts) {
    if (!(await accepted(pull, "comments", { commit_id: head, ...commentOf(draft) }))) refused.push(draft);
  }
  return refused;
}

function commentOf({ anchor, body }: Draft): Record<string, unknown> {
  const { path, line, startLine } = anchor;
  const side = anchor.side === "head" ? "RIGHT" : "LEFT";
  return { path, line, side, body, ...(startLine && { start_line: startLine, start_side: side }) };
}

async function accepted(pull: Pull, collection: string, fields: Record<string, unknown>): Promise<boolean> {
  try {
    await pull.client.send(`POST ${pull.path}/${collection}`, fields);
    return true;
  } catch (error) {
    if (!(error instanceof Rejected)) throw error;
    pull.note(error.message);
    return false;
  }
}

/** False if one stays: the account may be a person's, or shared with other workflows, whose draft is not ours to drop. */
async function clearPendingReview({ client, path, account }: Pull): Promise<boolean> {
  const login = await account();
  const reviews = await client.list(reviewSchema, `GET ${path}/reviews`);
  const pending = reviews.find((review) => review.state === "PENDING" && review.user?.login === login);
  if (!pending) return true;

  const comments = await client.list(commentSchema, `GET ${path}/reviews/${pending.id}/comments`);
  if (![pending, ...comments].every(({ body }) => body === "" || hasMarker(body))) return false;
  await client.send(`DELETE ${path}/reviews/${pending.id}`);
  return true;
}
