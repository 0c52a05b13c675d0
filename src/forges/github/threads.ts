import type { Thread } from "../forge.js";
import { nullIfDenied } from "./account.js";
import type { Pull } from "./pull.js";
import { reviewCommentSchema, type ThreadPage, threadsSchema } from "./schema.js";

const THREADS = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { isResolved isOutdated comments(first: 1) { nodes { id } } }
      }
    }
  }
}`;

export async function listThreads(pull: Pull): Promise<Thread[]> {
  const account = await pull.account();
  const comments = await pull.client.list(reviewCommentSchema, `GET ${pull.path}/comments`);
  const ours = comments.filter((comment) => comment.user?.login === account && !comment.in_reply_to_id);
  if (ours.length === 0) return [];

  const answered = new Set(comments.map((comment) => comment.in_reply_to_id));
  const states = await threadStates(pull).catch(nullIfDenied);
  if (!states) pull.note("The token may not use GitHub's GraphQL API, so resolved threads are taken for open ones.");
  return ours.map(({ id, node_id, body, html_url, line }) => {
    const state = states?.find((thread) => thread.comments.nodes[0]?.id === node_id);
    return {
      id,
      body,
      url: html_url,
      line: line ?? null,
      outdated: state?.isOutdated ?? !line,
      resolved: state?.isResolved ?? false,
      answered: answered.has(id),
    };
  });
}

/** Only GraphQL tells whether a thread is resolved. */
async function threadStates({ client, owner, repo, number }: Pull): Promise<ThreadPage["nodes"]> {
  const states: ThreadPage["nodes"] = [];
  let after: string | null = null;
  do {
    const page: ThreadPage = await client.query(threadsSchema, THREADS, { owner, repo, number, after });
    states.push(...page.nodes);
    after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null;
  } while (after);
  return states;
}
