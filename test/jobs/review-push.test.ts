import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { usingMirror } from "../../src/jobs/mirrors.js";
import { reviewPush } from "../../src/jobs/review-push.js";
import { mirrorOf, mirrorsIn } from "../../src/jobs/workspace.js";
import { connect } from "../support/github/connect.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { temporaryFolder } from "../support/repository.js";

const GONE = "f".repeat(40);
const file = (name) => ({ [`R/${name}.R`]: `${name} <- function(x) ${name}_of(x)\n` });

async function pushed(github, branch, before, after) {
  const { project, note, notes } = connect(github);
  const job = { project, note, cacheRoot: temporaryFolder(), modelsFor: () => ({ openModel: null }) };
  const report = await reviewPush(job, { branch, before, after, defaultBranch: "main" });
  expect([...github.reads, ...github.writes]).toEqual([]);
  return { changes: report.changes.map(({ name, status }) => `${status} ${name}`).sort(), notes };
}

test("a push is explained from its previous commit to its last", async () => {
  const github = await startGitHub(BASE, HEAD);
  const before = github.pull.head;
  github.push(file("one"));
  const { changes } = await pushed(github, "feature", before, github.push(file("two")));
  expect(changes).toEqual(["added one", "added two"]);
});

test("a new branch is compared with the default branch", async () => {
  const github = await startGitHub(BASE, HEAD);
  github.pushToMain(file("one"));
  expect(await pushed(github, "feature", null, github.pull.head)).toEqual({
    changes: ["modified drop_minors"],
    notes: [],
  });
});

test("in a repository's first push everything is new", async () => {
  const github = await startGitHub(BASE, HEAD);
  const { changes } = await pushed(github, "main", null, github.pushToMain(file("one")));
  expect(changes).toEqual(["added drop_minors", "added library", "added one"]);
});

test("a forced push is explained from where the histories part", async () => {
  const github = await startGitHub(BASE, HEAD);
  const before = github.pull.head;
  expect((await pushed(github, "feature", before, github.forcePush(file("one")))).changes).toEqual(["added one"]);
});

test("a forced push whose previous commit is gone says what it is compared with", async () => {
  const github = await startGitHub(BASE, HEAD);
  expect(await pushed(github, "feature", GONE, github.push(file("one")))).toEqual({
    changes: ["added one", "modified drop_minors"],
    notes: [expect.stringMatching(/compared with main/)],
  });
  expect(await pushed(github, "main", GONE, github.pushToMain(file("two")))).toEqual({
    changes: ["added two"],
    notes: [expect.stringMatching(/compared with the parent/)],
  });
});

test("outside the server, mirrors stay under their cap, and one that a job is using is kept", async () => {
  const cacheRoot = temporaryFolder();
  const mirrors = () => readdirSync(mirrorsIn(cacheRoot)).map((name) => join(mirrorsIn(cacheRoot), name));
  async function review() {
    const github = await startGitHub({ ...BASE, "noise.bin": randomBytes(400_000) }, HEAD);
    const { project, note } = connect(github);
    const job = { project, note, cacheRoot, mirrorBytes: 600_000, modelsFor: () => ({ openModel: null }) };
    await reviewPush(job, { branch: "feature", before: null, after: github.pull.head, defaultBranch: "main" });
    return mirrorOf(cacheRoot, project);
  }
  await review();
  const second = await review();
  expect(mirrors()).toEqual([second]);
  await usingMirror(second, review);
  expect(mirrors()).toEqual([second]);
});
