import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_FILE } from "../config/load.js";
import { replaceFiles } from "../disk/replace.js";
import { UsageError } from "../errors.js";
import { findRepository, likelyDefaultBranch } from "../git/commits.js";
import { packageVersion, readTemplate } from "../package-files.js";

export const WORKFLOW_FILE = ".github/workflows/codegloss.yml";
export const PLACEHOLDER = "OWNER/codegloss";

export async function runInit(flags: { repo?: string; action?: string; force?: boolean }): Promise<void> {
  const { action: named = PLACEHOLDER } = flags;
  if (!/^[\w.-]+\/[\w./-]+(@[\w./-]+)?$/.test(named))
    throw new UsageError("--action takes OWNER/REPOSITORY or OWNER/REPOSITORY@REF, such as lab/codegloss.");
  const action = named.includes("@") ? named : `${named}@v${packageVersion}`;
  const repo = await findRepository(flags.repo ?? ".");
  const branch = await likelyDefaultBranch(repo);
  const files = {
    [CONFIG_FILE]: readTemplate("codegloss.yml"),
    [WORKFLOW_FILE]: readTemplate("workflows/github-gpu-runner.yml")
      .replaceAll(`${PLACEHOLDER}@VERSION`, action)
      .replace('["main"]', () => JSON.stringify([branch])),
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(repo, name);
    if (existsSync(path) && !flags.force) {
      console.log(`Kept ${name}, which is already there. --force replaces it.`);
      continue;
    }
    await replaceFiles([{ path, content: text }]);
    console.log(
      `Wrote ${name}${text.includes(PLACEHOLDER) ? `. In it, change ${PLACEHOLDER} to your copy of codegloss.` : ""}`,
    );
  }
  if (action !== named)
    console.log(`If your copy has no tag v${packageVersion}, run its workflow "release", or change that to main.`);
  console.log("The workflow is for GitHub, on a self-hosted runner. For GitLab, Gitea or the GitHub App, delete it.");
  console.log("Next, check the set-up with: codegloss doctor");
}
