import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { expect, test } from "@jest/globals";
import { parse } from "yaml";
import { packagePath } from "../../../src/package-files.js";
import { serveOpenAi } from "../../models/openai-double.js";
import { ANSWER, startOllama } from "../../support/counting-ollama.js";
import { BASE, HEAD } from "../../support/github/samples.js";
import { startGitLab } from "../../support/gitlab/double.js";
import { testWith } from "../../support/needs.js";
import { runProgram } from "../../support/process.js";
import { temporaryFolder } from "../../support/repository.js";

function jobWith(inputs, name) {
  const [header, jobs] = readFileSync(packagePath("templates/review.yml"), "utf8").split("\n---\n");
  const declared = parse(header).spec.inputs;
  const filled = (_key, value) =>
    typeof value === "string"
      ? value.replace(/\$\[\[ inputs\.([\w-]+) \]\]/g, (_, name) => inputs[name] ?? declared[name].default)
      : value;
  const named = parse(jobs.replaceAll("$[[ inputs.job-name ]]", declared["job-name"].default), filled);
  const extended = (job) => ({ ...(job.extends && extended(named[job.extends])), ...job });
  const job = extended(named[name]);
  const variables = Object.entries<any>(job.variables).map(([key, given]) => [key, given.value ?? given]);
  return { ...job, variables: Object.fromEntries(variables) };
}

/** Runs the job's script as a runner would in a merge request's pipeline, with no checkout. */
function runJob(gitlab, inputs, variables = {}, cwd = temporaryFolder()) {
  const job = jobWith({ image: "codegloss", ...inputs }, "codegloss");
  const home = temporaryFolder();
  const program = `#!/bin/sh\nexec "${process.execPath}" "${packagePath("dist/src/cli/main.js")}" "$@"\n`;
  writeFileSync(join(home, "codegloss"), program, { mode: 0o755 });
  const env = {
    PATH: `${home}:${process.env.PATH}`,
    HOME: home,
    CODEGLOSS_THREADS: "1",
    GITLAB_TOKEN: "bot-token",
    CI_SERVER_URL: gitlab.url,
    CI_PROJECT_ID: "43",
    CI_MERGE_REQUEST_PROJECT_ID: "42",
    CI_MERGE_REQUEST_IID: "7",
    ...job.variables,
    ...variables,
  };
  return runProgram("sh", ["-ec", job.script.join("\n")], { cwd, env });
}

testWith("openssl")("the job posts to a host with a private CA, which both the API and git then trust", async () => {
  const [gitlab, ollama] = [await startGitLab(BASE, HEAD, { tls: true }), await startOllama()];
  const inputs = { model: "ollama:test", "ollama-host": ollama.host };
  const untrusted = await runJob(gitlab, inputs);
  expect([untrusted.code, untrusted.stderr]).toEqual([1, expect.stringContaining("NODE_EXTRA_CA_CERTS")]);

  const { code, stdout, stderr } = await runJob(gitlab, inputs, { CI_SERVER_TLS_CA_FILE: gitlab.caFile });
  expect([code, stderr]).toEqual([0, expect.stringContaining(`${gitlab.home}/-/merge_requests/7#note_`)]);
  expect(gitlab.inline()).toMatchObject([{ body: expect.stringContaining(ANSWER) }]);
  expect(stdout + stderr).not.toContain("bot-token");
});

test("a dry run writes nothing, and an input is never read by the shell", async () => {
  const gitlab = await startGitLab(BASE, HEAD);
  const { code, stderr } = await runJob(gitlab, { model: "none", "dry-run": true });
  expect([code, stderr]).toEqual([0, expect.stringContaining("Would comment on R/clean.R:1.")]);
  expect((await runJob(gitlab, { model: 'none"; exit 9; "' })).code).toBe(2);
  expect(gitlab.writes).toEqual([]);
});

test("outside a merge request, the job for the default branch posts the documentation", async () => {
  const job = jobWith({ image: "codegloss", "dry-run": true }, "codegloss-docs");
  const script = `codegloss() { echo "$@"; }\n${job.script.join("\n")}`;
  const { stdout } = await runProgram("sh", ["-ec", script], { env: { PATH: process.env.PATH, ...job.variables } });
  expect(stdout).toBe("docs --write --post --dry-run\n");
});

test("a server with OpenAI's protocol is found by the project's variables", async () => {
  const [gitlab, server] = [await startGitLab(BASE, HEAD), await serveOpenAi({ key: "key" })];
  await runJob(gitlab, { model: "openai:m" }, { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "key" });
  expect(gitlab.inline()).toMatchObject([{ body: expect.stringContaining("Gives a result.") }]);
});

test("the inputs for results reach the command unread by the shell, and come before the project's variables", async () => {
  const run = `Rscript -e 'd$age'\nmake "$(exit 9)"`;
  const job = jobWith({ results: "true", run, data: "/srv/raw:data" }, "codegloss");
  const shown = 'printf "%s|" "$CODEGLOSS_RESULTS" "$CODEGLOSS_RUN" "$CODEGLOSS_DATA" "$CODEGLOSS_DATA_SHOW"';
  const own = { CI_MERGE_REQUEST_IID: "7", CODEGLOSS_RESULTS: "false", CODEGLOSS_DATA_SHOW: "statistics" };
  const script = `codegloss() { ${shown}; }\n${job.script.join("\n")}`;
  const { stdout } = await runProgram("sh", ["-ec", script], { env: { ...own, ...job.variables } });
  expect(stdout).toBe(`true|${run}|/srv/raw:data|statistics|`);
});

test("fail-on fails the job once it has posted and written the code quality report", async () => {
  const [gitlab, cwd] = [
    await startGitLab({ "a.R": "x <- 1\n" }, { "a.R": 'x <- read.csv("/home/a/x.csv")\n' }),
    temporaryFolder(),
  ];
  const inputs = { model: "none", "fail-on": "breakage, hazard", "code-quality": true };
  expect((await runJob(gitlab, inputs, { GITLAB_TOKEN: "expired" }, cwd)).code).toBe(1);
  expect(readdirSync(cwd)).toEqual([]);

  const { code, stderr } = await runJob(gitlab, inputs, {}, cwd);
  expect([code, stderr, gitlab.general().length]).toEqual([1, expect.stringContaining("Failing on 1 hazard"), 1]);
  const report = join(cwd, jobWith(inputs, "codegloss").artifacts.reports.codequality);
  expect(JSON.parse(readFileSync(report, "utf8"))).toMatchObject([{ check_name: "codegloss/hazard" }]);
  expect(jobWith({}, "codegloss").artifacts).toBeUndefined();
});

test("the default branch gets an empty code quality report, and no gate", async () => {
  const [job, cwd] = [jobWith({ "code-quality": true, "fail-on": "hazard" }, "codegloss-docs"), temporaryFolder()];
  const script = `codegloss() { echo "$@"; }\n${job.script.join("\n")}`;
  const { stdout } = await runProgram("sh", ["-ec", script], { cwd, env: job.variables });
  const report = readFileSync(join(cwd, job.artifacts.reports.codequality), "utf8");
  expect([stdout, report]).toEqual(["docs --write --post\n", "[]\n"]);
});

/** The first rule that holds in a merge request's pipeline. GitLab's expressions are nearly JavaScript's. */
function ruleFor(title, inputs) {
  const { rules, variables } = jobWith(inputs, "codegloss");
  const known = { ...variables, CI_PIPELINE_SOURCE: "merge_request_event", CI_MERGE_REQUEST_TITLE: title };
  const holds = (condition) =>
    runInNewContext(condition.replace(/ =~ (\S+)/g, ".match($1)").replace(/\$([A-Z_]+)/g, "known.$1"), { known });
  return rules.find((rule) => holds(rule.if));
}

test("with drafts: false, a draft is reviewed only on request, unless the review is a gate", () => {
  for (const title of ["Draft: a", "[Draft] a", "(draft) a"])
    expect(ruleFor(title, { drafts: false })).toMatchObject({ when: "manual", allow_failure: true });
  const others = [
    ruleFor("Drafting a", { drafts: false }),
    ruleFor("Draft: a", {}),
    ruleFor("Draft: a", { drafts: false, "fail-on": "hazard" }),
  ];
  expect(others.map(({ when }) => when)).toEqual([undefined, undefined, undefined]);
});
