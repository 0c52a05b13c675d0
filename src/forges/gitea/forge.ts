import { filesIn } from "../diff.js";
import type { Forge } from "../forge.js";
import { deleting, editing } from "../shared/failures.js";
import { asAttachments } from "./pictures.js";
import { addComment, ownComments, type Pull, settled } from "./pull.js";
import { deleteReviewComment, submitReview } from "./reviews.js";
import { listThreads } from "./threads.js";

export function giteaForge(pull: Pull): Forge {
  const { client, repository } = pull;
  const edit = (id: string, body: string): Promise<void> =>
    editing(client.send(`PATCH ${repository}/issues/comments/${id}`, { body }));
  return {
    number: pull.number,
    // Gitea sets no limit of its own.
    maxBodyLength: 65_536,
    suggestionFence: null,
    request: () => settled(pull),
    diff: async () => filesIn(await client.send(`GET ${pull.path}.diff`)),
    threads: () => listThreads(pull),
    comments: () => ownComments(pull),
    async openThreads(head, drafts) {
      await submitReview(pull, head, drafts);
      // Gitea takes a comment on any line.
      return [];
    },
    editThread: edit,
    deleteThread: (id) => deleting(deleteReviewComment(pull, id)),
    addComment: (body) => addComment(pull, body),
    editComment: edit,
    deleteComment: (id) => deleting(client.send(`DELETE ${repository}/issues/comments/${id}`)),
    keepPictures: asAttachments(pull),
  };
}
