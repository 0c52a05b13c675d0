import { giteaConnection } from "../../src/forges/gitea/connection.js";
import { giteaAccessFrom } from "../../src/forges/gitea/settings.js";
import { startGitea } from "../support/gitea.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";
import { startGitLab } from "../support/gitlab/double.js";
import { USERS } from "../support/gitlab/routes.js";

/*
 * A stage is one open request that commits `head` on `base`, with the product's connection to it, and what people can
 * see and do there without the product. `inline` lists the comments that open a thread. `reply` and `comment` return
 * the remark that the forge's webhook would tell. `people` holds authors by what they may do.
 */

export async function githubStage(base, head, { fork = false } = {}) {
  const github = await startGitHub(base, head, { fork });
  const on = (number): any => connect({ env: github.env, pull: { number } }, "pushing-token");
  const openers = () => github.inline.filter(({ replyTo }) => !replyTo);
  const remarkOf = ({ id, body }, thread) => ({ id: String(id), author: "maintainer", body, thread });
  return {
    connection: { project: on(7).project, forge: (number) => on(number).forge, conversation: () => on(7).conversation },
    number: 7,
    base: github.pull.baseWhenOpened,
    head: () => github.pull.head,
    push: github.push,
    tip: github.tip,
    close: () => (github.pull.state = "closed"),
    inline: () => openers().map((comment) => ({ ...comment, side: comment.side === "LEFT" ? "base" : "head" })),
    general: () => github.conversation.map(({ body }) => body),
    resolve: ({ id }) => (openers().find((comment) => comment.id === id).resolved = true),
    reply({ id }, body) {
      const reply = github.reply(openers().find((comment) => comment.id === id));
      return remarkOf(Object.assign(reply, { body }), String(id));
    },
    comment: (body) => remarkOf(github.add("conversation", { body }), null),
    people: () => ({ writers: ["reviewer", "maintainer"], others: ["triager", "nobody", "github-actions[bot]"] }),
  };
}

export async function gitlabStage(base, head, { fork = false } = {}) {
  const gitlab = await startGitLab(base, head, { fork });
  const opener = ({ id }) => gitlab.inline().find((note) => note.id === id);
  const remarkOf = ({ object_attributes: { id, author_id, note, type, discussion_id } }) => ({
    id: String(id),
    author: String(author_id),
    body: note,
    thread: type ? discussion_id : null,
  });
  const ids = (...names) => names.map((name) => String(USERS[name].id));
  return {
    connection: gitlab.connect(),
    number: 7,
    base: gitlab.refs.base_sha,
    head: () => gitlab.merge.head,
    push: gitlab.push,
    tip: gitlab.tip,
    close: () => (gitlab.merge.state = "closed"),
    inline: () =>
      gitlab.inline().map(({ id, body, position: { new_path, new_line, old_line } }) => {
        return { id, body, path: new_path, side: new_line ? "head" : "base", line: new_line ?? old_line };
      }),
    general: () => gitlab.general().map(({ body }) => body),
    resolve: (comment) => (opener(comment).resolved = true),
    reply: (comment, body) => remarkOf(gitlab.comment(body, { below: opener(comment) })),
    comment: (body) => remarkOf(gitlab.comment(body)),
    people: () => ({
      writers: ids("developer", "maintainer"),
      others: ids("reporter", "outsider", "bot", "otherBot", "blocked"),
    }),
  };
}

let server;
/** By their first files. A repository takes most of a second to make, and holds any number of requests. */
const repositories = new Map();

export async function giteaStage(base, head, { fork = false } = {}) {
  server ??= startGitea();
  const gitea = await server;
  if (!repositories.has(base)) repositories.set(base, await gitea.repository(base));
  const repository = repositories.get(base);
  const member = async (role, permission) => {
    const user = await gitea.user(`${role}-${repository.id}`);
    await repository.grant(user, permission);
    return user;
  };
  const pull = await repository.pullRequest(head, fork ? { from: await member("forker", "read") } : {});
  const connection = giteaConnection(giteaAccessFrom(gitea.env), repository.path, () => {});
  const remarkOf = ({ id, body }) => ({ id: String(id), author: gitea.owner.login, body, thread: null });
  return {
    connection,
    number: pull.number,
    base: repository.base,
    head: () => pull.head,
    push: pull.push,
    tip: repository.tip,
    close: () => repository.api("PATCH", `/pulls/${pull.number}`, { state: "closed" }),
    inline: async () =>
      (await pull.inline())
        .filter(({ body }) => /^<!-- codegloss:(thread|suggestion)/.test(body))
        .map((comment) => {
          const { position, original_position } = comment;
          return { ...comment, side: position ? "head" : "base", line: position || original_position };
        }),
    general: async () => (await pull.comments()).map(({ body }) => body),
    resolve: pull.resolve,
    reply: async (comment, body) => remarkOf(await pull.reply(comment, body)),
    comment: async (body) => remarkOf(await pull.comment(body)),
    async people() {
      await repository.grant(gitea.bot, "admin");
      const [writer, reader] = [await member("writer", "write"), await member("reader", "read")];
      return { writers: [writer.login, gitea.owner.login], others: [reader.login, "nobody", gitea.bot.login] };
    },
  };
}
