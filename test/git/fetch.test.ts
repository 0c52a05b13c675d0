import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { fetchCommit, seedFrom } from "../../src/git/fetch.js";
import { startGitHub } from "../support/github/double.js";
import { gitIn } from "../support/github/git.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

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

const emptied = (pattern) => (dir) => {
  const paths = readdirSync(dir, { recursive: true, encoding: "utf8" }).filter((path) => pattern.test(path));
  for (const path of paths) {
    rmSync(join(dir, path));
    writeFileSync(join(dir, path), "");
  }
};

test.each([
  ["empty objects", emptied(/^objects.\w\w.\w{38}$/)],
  ["no objects", (dir) => rmSync(join(dir, "objects"), { recursive: true })],
  ["an empty ref", emptied(/^refs.codegloss.base$/)],
  ["an empty HEAD", emptied(/^HEAD$/)],
  ["a config that is cut short", (dir) => writeFileSync(join(dir, "config"), "[co")],
  ["a killed fetch's lock", (dir) => writeFileSync(join(dir, "refs/codegloss/base.lock"), "")],
])("a mirror with %s is made whole, and a repository above it is left alone", async (_, spoil) => {
  const [origin, above] = [temporaryRepository(), temporaryRepository()];
  const dir = join(above.dir, "mirror.git");
  const fetched = () => fetchCommit(dir, { url: origin.dir, username: "", password: "" }, "refs/heads/main", "base");
  origin.commit({ "a.R": "1\n" });
  await fetched();
  spoil(dir);
  const next = origin.commit({ "b.R": "2\n" });
  expect(await fetched()).toBe(next);
  expect(gitIn(dir, "--git-dir=.", "show", `${next}:a.R`).trim()).toBe("1");
  expect(above.git("for-each-ref")).toBe("");
});
