import { once } from "node:events";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { afterEach, expect } from "@jest/globals";
import { gitlabConnection } from "../../../src/forges/gitlab/connection.js";
import { gitlabAccessFrom } from "../../../src/forges/gitlab/settings.js";
import { certify } from "../certificate.js";
import { copyCommit, makeBare, tipIn } from "../github/git.js";
import { temporaryFolder, temporaryRepository } from "../repository.js";
import { diffRefsOf, noteOf, requestFieldsOf, startDiscussion, tracePositions, USERS } from "./routes.js";
import { handlerOf } from "./server.js";

const running = [];
afterEach(() => {
  const stopped = running.splice(0);
  for (const { server } of stopped) server.close().closeAllConnections();
  expect(stopped.flatMap(({ state }) => state.violations)).toEqual([]);
});

/**
 * A GitLab on loopback until the test ends, under a sub-path, with one private project in a subgroup. Its `main` holds
 * `base`, and merge request 7 commits `head` on it.
 */
export async function startGitLab(base, head, { fork = false, tls = false } = {}) {
  const root = temporaryFolder();
  const project = { id: 42, path_with_namespace: "lab/team/survey", default_branch: "main" };
  const state: any = {
    root,
    project,
    subPath: "/gitlab",
    dir: join(root, `${project.path_with_namespace}.git`),
    merge: { iid: 7, state: "opened", target: "main", draft: false, fork },
    version: "18.4.1-ee",
    refs: null,
    /** How many more reads of the merge request get the `diff_refs` from before its last push. */
    lateReads: 0,
    nextId: 3_000_000_000,
    proposals: [],
    discussions: [],
    /** The content of each, by its address. */
    uploads: new Map(),
    /** The lines that GitLab would have run. */
    quickActions: [],
    /** Requests as `METHOD /7/path`, failed ones too. */
    reads: [],
    writes: [],
    /** As for the double of GitHub. */
    faults: [],
    violations: [],
    pageSize: 3,
    /** Paths whose diff is withheld. Only a collapsed one takes comments. */
    collapsed: [],
    tooLarge: [],
    /** Paths on which every position gets a 400. */
    refusing: [],
  };
  const server = tls ? createTlsServer(certify(root), handlerOf(state)) : createServer(handlerOf(state));
  await once(server.listen(0, "127.0.0.1"), "listening");
  running.push({ server, state });
  state.url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as any).port}${state.subPath}`;

  makeBare(state.dir);
  const author = temporaryRepository();
  const send = (files, ...refs) => copyCommit(author.dir, author.commit(files), state.dir, ...refs);
  const firstNotes = () => state.discussions.flatMap(({ notes }) => notes.find(({ system }) => !system) ?? []);

  const gitlab = Object.assign(state, {
    author,
    home: `${state.url}/${project.path_with_namespace}`,
    caFile: join(root, "ca.pem"),
    env: { GITLAB_URL: state.url, GITLAB_TOKEN: "bot-token" },
    /** Commits to the merge request. A fork's commits are on no branch of the project. */
    push(files) {
      state.merge.head = send(files, "refs/merge-requests/7/head", ...(fork ? [] : ["refs/heads/feature"]));
      [state.earlierRefs, state.refs] = [state.refs, diffRefsOf(state)];
      tracePositions(state);
      return state.merge.head;
    },
    tip: (branch) => tipIn(state.dir, branch),
    fail: (on, fault) => void state.faults.push({ on, times: 1, ...fault }),
    takeWrites: () => state.writes.splice(0),
    /** The notes that open discussions, on lines and not. */
    inline: () => firstNotes().filter(({ position }) => position),
    general: () => firstNotes().filter(({ position }) => !position),
    /** Writes as a person, on the request or under the note `below`, and returns the webhook's payload. */
    comment(body, { below = undefined, user = USERS.developer } = {}) {
      const note = noteOf(state, user, body, { position: below?.position });
      const holder = below ? state.discussions.find(({ notes }) => notes.includes(below)) : null;
      holder?.notes.push(note);
      const { id: discussion_id } = holder ?? startDiscussion(state, note);
      const type = below ? (below.position ? "DiffNote" : "DiscussionNote") : null;
      const fields = { id: note.id, author_id: user.id, note: body, type, discussion_id, action: "create" };
      return { object_kind: "note", project, merge_request: requestFieldsOf(state), object_attributes: fields };
    },
    mergeEvent: (fields = {}, changes = {}) => ({
      object_kind: "merge_request",
      project,
      object_attributes: {
        ...requestFieldsOf(state),
        last_commit: { id: state.merge.head },
        action: "open",
        ...fields,
      },
      changes,
    }),
    pushEvent: (ref, before, after) => ({ object_kind: "push", project, ref, before, after }),
    /** The product's connection. It notes its pauses and makes none. */
    connect(token = "bot-token") {
      const [notes, pauses] = [[], []];
      const access = gitlabAccessFrom({ ...gitlab.env, GITLAB_TOKEN: token });
      const repository = { id: project.id, path: project.path_with_namespace };
      const pause = async (ms) => pauses.push(ms);
      return { ...gitlabConnection(access, repository, (text) => notes.push(text), pause), notes, pauses };
    },
  });

  send(base, "refs/heads/main");
  author.git("checkout", "--quiet", "-b", "feature");
  gitlab.push(head);
  return gitlab;
}
