import { sandboxSettingsOf, servicesFor } from "../api/options.js";
import { defaultConfig, withProse } from "../config/schema.js";
import { withScratchFolder } from "../disk/scratch.js";
import { git } from "../git/run.js";
import { r } from "../languages/r/index.js";
import { packagePath } from "../package-files.js";
import { completeReview } from "../review/pipeline.js";
import { launcherFor } from "../sandbox/index.js";
import { interpreterFor } from "../sandbox/interpreter.js";
import { CannotRun } from "../sandbox/limits.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { type CommonOptions, printerInParts, say } from "./output.js";
import { REPORT_RENDERERS } from "./review.js";

/** Fixed, so that the sample's commits have the same ids everywhere. */
const IDENTITY = Object.fromEntries(
  ["AUTHOR", "COMMITTER"].flatMap((role) => [
    [`GIT_${role}_NAME`, "codegloss"],
    [`GIT_${role}_EMAIL`, "sample@example.org"],
    [`GIT_${role}_DATE`, "2026-01-01T00:00:00Z"],
  ]),
);

async function commit(repo: string, version: string, ...parents: string[]): Promise<string> {
  await git(repo, ["read-tree", "--empty"]);
  await git(repo, ["--work-tree", packagePath("fixtures", "sample", version), "add", "--all", "--force"]);
  const tree = await git(repo, ["write-tree"]);
  return git(repo, ["commit-tree", "--no-gpg-sign", "-m", version, ...parents, tree], { env: IDENTITY });
}

/** The sample's analysis is run only where R and the sandbox both start. */
async function sandboxIfThere(flags: CommonOptions): Promise<SandboxSettings | undefined> {
  const run = ["Rscript analysis.R"];
  const settings = sandboxSettingsOf({
    run,
    rscript: process.env.CODEGLOSS_RSCRIPT,
    pictures: flags.format === "html",
  });
  try {
    await Promise.all([launcherFor(settings), interpreterFor(r, settings, [])]);
    return settings;
  } catch (error) {
    if (!(error instanceof CannotRun)) throw error;
    say("With R and bubblewrap on Linux, the demo also runs the sample's analysis, and says which results change.");
    return undefined;
  }
}

/** Makes a repository of the bundled sample, and reviews its one change like any other. */
export function runDemo(flags: CommonOptions): Promise<void> {
  return withScratchFolder(async (repo) => {
    await git(repo, ["init", "--quiet"]);
    const base = await commit(repo, "before");
    const head = await commit(repo, "after", "-p", base);
    const config = withProse(defaultConfig, flags);
    const { onFacts, finish } = printerInParts(flags.format, REPORT_RENDERERS);
    const examples = await sandboxIfThere(flags);
    finish(
      await completeReview({
        repo,
        base,
        head,
        config,
        examples,
        onFacts,
        ...servicesFor(flags, "the sample", config),
      }),
    );
  });
}
