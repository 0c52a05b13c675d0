import { ForgeDenied } from "../forge.js";
import type { Conversation, Remark } from "../host.js";
import { nullIfMissing } from "../shared/failures.js";
import { addComment, ownComments, type Pull, settled } from "./pull.js";
import { submitReview } from "./reviews.js";
import { permissionSchema } from "./schema.js";
import { type Exchange, exchangesOn } from "./threads.js";

const MAY_PUSH = ["write", "admin", "owner"];

/** An author is a login. */
export function giteaConversation(pull: Pull): Conversation {
  const exchangeOf = async ({ id }: Remark): Promise<Exchange | undefined> =>
    (await exchangesOn(pull)).find((exchange) => exchange.some((comment) => comment.id === id));
  return {
    mayCommand: (author) => mayCommand(pull, author),
    threadOf: async (remark) => (await exchangeOf(remark))?.[0].id ?? null,
    async replies(remark) {
      const account = await pull.account();
      const inline = (await exchangeOf(remark))?.filter(({ user }) => user?.id === account) ?? [];
      return [...inline, ...(await ownComments(pull))].map(({ body }) => body);
    },
    async reply(remark, body) {
      const [first] = (await exchangeOf(remark)) ?? [];
      const { head } = await settled(pull);
      // The API can only comment on the same line anew, and after a push that line may hold other code.
      if (first?.review.commit_id === head) {
        const { path, position, original_position } = first;
        const anchor = { path, side: position ? "head" : "base", line: position || original_position } as const;
        if (await submitReview(pull, head, [{ anchor, body }])) return;
      }
      await addComment(pull, body);
    },
  };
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
