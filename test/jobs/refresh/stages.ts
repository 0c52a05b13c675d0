import { giteaConnection } from "../../../src/forges/gitea/connection.js";
import { giteaAccessFrom } from "../../../src/forges/gitea/settings.js";
import { DOCS_BRANCH } from "../../../src/forges/proposals.js";
import { refreshDocs } from "../../../src/jobs/refresh-docs.js";
import { eventually, startGitea } from "../../support/gitea.js";
import { connect } from "../../support/github/connect.js";
import { startGitHub } from "../../support/github/double.js";
import { startGitLab } from "../../support/gitlab/double.js";
import { temporaryFolder } from "../../support/repository.js";

/*
 * A stage is a repository whose `main` holds `files`, with what people can do there without the product. `connection`
 * may push, and `reader` may not. `requests` lists those from the documentation branch, oldest first.
 */

/** What people do with git alone. */
function withGit(author, remote) {
  const { git } = author;
  const tip = (branch = DOCS_BRANCH) => git("ls-remote", remote, `refs/heads/${branch}`).split("\t")[0] || null;
  const checkOut = (branch) => {
    git("fetch", "--quiet", remote, branch);
    git("checkout", "--quiet", "--detach", "FETCH_HEAD");
  };
  /** Gives the push that `change` makes to `main`. */
  const pushOf = async (change) => {
    const before = tip("main");
    await change();
    return { branch: "main", defaultBranch: "main", before, after: tip("main") };
  };
  const edit = (branch, change) => {
    checkOut(branch);
    change();
    git("push", "--quiet", "--force", remote, `HEAD:refs/heads/${branch}`);
  };
  return {
    git,
    tip,
    pushOf,
    edit,
    commit: author.commit,
    push: (files) => pushOf(() => edit("main", () => author.commit(files))),
    deleteBranch: () => git("push", "--quiet", remote, `:${DOCS_BRANCH}`),
    /** The lines that the branch adds, by file. */
    added() {
      checkOut(DOCS_BRANCH);
      const paths = git("diff", "--name-only", "HEAD^").split("\n");
      const linesOf = (path) => git("diff", "HEAD^", "--", path).match(/(?<=^\+)(?!\+\+).*/gm) ?? [];
      return Object.fromEntries(paths.map((path) => [path, linesOf(path).join("\n").trim()]));
    },
  };
}

function onDouble(double, connection, reader) {
  const people = withGit(double.author, double.dir);
  return {
    ...people,
    double,
    connection,
    reader,
    requests: async () => double.proposals.map((request) => ({ ...request })),
    close: () => Object.assign(double.proposals.at(-1), { state: "closed", head: people.tip() }),
    merge: () =>
      people.pushOf(() => {
        const head = people.tip();
        people.edit("main", () => {
          people.git("fetch", "--quiet", double.dir, DOCS_BRANCH);
          people.git("merge", "--squash", head);
          Object.assign(double.proposals.at(-1), { state: "merged", head, mergeCommit: people.commit({}) });
        });
      }),
  };
}

export async function githubStage(files) {
  const github = await startGitHub(files, {});
  return onDouble(github, connect(github, "pushing-token"), connect(github, "read-only-token"));
}

export async function gitlabStage(files) {
  const gitlab = await startGitLab(files, {});
  return onDouble(gitlab, gitlab.connect(), gitlab.connect("reporter-token"));
}

let server;

export async function giteaStage(files) {
  server ??= startGitea().then(async (gitea) => ({ ...gitea, reader: await gitea.user("reader") }));
  const gitea = await server;
  const repository = await gitea.repository(files);
  await repository.grant(gitea.reader, "read");
  const people = withGit(repository.author, `${repository.url.replace("://", `://lab:${gitea.owner.token}@`)}.git`);
  const as = ({ token }) =>
    giteaConnection(giteaAccessFrom({ ...gitea.env, GITEA_TOKEN: token }), repository.path, () => {});
  const requests = async () =>
    (await repository.api("GET", "/pulls?state=all&sort=oldest")).map(({ number, state, merged, body }) => ({
      number,
      body,
      state: merged ? "merged" : state,
    }));
  const last = async () => `/pulls/${(await requests()).at(-1).number}`;
  const merging = async () =>
    repository.api("POST", `${await last()}/merge`, { Do: "squash", head_commit_id: people.tip() }).then(
      () => true,
      () => false,
    );
  return {
    ...people,
    connection: as(gitea.bot),
    reader: as(gitea.reader),
    requests,
    close: async () => repository.api("PATCH", await last(), { state: "closed" }),
    merge: () => people.pushOf(() => eventually(merging, "the request to be mergeable", 30)),
  };
}

/** Runs the job with an empty cache, and no model unless one is given. */
export function refresh({ project, proposals }, push?, { openModel = null, ...more }: any = {}) {
  const job = { project, proposals, cacheRoot: temporaryFolder(), dryRun: false, retryPausesMs: [0], note() {} };
  return refreshDocs({ ...job, modelsFor: () => ({ openModel }), ...more }, push);
}
