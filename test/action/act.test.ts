import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@jest/globals";
import { parse, stringify } from "yaml";
import { WORKFLOW_FILE } from "../../src/cli/init.js";
import { packagePath } from "../../src/package-files.js";
import { runAct } from "../support/act.js";
import { codegloss } from "../support/cli.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { startGitHub } from "../support/github/double.js";
import { gitIn } from "../support/github/git.js";
import { BASE, HEAD, twentyFunctions } from "../support/github/samples.js";
import { testWith } from "../support/needs.js";
import { runProgram } from "../support/process.js";
import { copyProject } from "../support/release.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const TEMPLATE = packagePath("templates/workflows/github-gpu-runner.yml");
/** Whichever test runs first installs the action. */
const TIMEOUT = 600_000;
/** Act keeps its tool cache here, so all the tests share one install. */
const runner = temporaryFolder();

/** What a clone of the project would hold: nothing installed and nothing built. */
function cleanClone() {
  const clone = join(runner, "clone");
  if (!existsSync(clone)) copyProject(clone);
  return clone;
}

/** The starter workflow with the test's inputs, a checkout before the action, and a step that reads its outputs. */
function workflowWith(inputs, event) {
  const workflow = parse(readFileSync(TEMPLATE, "utf8"));
  const job = workflow.jobs[event === "push" ? "docs" : "explain"];
  workflow.on.push = {};
  job.steps = [
    { uses: "actions/checkout@v4" },
    { uses: "OWNER/codegloss@main", id: "gloss", with: inputs },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: an expression of the workflow's
    { run: 'echo "status is ${{ steps.gloss.outputs.status }}"' },
  ];
  return stringify(workflow);
}

/**
 * Runs the workflow on a depth-1 checkout that has no credentials and no remote, with an empty cache. If the repository
 * has a workflow of its own, that is run as it stands.
 */
async function act(
  github,
  ollama,
  { token = "workflow-token", name = "pull_request", event = github.pullEvent() } = {},
) {
  const workspace = temporaryFolder();
  gitIn(workspace, "clone", "--quiet", "--depth=1", `file://${github.dir}`, ".");
  gitIn(workspace, "remote", "set-url", "origin", `${github.home}.git`);
  mkdirSync(join(workspace, ".github/workflows"), { recursive: true });
  const inputs = { model: "ollama:test", "ollama-host": ollama.host, "cache-dir": temporaryFolder() };
  if (!existsSync(join(workspace, WORKFLOW_FILE)))
    writeFileSync(join(workspace, WORKFLOW_FILE), workflowWith(inputs, name));
  writeFileSync(join(workspace, ".npmrc"), "script-shell=no-such-shell\n");

  const args = [
    [name, "--eventpath", github.eventFile(event)],
    ["--local-repository", `OWNER/codegloss@main=${cleanClone()}`, "--secret", `GITHUB_TOKEN=${token}`],
    Object.entries({ ...github.env, OLLAMA_HOST: ollama.host }).flatMap(([variable, value]) => [
      "--env",
      `${variable}=${value}`,
    ]),
  ].flat();
  return runAct(runner, workspace, args);
}

testWith("act")(
  "a request whose base has moved is explained, a second run writes nothing, and a forced push of 1 of 20 functions costs one model call",
  async () => {
    const [before, after] = [100, 200].map((first) => twentyFunctions((index) => first + index));
    const [github, ollama] = [await startGitHub(before, after), await startOllama()];
    github.pushToMain({ "R/other.R": "other <- function(x) x + 1\n" });
    github.fail(/^POST \/pulls\/7\/reviews/, { status: 502, afterWriting: true });
    expect(await act(github, ollama)).toContain("status is published");
    expect(github.inline).toMatchObject(Array(10).fill({ path: "scales.py", body: expect.stringContaining(ANSWER) }));
    expect(github.conversation).toMatchObject([{ body: expect.not.stringContaining("other.R") }]);

    github.takeWrites();
    expect(await act(github, ollama)).not.toContain("Installing");
    expect([github.takeWrites(), ollama.chats.splice(0).length]).toEqual([[], 20]);

    github.forcePush(twentyFunctions((index) => (index === 4 ? 999 : 200 + index)));
    await act(github, ollama);
    expect(ollama.chats).toEqual([expect.stringContaining("999")]);
    expect([github.inline.length, github.conversation.length]).toEqual([10, 1]);
  },
  TIMEOUT,
);

testWith("act")(
  "a fork's run succeeds with a job summary and annotations",
  async () => {
    const github = await startGitHub(BASE, HEAD, { fork: true });
    const log = await act(github, await startOllama(), { token: "read-only-token" });
    expect(log).toContain("status is read-only");
    expect(log).toMatch(/::notice .*file=R\/clean\.R,line=1::/);
    expect(log.slice(log.indexOf("Summary -"))).toContain(ANSWER);
    expect([github.inline, github.conversation]).toEqual([[], []]);
  },
  TIMEOUT,
);

testWith("act")(
  "a push event is explained in the job summary",
  async () => {
    const github = await startGitHub(BASE, HEAD);
    const event: any = github.pushEvent("refs/heads/feature", github.pull.baseWhenOpened, github.pull.head);
    const log = await act(github, await startOllama(), { name: "push", event });
    expect(log.slice(log.indexOf("Summary -"))).toContain(ANSWER);
    expect(github.writes).toEqual([]);
  },
  TIMEOUT,
);

testWith("act")(
  "the workflow that init writes runs unchanged for a command, and starts no job for another comment",
  async () => {
    const { dir } = temporaryRepository();
    await codegloss(["init", "--action", "OWNER/codegloss@main"], dir);
    const files = {
      [WORKFLOW_FILE]: readFileSync(join(dir, WORKFLOW_FILE)),
      ".codegloss.yml": "model: ollama:test\nprose: free\n",
    };
    const [github, ollama] = [await startGitHub({ ...BASE, ...files }, HEAD), await startOllama()];
    const comment = ([name, event]) => act(github, ollama, { name, event });
    expect(await comment(github.say("Looks fine"))).not.toContain("OWNER/codegloss");
    expect(await comment(github.say("/gloss usage"))).toContain("OWNER/codegloss");
    expect(github.conversation.at(-1).body).toContain(ANSWER);
  },
  TIMEOUT,
);

testWith("act")("the starter workflow reviews on a new base, and a new title or a push cancels no run", async () => {
  const github = await startGitHub(BASE, HEAD);
  const workspace = github.author.dir;
  const workflow = parse(readFileSync(TEMPLATE, "utf8"));
  expect(workflow.on.pull_request.types).toContain("edited");
  // Act has no concurrency, but it can work out the group's name.
  for (const [name, job] of Object.entries<any>(workflow.jobs)) {
    job.steps = [{ run: `echo "${name} is in ${workflow.concurrency.group}"` }];
  }
  workflow.jobs.always = {
    ...workflow.jobs.docs,
    if: "true",
    steps: [{ run: `echo "run is in ${workflow.concurrency.group}"` }],
  };
  github.author.write({ [WORKFLOW_FILE]: stringify(workflow) });
  const said = async (name, event) => {
    const log = await runAct(runner, workspace, [name, "--eventpath", github.eventFile(event)]);
    return [...log.matchAll(/\| (\w+ is in \S+)/g)].map(([, line]) => line).sort();
  };
  const edit = (changes) => ({ ...github.pullEvent(), action: "edited", changes });
  const reviewed = ["explain is in codegloss-7", "run is in codegloss-7"];
  expect(await said("pull_request", github.pullEvent())).toEqual(reviewed);
  expect(await said("pull_request", edit({ base: { ref: { from: "old" } } }))).toEqual(reviewed);
  expect(await said("pull_request", edit({ title: { from: "Old" } }))).toEqual(["run is in codegloss-run-1"]);
  const push = github.pushEvent("refs/heads/main", github.pull.baseWhenOpened, github.pull.head);
  expect(await said("push", push)).toContain("docs is in codegloss-run-1");
});

testWith("actionlint")("actionlint passes on the workflow templates and the project's own", async () => {
  const own = packagePath(".github/workflows");
  const files = [
    TEMPLATE,
    packagePath("templates/workflows/github-tune.yml"),
    ...readdirSync(own).map((name) => join(own, name)),
  ];
  expect(await runProgram("actionlint", files, { cwd: packagePath() })).toEqual({ code: 0, stdout: "", stderr: "" });
});
