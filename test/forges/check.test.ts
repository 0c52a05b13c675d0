import { expect, test } from "@jest/globals";
import { checkForges } from "../../src/forges/check.js";
import { closedUrl } from "../models/support.js";
import { startGitea, testWithGitea } from "../support/gitea.js";
import { startGitHub } from "../support/github/double.js";
import { startGitLab } from "../support/gitlab/double.js";
import { hidden, startProxy } from "../support/proxy.js";
import { startApp } from "../support/server/app.js";

async function linesFor(env) {
  const lines = (await checkForges(env)).map(({ ok, text }) => `${ok ? "✓" : "✗"} ${text}`);
  for (const line of lines) expect(line).not.toMatch(/\n|-token\b/);
  return lines;
}
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

test("with no forge's settings, or only a runner's, there is nothing to check", async () => {
  expect(await checkForges({ GITHUB_REPOSITORY: "a/b", CI_PROJECT_ID: "1", GITLAB_TOKEN: " " })).toEqual([]);
});

test("GitHub's token, repository and git are each checked, with no write", async () => {
  const github = await startGitHub({}, {});
  const env = { ...github.env, GITHUB_TOKEN: "workflow-token" };
  const accepted = /^✓ GitHub at .* accepts GITHUB_TOKEN, as github-actions\[bot\]/;
  const closed = await closedUrl();
  for (const [variables, expected] of [
    [{}, [accepted, /^✓ GITHUB_TOKEN can read .*lab\/survey.git/]],
    [{ GITHUB_REPOSITORY: "" }, [accepted]],
    [{ GITHUB_REPOSITORY: "lab/other" }, [accepted, /^✗ lab\/other does not exist, or/]],
    [{ GITHUB_SERVER_URL: closed }, [accepted, /^✗ Git cannot read .* Check the address/]],
    [{ GITHUB_TOKEN: "expired" }, [/^✗ .*does not accept the token/]],
    [{ GITHUB_API_URL: closed }, [/^✗ .*cannot be reached.*Check GITHUB_API_URL/]],
    [{ NODE_EXTRA_CA_CERTS: "/no/such.pem" }, [/^✗ NODE_EXTRA_CA_CERTS must name a file/]],
  ] as const) {
    expect(await linesFor({ ...env, ...variables })).toEqual(like(...expected));
  }
  github.fail(/user|graphql/, { status: 404, times: 2 });
  expect(await linesFor(env)).toEqual(like(/^✗ .*does not say whose GITHUB_TOKEN is/));
  github.fail(/user/, { status: 403, message: "secondary rate limit", headers: { "retry-after": "600" } });
  expect(await linesFor(env)).toEqual(like(/^✗ .*rate limit/));
  expect(github.writes).toEqual([]);
});

test("a GitHub App's key, permissions and events are checked", async () => {
  const app = await startApp();
  app.permissions.contents = "read";
  expect(await linesFor(app.env)).toEqual(like(/^✓ .*as the app explainer/, /^✓ The app has the permissions/));
  expect(await linesFor({ ...app.env, WEBHOOK_SECRET: "" })).toEqual(like(/^✗ WEBHOOK_SECRET must be set/));
  app.permissions.pull_requests = "read";
  app.events = app.events.filter((event) => event !== "push");
  expect(await linesFor(app.env)).toEqual(like(/^✓/, /^✗ .*permission "pull_requests: write" and the event push/));
});

test("GitLab's token, scope, version and project are checked, and the way there is named", async () => {
  const [gitlab, proxy] = [await startGitLab({}, {}), await startProxy({ login: "me:pass-token" })];
  const env = { ...hidden(gitlab.env), HTTP_PROXY: proxy.url, GITLAB_PROJECT: "lab/team/survey" };
  const accepted = /^✓ GitLab 18.4.1-ee at .*, through the proxy at 127.0.0.1:\d+, accepts GITLAB_TOKEN/;
  for (const [variables, expected] of [
    [{ GITLAB_WEBHOOK_SECRET: "s" }, [accepted, /^✓ GITLAB_TOKEN can read/, /^✓ GITLAB_WEBHOOK_SECRET/]],
    [{ GITLAB_PROJECT: "", GITLAB_WEBHOOK_SECRET: "whsec_" }, [accepted, /^✗ .*not a whole signing token/]],
    [{ GITLAB_PROJECT: "lab/other" }, [accepted, /^✗ Project lab\/other does not exist/]],
    [{ GITLAB_TOKEN: "" }, [/^✗ GITLAB_TOKEN must be set/]],
    [{ GITLAB_TOKEN: "read-api-token" }, [/^✗ GITLAB_TOKEN lacks the api scope/]],
    [{ GITLAB_TOKEN: "job", CI_JOB_TOKEN: "job" }, [/^✗ GITLAB_TOKEN is a job's own token/]],
    [{ GITLAB_TOKEN: "glcbt-1" }, [/^✗ GITLAB_TOKEN is a job's own token/]],
  ] as const) {
    expect(await linesFor({ ...env, ...variables })).toEqual(like(...expected));
  }
  gitlab.version = "15.10.0";
  expect(await linesFor(env)).toEqual(like(/^✓/, /^✓/));
  gitlab.version = "15.6.8";
  expect(await linesFor(env)).toEqual(like(/^✗ This GitLab is version 15.6.8, and codegloss needs 15.7/));
});

testWithGitea("a real Gitea's token and repository are checked", async () => {
  const gitea = await startGitea();
  const repository = await gitea.repository({});
  const env = { ...gitea.env, GITEA_REPOSITORY: repository.path };
  const accepted = /^✓ Gitea at .* as codegloss/;
  expect(await linesFor(env)).toEqual(like(accepted, /^✓ .* with git\. To take commands, codegloss must/));
  await repository.grant(gitea.bot, "admin");
  expect(await linesFor(env)).toEqual(like(accepted, /^✓ .* with git\.$/));
  expect(await linesFor({ ...env, GITEA_REPOSITORY: "lab/other" })).toEqual(like(accepted, /^✗ lab\/other does not/));
  const { token } = await gitea.user("narrow", ["write:repository"]);
  expect(await linesFor({ ...env, GITEA_TOKEN: token })).toEqual(like(/^✗ .*read:user/));
  expect(await linesFor({ ...env, GITEA_TOKEN: "expired" })).toEqual(like(/^✗ .*does not accept GITEA_TOKEN/));
});
