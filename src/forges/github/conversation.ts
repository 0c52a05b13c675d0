import type { Note } from "../forge.js";
import type { Conversation } from "../host.js";
import { remembered } from "../shared/client.js";
import { branchSchema } from "../shared/schema.js";
import { accountOf, nullIfDenied } from "./account.js";
import type { Client } from "./client.js";
import { REPOSITORY } from "./pull.js";
import { isBot, permissionSchema, remarkSchema } from "./schema.js";

export function githubConversation(client: Client, number: number, note: Note): Conversation {
  const onRequest = `${REPOSITORY}/issues/${number}/comments`;
  const inline = `${REPOSITORY}/pulls/${number}/comments`;
  const account = remembered(() => accountOf(client));
  return {
    // An event's `author_association` is no such check: it shows a private member as a contributor.
    async mayCommand(username) {
      if (isBot({ login: username })) return false;
      const route = `GET ${REPOSITORY}/collaborators/{username}/permission`;
      const found = await client.ask(permissionSchema, route, { username }).catch(nullIfDenied);
      if (!found) note(`GitHub does not tell this token what ${username} may do.`);
      return !!found && /^(admin|write)$/.test(found.permission) && !(found.user && isBot(found.user));
    },
    async replies({ thread }) {
      const login = await account();
      const comments = await client.list(remarkSchema, `GET ${thread ? inline : onRequest}`);
      return comments
        .filter(({ user, in_reply_to_id }) => user?.login === login && (in_reply_to_id ?? null) === thread)
        .map(({ body }) => body);
    },
    reply: ({ thread }, body) => client.send(`POST ${thread ? `${inline}/${thread}/replies` : onRequest}`, { body }),
    isProtected: async (branch) =>
      (await client.ask(branchSchema, `GET ${REPOSITORY}/branches/{branch}`, { branch })).protected,
  };
}
