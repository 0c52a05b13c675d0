import { type Anchor, type Draft, ForgeUnavailable, type Thread } from "../forge.js";
import { Missing, Rejected } from "../shared/failures.js";
import { commentOf, discussionOf, discussionsOf, type MergeRequest, settled } from "./merge-request.js";
import { disarm } from "./quick-actions.js";
import type { DiffRefs } from "./schema.js";

/** A thread goes by its discussion's id, which is all that the webhook of a reply tells. */
export async function listThreads(merge: MergeRequest): Promise<Thread[]> {
  const account = await merge.account();
  const { refs } = await settled(merge);
  return (await discussionsOf(merge)).flatMap(({ id, notes: [first, ...replies] }) => {
    if (!first?.position || first.author?.id !== account) return [];
    const { base_sha, head_sha, new_line, old_line } = first.position;
    // GitLab carries a position over to each new diff for as long as its line is there.
    const outdated = head_sha !== refs?.head_sha || base_sha !== refs?.base_sha;
    const line = outdated ? null : (new_line ?? old_line ?? null);
    const state = { line, outdated, resolved: first.resolved ?? false, answered: replies.length > 0 };
    return [{ ...commentOf(merge, first), id, ...state }];
  });
}

/** One by one: GitLab checks a batch of draft notes only as it publishes them, and then fails half way. */
export async function openThreads(merge: MergeRequest, head: string, drafts: Draft[]): Promise<Draft[]> {
  const { refs } = await settled(merge);
  if (refs?.head_sha !== head) throw new ForgeUnavailable(`Merge request !${merge.number} has moved on from ${head}.`);
  const refused: Draft[] = [];
  for (const draft of drafts) {
    try {
      const fields = { body: disarm(draft.body), position: positionOf(draft.anchor, refs) };
      await merge.client.send(`POST ${merge.path}/discussions`, fields);
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      merge.note(error.message);
      refused.push(draft);
    }
  }
  return refused;
}

/** An added or a deleted line has a number on one side only, and any other on both. Both paths are always needed. */
function positionOf({ path, basePath, side, line, baseLine }: Anchor, refs: DiffRefs): object {
  const number = side === "head" ? { new_line: line, old_line: baseLine } : { old_line: line };
  return { position_type: "text", ...refs, old_path: basePath, new_path: path, ...number };
}

/** Once ours is deleted, a reply heads the discussion, and a maintainer's token could change that too. */
export async function openingNote(merge: MergeRequest, thread: string): Promise<`/${string}`> {
  const [first] = (await discussionOf(merge, thread)).notes;
  if (!first || first.author?.id !== (await merge.account())) throw new Missing("The comment has been deleted.");
  return `${merge.path}/discussions/${thread}/notes/${first.id}`;
}
