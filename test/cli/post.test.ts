import { expect, test } from "@jest/globals";
import { targetOf } from "../../src/cli/post-target.js";
import { UsageError } from "../../src/errors.js";
import { packagePath } from "../../src/package-files.js";
import { codegloss } from "../support/cli.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, HEAD } from "../support/github/samples.js";
import { startGitLab } from "../support/gitlab/double.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder } from "../support/repository.js";

function post(github, flags, variables = {}) {
  const args = ["review", "--post", "--model", "none", "--format", "json", "--cache-dir", temporaryFolder(), ...flags];
  const env = { PATH: process.env.PATH, ...github.env, GITHUB_TOKEN: "personal-token", ...variables };
  return runProgram(process.execPath, [packagePath("dist/src/cli/main.js"), ...args], { cwd: github.author.dir, env });
}

test("review --post comments on the pull request and prints the report", async () => {
  const github = await startGitHub(BASE, HEAD);
  const { code, stdout, stderr } = await post(github, ["--pr", "7"]);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ head: github.pull.head, changes: [{ name: "drop_minors" }] });
  expect(stderr).toContain(`${github.home}/pull/7#issuecomment-`);
  expect(github.inline).toMatchObject([{ login: "maintainer", path: "R/clean.R" }]);
});

test("review --post --dry-run finds the pull request in the workflow's event, and writes nothing", async () => {
  const github = await startGitHub(BASE, HEAD);
  const { code, stderr } = await post(github, ["--dry-run"], {
    GITHUB_EVENT_PATH: github.eventFile(github.pullEvent()),
  });
  expect([code, github.writes]).toEqual([0, []]);
  expect(stderr).toContain("Would comment on R/clean.R:1.");
});

test.each([
  [["--pr", "7"], { GITHUB_TOKEN: "" }, "GITHUB_TOKEN must be set"],
  [["--pr", "7", "--unsandboxed", "--run-forks"], {}, "runs only in the sandbox"],
  [[], {}, "Give --pr NUMBER"],
  [["--pr", "8"], {}, "lab/survey#8 does not exist"],
])("review --post %j with %j exits with 2 and one line", async (flags, variables, message) => {
  const { code, stderr } = await post(await startGitHub(BASE, HEAD), flags, variables);
  expect([code, stderr.trim().split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});

test("review --post finds a GitLab project by its path, and says when the token may only read", async () => {
  const gitlab = await startGitLab(BASE, HEAD);
  const variables = { ...gitlab.env, GITLAB_PROJECT: "lab/team/survey", GITLAB_TOKEN: "read-api-token" };
  const { code, stdout, stderr } = await codegloss(["review", "--post", "--pr", "7"], gitlab.author.dir, variables);
  expect([code, stdout]).toEqual([0, expect.stringContaining("drop_minors")]);
  expect(stderr).toContain("Nothing was posted: GITLAB_TOKEN needs the api scope.");
});

test.each([
  [7, { GITLAB_PROJECT: "" }, "GITLAB_PROJECT must be set"],
  [7, { GITLAB_TOKEN: "", GITHUB_TOKEN: "x" }, "GITLAB_TOKEN must be set"],
  [undefined, {}, "needs a merge request. Give --pr NUMBER"],
  [7, { GITLAB_PROJECT: "lab/other" }, "Project lab/other does not exist"],
  [7, { GITHUB_TOKEN: "x", GITHUB_REPOSITORY: "bad" }, "GITHUB_REPOSITORY must be set"],
  [7, { GITEA_TOKEN: "x", GITEA_REPOSITORY: "a/b" }, "GITEA_URL must be set"],
])("request %s with GitLab's variables and %j is bad usage", async (number, variables, message) => {
  const { env } = await startGitLab(BASE, HEAD);
  const error = await targetOf({ ...env, GITLAB_PROJECT: "42", ...variables }, number, () => {}).catch(
    (error) => error,
  );
  expect([error.constructor, error.message]).toEqual([UsageError, expect.stringContaining(message)]);
});

test.each([
  ["ollama:m", "OLLAMA_HOST", "ftp://ann:secret@gpu"],
  ["openai:m", "OPENAI_BASE_URL", "ann:secret@gpu"],
])("with %s and a malformed %s, the facts are posted with the remedy", async (model, name, value) => {
  const github = await startGitHub(BASE, HEAD);
  const { code, stdout, stderr } = await post(github, ["--pr", "7", "--model", model], { [name]: value });
  expect([code, JSON.parse(stdout).warnings]).toEqual([0, [expect.stringMatching(`${name} is not .*Set it to`)]]);
  expect(github.inline).toMatchObject([{ body: expect.stringContaining("`21` (was `18`)") }]);
  expect(github.conversation[0].body).toContain(name.replaceAll("_", "\\_"));
  expect(github.conversation[0].body + stdout + stderr).not.toContain("secret");
});
