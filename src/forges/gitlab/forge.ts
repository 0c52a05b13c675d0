import { changedLinesOf } from "../anchor.js";
import type { Forge } from "../forge.js";
import { deleting, editing, Missing } from "../shared/failures.js";
import { addComment, type MergeRequest, ownComments, settled } from "./merge-request.js";
import { asUploads } from "./pictures.js";
import { disarm } from "./quick-actions.js";
import { fileSchema } from "./schema.js";
import { listThreads, openingNote, openThreads } from "./threads.js";
import { assertRecent } from "./version.js";

/** GitLab takes a greater number for this one without a word, and so would leave old lines standing. */
const MOST_LINES_ABOVE = 100;

export function gitlabForge(merge: MergeRequest): Forge {
  const { client, path } = merge;
  const edit = (note: `/${string}`, body: string): Promise<string> =>
    client.send(`PUT ${note}`, { body: disarm(body) });
  return {
    number: merge.number,
    // Half of GitLab's limit, which leaves room for what `disarm` adds.
    maxBodyLength: 500_000,
    suggestionFence: (above) => (above <= MOST_LINES_ABOVE ? `suggestion:-${above}+0` : null),
    takesAnyLine: true,
    request: async () => (await settled(merge)).request,
    async diff() {
      await settled(merge);
      // Some versions answer 500 to pages of more than 30.
      const files = await client.list(fileSchema, `GET ${path}/diffs?per_page=20`).catch(async (error: unknown) => {
        if (error instanceof Missing) await assertRecent(client);
        throw error;
      });
      return files.map(({ old_path, new_path, diff, too_large }) => ({
        path: new_path,
        basePath: old_path,
        ...changedLinesOf(diff ?? ""),
        spans: diff ? [[1, Number.POSITIVE_INFINITY]] : [],
        folded: !diff && !too_large,
      }));
    },
    threads: () => listThreads(merge),
    comments: () => ownComments(merge),
    openThreads: (head, drafts) => openThreads(merge, head, drafts),
    editThread: (id, body) => editing(openingNote(merge, id).then((note) => edit(note, body))),
    deleteThread: (id) => deleting(openingNote(merge, id).then((note) => client.send(`DELETE ${note}`))),
    addComment: (body) => addComment(merge, body),
    editComment: (id, body) => editing(edit(`${path}/notes/${id}`, body)),
    deleteComment: (id) => deleting(client.send(`DELETE ${path}/notes/${id}`)),
    keepPictures: asUploads(merge),
  };
}
