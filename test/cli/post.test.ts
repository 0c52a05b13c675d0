import { expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { startGitHub } from "../support/github/double.js";
import { BASE, HEAD } from "../support/github/samples.js";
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
