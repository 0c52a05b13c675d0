import { z } from "zod";
import type { Comment, Note, Request } from "../forge.js";
import type { Client } from "../shared/client.js";
import { nullIfMissing } from "../shared/failures.js";
import { commentSchema, pullSchema, refsSchema } from "./schema.js";

/** What every call about one pull request needs. */
export interface Pull {
  client: Client;
  number: number;
  /** The repository's route, and the pull request's. */
  repository: `/${string}`;
  path: `/${string}`;
  /** The id of the user that the token writes as. */
  account(): Promise<number>;
  note: Note;
}

/** Gitea names a new head at once. Its diff, its comments and a fork's commits follow the request's ref, which lags. */
export function settled({ client, repository, path, number }: Pull): Promise<Request> {
  return client.poll(`the head of pull request #${number}`, async () => {
    const request = await client.ask(pullSchema, `GET ${path}`);
    if (!request.open) return request;
    const refs = await client.ask(refsSchema, `GET ${repository}/git/refs/pull/${number}/head`).catch(nullIfMissing);
    return refs?.[0]?.object.sha === request.head ? request : null;
  });
}

export async function ownComments({ client, repository, number, account }: Pull): Promise<Comment[]> {
  const ours = await account();
  // This list has no pages.
  const comments = await client.ask(z.array(commentSchema), `GET ${repository}/issues/${number}/comments`);
  return comments.filter(({ user }) => user?.id === ours).map(commentOf);
}

export async function addComment({ client, repository, number }: Pull, body: string): Promise<Comment> {
  return commentOf(await client.ask(commentSchema, `POST ${repository}/issues/${number}/comments`, { body }));
}

export function commentOf({ id, body, html_url }: z.infer<typeof commentSchema>): Comment {
  return { id, body, url: html_url };
}
