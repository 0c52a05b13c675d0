import type { Thread } from "../forge.js";
import { readThreadMarker } from "../marker.js";
import { commentOf, type Pull, settled } from "./pull.js";
import { type ReviewComment, reviewComments } from "./reviews.js";

export type Exchange = [first: ReviewComment, ...replies: ReviewComment[]];

function isSamePlace(a: ReviewComment, b: ReviewComment): boolean {
  return a.path === b.path && a.position === b.position && a.original_position === b.original_position;
}

/**
 * Gitea has no threads, only comments that share a line. A reply from its pages joins the review that it answers,
 * and one from its API is a review of its own.
 */
export async function exchangesOn(pull: Pull): Promise<Exchange[]> {
  const account = await pull.account();
  const exchanges: Exchange[] = [];
  for (const comment of await reviewComments(pull)) {
    const here = exchanges.filter(([first]) => isSamePlace(first, comment));
    const joined =
      here.find((exchange) => exchange.some(({ review }) => review.id === comment.review.id)) ??
      here.findLast(([first]) => first.review.commit_id === comment.review.commit_id);
    const explains = comment.user?.id === account && readThreadMarker(comment.body);
    if (joined && !explains) joined.push(comment);
    else exchanges.push([comment]);
  }
  return exchanges;
}

export async function listThreads(pull: Pull): Promise<Thread[]> {
  const account = await pull.account();
  const { head } = await settled(pull);
  const ours = (await exchangesOn(pull)).filter(([first]) => first.user?.id === account);
  return ours.map(([first, ...replies]) => {
    // Gitea moves no comment with its line, and its API does not say which ones it has folded away as outdated.
    const outdated = first.review.commit_id !== head;
    const line = outdated ? null : first.position || first.original_position;
    return { ...commentOf(first), line, outdated, resolved: !!first.resolver, answered: replies.length > 0 };
  });
}
