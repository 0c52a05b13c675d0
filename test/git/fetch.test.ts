import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { fetchCommit, seedFrom } from "../../src/git/fetch.js";
import { startGitHub } from "../support/github/double.js";
import { gitIn } from "../support/github/git.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { temporaryFolder } from "../support/repository.js";

const remoteOf = (github, password = "workflow-token") => ({ url: `${github.home}.git`, username: "x", password });
const newMirror = () => join(temporaryFolder(), "git", "mirror.git");

test("commits are fetched by name or id, at once, and the token is nowhere on disk", async () => {
  const github = await startGitHub(BASE, HEAD, { fork: true });
  const [dir, remote] = [newMirror(), remoteOf(github)];
  const commits = await Promise.all([
    fetchCommit(dir, remote, "refs/heads/main", "base"),
    fetchCommit(dir, remote, github.pull.head, "head"),
  ]);
  expect(commits).toEqual([github.pull.baseWhenOpened, github.pull.head]);

  const paths = readdirSync(dir, { recursive: true }).map((name) => join(dir, String(name)));
  const contents = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "latin1"));
  expect(contents.join()).not.toMatch(new RegExp(`workflow-token|${btoa("x:workflow-token")}`));
});

test("a token that git may not use is named as the cause, and not shown", async () => {
  const github = await startGitHub(BASE, HEAD);
  await expect(fetchCommit(newMirror(), remoteOf(github, "expired"), "refs/heads/main", "base")).rejects.toThrow(
    `Cannot fetch refs/heads/main from ${github.home}.git: the token may not read it. It needs read access to the contents.`,
  );
});

test("a full clone seeds the repository; a shallow one or a plain folder does not", async () => {
  const github = await startGitHub(BASE, HEAD);
  const [dir, shallow] = [newMirror(), temporaryFolder()];
  gitIn(shallow, "clone", "--quiet", "--depth=1", `file://${github.dir}`, ".");
  await seedFrom(dir, shallow);
  await seedFrom(dir, temporaryFolder());
  expect(existsSync(dir)).toBe(false);

  await seedFrom(dir, github.author.dir);
  expect(gitIn(dir, "rev-list", "--count", github.pull.head).trim()).toBe("2");
});
