import { expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { gitlabStage } from "../jobs/refresh/stages.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder } from "../support/repository.js";
import { cutting, TRUE_DOCS } from "../support/stale-docs.js";

function postDocs(env) {
  const options = JSON.stringify({ model: "none", cacheRoot: temporaryFolder(), dryRun: false });
  const script = `import(${JSON.stringify(packagePath("dist/src/cli/post-docs.js"))}).then((m) => m.postDocs(${options}))`;
  return runProgram(process.execPath, ["-e", script], { env: { PATH: process.env.PATH, ...env } });
}

test("in a pipeline the push's previous commit is the base, and a token that may not push is a failure", async () => {
  const stage = await gitlabStage(TRUE_DOCS);
  const { before, after } = await stage.push(cutting(21));
  const env = {
    ...stage.double.env,
    CI_PROJECT_ID: "42",
    CI_PIPELINE_SOURCE: "push",
    CI_DEFAULT_BRANCH: "main",
    CI_COMMIT_BRANCH: "main",
    CI_COMMIT_BEFORE_SHA: before,
    CI_COMMIT_SHA: after,
  };
  const denied = await postDocs({ ...env, GITLAB_TOKEN: "reporter-token" });
  expect(denied).toMatchObject({ code: 1, stderr: expect.stringContaining("may not push") });
  expect(await postDocs(env)).toMatchObject({ code: 0, stderr: expect.stringContaining("/-/merge_requests/8") });
  expect(stage.added()).toEqual({ "clean.R": "# Keep those aged 21 or over" });
});
