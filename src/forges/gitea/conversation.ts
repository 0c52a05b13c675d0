import { ForgeDenied } from "../forge.js";
import type { Conversation } from "../host.js";
import { nullIfMissing } from "../shared/failures.js";
import { encodePath } from "../shared/links.js";
import { branchSchema } from "../shared/schema.js";
import { addComment, ownComments, type Pull, settled } from "./pull.js";
import { submitReview } from "./reviews.js";
import { permissionSchema } from "./schema.js";
import { type Exchange, exchangesOn } from "./threads.js";

const MAY_PUSH = ["write", "admin", "owner"];

/** An author is a login. */
export function giteaConversation(pull: Pull): Conversation {
  const exchangeWith = async (id: string | null): Promise<Exchange | undefined> =>
    id ? (await exchangesOn(pull)).find((exchange) => exchange.some((comment) => comment.id === id)) : undefined;
  const onRequest = async (): Promise<string[]> => (await ownComments(pull)).map(({ body }) => body);
  /** The API can only comment anew on a line's number, and after a push that line may hold other code. */
  const takesReplies = async ([first]: Exchange): Promise<boolean> =>
    first.review.commit_id === (await settled(pull)).head;

  return {
    mayCommand: (author) => mayCommand(pull, author),
    threadOf: async ({ id }) => (await exchangeWith(id))?.[0].id ?? null,
    async replies({ thread }) {
      const exchange = await exchangeWith(thread);
      if (!exchange) return onRequest();
      const account = await pull.account();
      const inline = exchange.filter(({ user }) => user?.id === account).map(({ body }) => body);
      return (await takesReplies(exchange)) ? inline : [...inline, ...(await onRequest())];
    },
    async reply({ thread }, body) {
      const exchange = await exchangeWith(thread);
      if (exchange && (await takesReplies(exchange))) await replyOnLine(pull, exchange, body);
      // What a review must honour has been written on the request already.
      else if (!thread || !(await onRequest()).includes(body)) await addComment(pull, body);
    },
    isProtected: async (branch) =>
      (await pull.client.ask(branchSchema, `GET ${pull.repository}/branches/${encodePath(branch)}`)).protected,
  };
}

async function replyOnLine(pull: Pull, [first]: Exchange, body: string): Promise<void> {
  const { path, position, original_position, review } = first;
  const anchor = { path, side: position ? "head" : "base", line: position || original_position } as const;
  const isPosted = await submitReview(pull, review.commit_id, [{ anchor, body }]);
  if (!isPosted) throw new ForgeDenied("A pending review is in the way.");
}

async function mayCommand({ client, repository, account, note }: Pull, author: string): Promise<boolean> {
  if (!/^\w[\w.-]*$/.test(author)) return false;
  try {
    const route = `GET ${repository}/collaborators/${author}/permission` as const;
    const found = await client.ask(permissionSchema, route).catch(nullIfMissing);
    // Gitea's own accounts, such as that of its Actions, have negative ids.
    return !!found && MAY_PUSH.includes(found.permission) && found.user.id > 0 && found.user.id !== (await account());
  } catch (error) {
    if (!(error instanceof ForgeDenied)) throw error;
    note(
      "Gitea tells only a repository's administrators who may push. To take commands, make the token's account one.",
    );
    return false;
  }
}
