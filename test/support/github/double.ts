import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { afterEach, expect } from "@jest/globals";
import { certify } from "../certificate.js";
import { temporaryFolder, temporaryRepository } from "../repository.js";
import { copyCommit, makeBare, tipIn } from "./git.js";
import { pullReply, userOf } from "./routes.js";
import { handlerOf } from "./server.js";

const running = [];
afterEach(() => {
  const stopped = running.splice(0);
  for (const { server } of stopped) server.close().closeAllConnections();
  expect(stopped.flatMap(({ state }) => state.violations)).toEqual([]);
});

/**
 * A GitHub on loopback until the test ends, with one private repository. Its `main` holds `base`, and pull request 7
 * commits `head` on it. A request or reply that breaks GitHub's OpenAPI description fails the test.
 */
export async function startGitHub(base, head, { enterprise = false, fork = false, tls = false } = {}) {
  const root = temporaryFolder();
  const fullName = "lab/survey";
  const state: any = {
    root,
    fullName,
    dir: join(root, `${fullName}.git`),
    pull: { number: 7, state: "open", base: "main", fork },
    nextId: 3_000_000_000,
    /** The pull requests that were opened through the API. Their `state` may also be `merged`. */
    proposals: [],
    /** The setting "Allow GitHub Actions to create and approve pull requests". */
    actionsMayOpen: true,
    reviews: [],
    inline: [],
    conversation: [],
    /** Requests as `METHOD /path`, failed ones too. A git push that was let in is `PUSH ref`. */
    reads: [],
    writes: [],
    /** Each is `{ on, times, status, message, headers, afterWriting, meanwhile }`. The status may be "hang up". */
    faults: [],
    violations: [],
    pageSize: 100,
    /** Paths that are listed with no patch, as large files are. */
    withoutPatch: [],
    /** The status with which the list of files gives up, as it does on a diff that takes too long. */
    diffTooSlow: 0,
    /** Reasons for which the next pushes are rejected, one each. */
    pushRejections: [],
    /** Each GraphQL request's body, with the reply. */
    queries: [],
    /** Paths on which every comment gets a 422, whatever their patch says. */
    unresolvable: [],
    /** By login. Anyone else is no user. */
    roles: { reviewer: "write", maintainer: "maintain", triager: "triage", outsider: "none" },
    /** As the API tells it. A push is let in all the same, as for a token that is exempt. */
    protectedBranches: [],
  };
  const server = tls ? createTlsServer(certify(root), handlerOf(state)) : createServer(handlerOf(state));
  await once(server.listen(0, "127.0.0.1"), "listening");
  running.push({ server, state });
  state.serverUrl = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as any).port}`;
  state.apiUrl = state.serverUrl + (enterprise ? "/api/v3" : "");
  state.graphqlUrl = state.serverUrl + (enterprise ? "/api/graphql" : "/graphql");
  state.home = `${state.serverUrl}/${fullName}`;

  makeBare(state.dir);
  const author = temporaryRepository();
  const send = (files, ...refs) => copyCommit(author.dir, author.commit(files), state.dir, ...refs);

  const github = Object.assign(state, {
    /** A clone that stands on the pull request's branch. */
    author,
    caFile: join(root, "ca.pem"),
    /** Commits to the pull request. A fork's commits are on no branch of the repository. */
    push(files) {
      state.pull.head = send(files, "refs/pull/7/head", ...(fork ? [] : ["refs/heads/feature"]));
      return state.pull.head;
    },
    /** Replaces the pull request's commits with one on top of `main`. */
    forcePush(files) {
      author.git("reset", "--quiet", "--hard", "main");
      return github.push(files);
    },
    pushToMain(files) {
      author.git("checkout", "--quiet", "main");
      const commit = send(files, "refs/heads/main");
      author.git("checkout", "--quiet", "feature");
      return commit;
    },
    tip: (branch) => tipIn(state.dir, branch),
    fail(on, fault) {
      state.faults.push({ on, times: 1, ...fault });
    },
    /** Adds to `reviews`, `inline` or `conversation` as someone else would. */
    add(list, fields) {
      state[list].push({ id: state.nextId++, login: "reviewer", ...fields });
      return state[list].at(-1);
    },
    reply: (comment) =>
      github.add("inline", { ...comment, id: state.nextId++, login: "reviewer", body: "Why?", replyTo: comment.id }),
    /** Someone comments on the pull request, or in the thread under `root`. Gives the event's name and payload. */
    say(body, { login = "reviewer", root = undefined } = {}) {
      const { id } = root
        ? Object.assign(github.reply(root), { login, body })
        : github.add("conversation", { login, body });
      const comment = { id, node_id: `C_${id}`, body, user: userOf(login), in_reply_to_id: root?.id };
      return root
        ? ["pull_request_review_comment", { action: "created", comment, pull_request: pullReply(state) }]
        : ["issue_comment", { action: "created", comment, issue: { number: 7, pull_request: { url: "" } } }];
    },
    /** The writes since the last call. */
    takeWrites: () => state.writes.splice(0),
    pullEvent: () => ({ action: "synchronize", number: 7, pull_request: pullReply(state) }),
    pushEvent: (ref, before, after) => ({ ref, before, after, repository: { default_branch: "main" } }),
    eventFile(event) {
      const path = join(temporaryFolder(), "event.json");
      writeFileSync(path, JSON.stringify(event));
      return path;
    },
    env: {
      GITHUB_REPOSITORY: fullName,
      GITHUB_SERVER_URL: state.serverUrl,
      GITHUB_API_URL: state.apiUrl,
      GITHUB_GRAPHQL_URL: state.graphqlUrl,
      CODEGLOSS_PACE_WRITES: "false",
    },
  });

  state.pull.baseWhenOpened = send(base, "refs/heads/main");
  author.git("checkout", "--quiet", "-b", "feature");
  github.push(head);
  return github;
}
