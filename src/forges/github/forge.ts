import { changedLinesOf } from "../anchor.js";
import { type Comment, type Forge, ForgeDenied, ForgeUnavailable, type Note } from "../forge.js";
import { remembered } from "../shared/client.js";
import { accountOf, nullIfDenied } from "./account.js";
import type { Client } from "./client.js";
import { asCommit } from "./pictures.js";
import { type Pull, REPOSITORY } from "./pull.js";
import { submitReview } from "./review.js";
import { commentSchema, fileSchema, pullSchema } from "./schema.js";
import { listThreads } from "./threads.js";

export function githubForge(client: Client, place: { owner: string; repo: string; number: number }, note: Note): Forge {
  const account = remembered(() => accountOf(client));
  const { owner, repo, number } = place;
  const pull: Pull = { client, owner, repo, number, path: `${REPOSITORY}/pulls/${number}`, account, note };
  const conversation = `${REPOSITORY}/issues/${number}/comments`;

  /** GitHub answers 404 both for a comment that someone has just deleted and to some tokens that may not write. */
  async function change(method: "PATCH" | "DELETE", path: string, fields: { body?: string }): Promise<void> {
    try {
      await client.send(`${method} ${REPOSITORY}/${path}`, fields);
    } catch (error) {
      if (!(error instanceof ForgeDenied)) throw error;
      const exists = await client.ask(commentSchema, `GET ${REPOSITORY}/${path}`).catch(nullIfDenied);
      if (exists) throw error;
      if (method === "PATCH") throw new ForgeUnavailable("A comment was deleted while codegloss was editing it.");
    }
  }

  return {
    number,
    maxBodyLength: 65_536,
    request: () => client.ask(pullSchema, `GET ${pull.path}`),
    async diff() {
      const files = await client.list(fileSchema, `GET ${pull.path}/files`);
      return files.map(({ filename, previous_filename, patch }) => ({
        path: filename,
        basePath: previous_filename ?? filename,
        ...changedLinesOf(patch),
      }));
    },
    threads: () => listThreads(pull),
    async comments() {
      const ours = await account();
      const comments = await client.list(commentSchema, `GET ${conversation}`);
      return comments.filter((comment) => comment.user?.login === ours).map(commentOf);
    },
    openThreads: (head, drafts) => submitReview(pull, head, drafts),
    editThread: (id, body) => change("PATCH", `pulls/comments/${id}`, { body }),
    deleteThread: (id) => change("DELETE", `pulls/comments/${id}`, {}),
    addComment: async (body) => commentOf(await client.ask(commentSchema, `POST ${conversation}`, { body })),
    editComment: (id, body) => change("PATCH", `issues/comments/${id}`, { body }),
    deleteComment: (id) => change("DELETE", `issues/comments/${id}`, {}),
    keepPictures: asCommit(number),
  };
}

function commentOf({ id, body, html_url }: { id: string; body: string; html_url: string }): Comment {
  return { id, body, url: html_url };
}
