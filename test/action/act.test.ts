import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@jest/globals";
import { parse, stringify } from "yaml";
import { packagePath } from "../../src/package-files.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { startGitHub } from "../support/github/double.js";
import { gitIn } from "../support/github/git.js";
import { BASE, HEAD, PLOT, twentyFunctions } from "../support/github/samples.js";
import { testWith } from "../support/needs.js";
import { runProgram } from "../support/process.js";
import { temporaryFolder } from "../support/repository.js";

const TEMPLATE = packagePath("templates/workflows/github-gpu-runner.yml");
/** Whichever test runs first installs the action. */
const TIMEOUT = 600_000;
/** Act keeps its tool cache here, so all the tests share one install. */
const runner = temporaryFolder();

/** What a clone of the project would hold: nothing installed and nothing built. */
function cleanClone() {
  const clone = join(runner, "clone");
  if (existsSync(clone)) return clone;
  const files = gitIn(packagePath(), "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((file) => file && existsSync(packagePath(file))))
    cpSync(packagePath(file), join(clone, file));
  return clone;
}

/** The starter workflow with the test's inputs, a checkout before the action, and a step that reads its outputs. */
function workflowWith(inputs, event) {
  const workflow = parse(readFileSync(TEMPLATE, "utf8"));
  const job = workflow.jobs[event === "push" ? "docs" : "explain"];
  workflow.on.push = {};
  job.steps = [
    { uses: "actions/checkout@v4" },
    { ...job.steps[0], id: "gloss", with: inputs },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: an expression of the workflow's
    { run: 'echo "status is ${{ steps.gloss.outputs.status }}"' },
  ];
  return stringify(workflow);
}

/** Runs the workflow on a depth-1 checkout that has no credentials and no remote, with an empty cache. */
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
  writeFileSync(join(workspace, ".github/workflows/codegloss.yml"), workflowWith(inputs, name));
  writeFileSync(join(workspace, ".npmrc"), "script-shell=no-such-shell\n");

  const args = [
    [name, "--eventpath", github.eventFile(event), "--platform", "self-hosted=-self-hosted"],
    ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    ["--action-offline-mode", "--container-daemon-socket", "-", "--action-cache-path", join(runner, "act")],
    ["--local-repository", `OWNER/codegloss@main=${cleanClone()}`, "--secret", `GITHUB_TOKEN=${token}`],
    Object.entries(github.env).flatMap(([variable, value]) => ["--env", `${variable}=${value}`]),
  ].flat();
  const env = { ...process.env, ACT_DISABLE_VERSION_CHECK: "1", XDG_CONFIG_HOME: runner, XDG_CACHE_HOME: runner };
  const { code, stdout, stderr } = await runProgram("act", args, { cwd: workspace, env });
  if (code !== 0) throw new Error(`act exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

testWith("act")(
  "a pull request whose base has moved is explained, a second run writes nothing, and a force push is followed",
  async () => {
    const [github, ollama] = [await startGitHub(BASE, HEAD), await startOllama()];
    github.pushToMain({ "R/other.R": "other <- function(x) x + 1\n" });
    github.fail(/^POST \/pulls\/7\/reviews/, { status: 502, afterWriting: true });
    expect(await act(github, ollama)).toContain("status is published");
    expect(github.inline).toMatchObject([{ path: "R/clean.R", body: expect.stringContaining(ANSWER) }]);
    expect(github.conversation).toMatchObject([{ body: expect.not.stringContaining("other.R") }]);

    github.takeWrites();
    expect(await act(github, ollama)).not.toContain("Installing");
    expect([github.takeWrites(), ollama.chats.length]).toEqual([[], 1]);

    github.forcePush(PLOT);
    await act(github, ollama);
    expect(github.inline).toMatchObject([{ path: "R/plot.R" }]);
    expect(github.conversation).toHaveLength(1);
  },
  TIMEOUT,
);

testWith("act")(
  "a push that changes 1 of 20 functions makes one model call, with an empty cache",
  async () => {
    const github = await startGitHub(
      twentyFunctions((index) => 100 + index),
      twentyFunctions((index) => 200 + index),
    );
    const ollama = await startOllama();
    await act(github, ollama);
    expect(ollama.chats.splice(0)).toHaveLength(20);

    github.push(twentyFunctions((index) => (index === 4 ? 999 : 200 + index)));
    await act(github, ollama);
    expect([ollama.chats.length, github.inline.length]).toEqual([1, 10]);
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
  "the starter workflow runs for a command, and starts no job for another comment",
  async () => {
    const [github, ollama] = [await startGitHub(BASE, HEAD), await startOllama()];
    const comment = ([name, event]) => act(github, ollama, { name, event });
    expect(await comment(github.say("Looks fine"))).not.toContain("status is");
    expect(await comment(github.say("/gloss usage"))).toContain("status is answered");
    expect(github.conversation.at(-1).body).toContain(ANSWER);
  },
  TIMEOUT,
);

testWith("actionlint")("actionlint passes on the workflow templates and the project's own", async () => {
  const own = packagePath(".github/workflows");
  const files = [
    TEMPLATE,
    packagePath("templates/workflows/github-tune.yml"),
    ...readdirSync(own).map((name) => join(own, name)),
  ];
  expect(await runProgram("actionlint", files, { cwd: packagePath() })).toEqual({ code: 0, stdout: "", stderr: "" });
});
