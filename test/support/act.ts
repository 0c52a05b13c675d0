import { execFileSync } from "node:child_process";
import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { WORKFLOW_FILE } from "../../src/cli/init.js";
import { codegloss } from "./cli.js";
import { runProgram } from "./process.js";
import { temporaryFolder, temporaryRepository } from "./repository.js";

/** Runs act with no Docker and no network. Its tool cache is in the folder `runner`. */
export async function runAct(runner, workspace, given, variables = {}) {
  const args = [
    [...given, "--platform", "self-hosted=-self-hosted"],
    ["--no-cache-server", "--cache-server-addr", "127.0.0.1", "--artifact-server-addr", "127.0.0.1"],
    ["--action-offline-mode", "--container-daemon-socket", "-", "--action-cache-path", join(runner, "act")],
  ].flat();
  const folders = { XDG_CONFIG_HOME: runner, XDG_CACHE_HOME: runner };
  const env = { ...process.env, ACT_DISABLE_VERSION_CHECK: "1", ...folders, ...variables };
  const { code, stdout, stderr } = await runProgram("act", args, { cwd: workspace, env });
  if (code !== 0) throw new Error(`act exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** A PATH with act, git, a shell and Node. That is a copy, so that there is no npm beside it either. */
export function pathWithoutNpm() {
  const folder = temporaryFolder();
  for (const name of ["act", "git", "sh", "bash"])
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(folder, name));
  copyFileSync(process.execPath, join(folder, "node"));
  return folder;
}

/** Gives a function that runs the workflow from `init` on the double's pull request, with the Action in `folder`. */
export async function starterRun(github, { ref, folder, runner = temporaryFolder(), variables = {} }) {
  const { dir, commit } = temporaryRepository();
  commit({});
  await codegloss(["init", "--action", `lab/codegloss@${ref}`], dir);
  const args = [
    ["pull_request", "--workflows", WORKFLOW_FILE, "--eventpath", github.eventFile(github.pullEvent())],
    ["--local-repository", `lab/codegloss@${ref}=${folder}`, "--secret", "GITHUB_TOKEN=workflow-token"],
    Object.entries(github.env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
  ].flat();
  return () => runAct(runner, dir, args, variables);
}
