import type { Conversation } from "../host.js";
import { nullIfMissing } from "../shared/failures.js";
import { branchSchema } from "../shared/schema.js";
import { addComment, discussionOf, type MergeRequest, ownAmong, ownComments } from "./merge-request.js";
import { disarm } from "./quick-actions.js";
import { memberSchema, userSchema } from "./schema.js";

/** The least role that may push. */
const DEVELOPER = 30;

/** An author is a user's id, which cannot pass to someone else as a name can. */
export function gitlabConversation(merge: MergeRequest): Conversation {
  const { client, project, path } = merge;
  return {
    async mayCommand(author) {
      if (!/^\d+$/.test(author) || Number(author) === (await merge.account())) return false;
      // `all` counts the members of the groups above the project.
      const member = await client.ask(memberSchema, `GET ${project}/members/all/${author}`).catch(nullIfMissing);
      if (!member || member.access_level < DEVELOPER || member.membership_state !== "active") return false;
      const user = await client.ask(userSchema, `GET /users/${author}`).catch(nullIfMissing);
      return user?.state === "active" && !user.bot;
    },
    async replies({ thread }) {
      const ours = thread ? ownAmong(merge, (await discussionOf(merge, thread)).notes) : ownComments(merge);
      return (await ours).map(({ body }) => body);
    },
    async reply({ thread }, body) {
      if (thread) await client.send(`POST ${path}/discussions/${thread}/notes`, { body: disarm(body) });
      else await addComment(merge, body);
    },
    isProtected: async (branch) =>
      (await client.ask(branchSchema, `GET ${project}/repository/branches/${encodeURIComponent(branch)}`)).protected,
  };
}
