import type { Comment, Note, Request } from "../forge.js";
import type { Client } from "../shared/client.js";
import { asWritten, disarm } from "./quick-actions.js";
import {
  type DiffRefs,
  type Discussion,
  discussionSchema,
  type GitLabNote,
  mergeRequestSchema,
  noteSchema,
  requestOf,
} from "./schema.js";

/** What every call about one merge request needs. */
export interface MergeRequest {
  client: Client;
  number: number;
  /** The project's route, and the merge request's. */
  project: `/${string}`;
  path: `/${string}`;
  /** Its page. */
  url: string;
  /** The id of the user that the token writes as. */
  account(): Promise<number>;
  note: Note;
}

/** GitLab makes the diff some time after a push, and until then knows no position in it. A closed one may have none. */
export function settled({ client, path, number }: MergeRequest): Promise<{ request: Request; refs: DiffRefs | null }> {
  return client.poll(`the diff of merge request !${number}`, async () => {
    const { sha, diff_refs: refs, ...fields } = await client.ask(mergeRequestSchema, `GET ${path}`);
    const request = requestOf(fields, sha ?? "");
    return !request.open || (refs && refs.head_sha === sha) ? { request, refs } : null;
  });
}

export function discussionsOf({ client, path }: MergeRequest): Promise<Discussion[]> {
  return client.list(discussionSchema, `GET ${path}/discussions?per_page=100`);
}

export function discussionOf({ client, path }: MergeRequest, id: string): Promise<Discussion> {
  return client.ask(discussionSchema, `GET ${path}/discussions/${id}`);
}

export async function ownAmong(merge: MergeRequest, notes: GitLabNote[]): Promise<Comment[]> {
  const account = await merge.account();
  return notes.filter(({ author }) => author?.id === account).map((note) => commentOf(merge, note));
}

/** Ours that are on no line. A reply turns a note into a discussion, so those count too. */
export async function ownComments(merge: MergeRequest): Promise<Comment[]> {
  const general = (await discussionsOf(merge)).flatMap(({ notes }) => (notes[0]?.position ? [] : notes));
  return ownAmong(merge, general);
}

export async function addComment(merge: MergeRequest, body: string): Promise<Comment> {
  return commentOf(merge, await merge.client.ask(noteSchema, `POST ${merge.path}/notes`, { body: disarm(body) }));
}

export function commentOf({ url }: MergeRequest, { id, body }: GitLabNote): Comment {
  return { id: String(id), body: asWritten(body), url: `${url}#note_${id}` };
}
