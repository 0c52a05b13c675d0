import { CONFIG_FILE, loadConfig, loadConfigAt } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { UsageError } from "../errors.js";
import { defaultBase, findRepository, resolveCommit } from "../git/commits.js";
import { git, gitOrNull } from "../git/run.js";
import { workingTreeSnapshot } from "../git/working-tree.js";
import { renderMarkdown } from "../render/markdown.js";
import { renderTerminal } from "../render/terminal.js";
import { completeReview } from "../review/pipeline.js";
import type { Report } from "../review/report.js";
import { savePatch, writeTests } from "./offered-tests.js";
import {
  type CommonOptions,
  cacheRootOf,
  type ExampleFlags,
  exampleSettingsOf,
  type Format,
  servicesFor,
} from "./options.js";
import { print, say } from "./output.js";
import { progressBar } from "./progress-bar.js";

export interface ReviewFlags extends CommonOptions, ExampleFlags {
  base?: string;
  head?: string;
  write?: boolean;
  patch?: string;
  post?: boolean;
  pr?: number;
  dryRun?: boolean;
}

export async function runReview(given: ReviewFlags): Promise<void> {
  const wantsTests = given.write || given.patch !== undefined;
  if (wantsTests && given.examples === false) {
    throw new UsageError("--write and --patch need examples. Leave out --no-examples.");
  }
  const flags = wantsTests ? { ...given, examples: true } : given;
  const report = await (flags.post ? posted(flags) : local(flags));
  printReport(report, flags.format);
  if (flags.patch !== undefined) await savePatch(report, flags.patch);
  if (flags.write) await writeTests(report, await findRepository(flags.repo ?? "."));
}

export function printReport(report: Report, format: Format): void {
  print(report, format, { text: renderTerminal, markdown: renderMarkdown });
}

async function posted(flags: ReviewFlags): Promise<Report> {
  if (flags.base || flags.head)
    throw new UsageError("--post reviews the pull request's own base and head. Leave out --base and --head.");
  if (flags.write)
    throw new UsageError("--post leaves the working tree alone. Leave out --write, or use --patch FILE.");
  // A clone only saves fetching the history, so none is needed.
  const repo = flags.repo ?? ".";
  const examples = exampleSettingsOf(flags, (await gitOrNull(repo, ["rev-parse", "--show-toplevel"])) ?? undefined);
  const { postReview } = await import("./post.js");
  return postReview({
    repo,
    examples,
    pullRequest: flags.pr,
    model: flags.model || undefined,
    cacheRoot: cacheRootOf(flags),
    dryRun: flags.dryRun ?? false,
    progress: progressBar(process.stderr),
  });
}

async function local(flags: ReviewFlags): Promise<Report> {
  if (flags.pr || flags.dryRun || flags.runForks)
    throw new UsageError("--pr, --dry-run and --run-forks go with --post.");
  const repo = await findRepository(flags.repo ?? ".");
  const baseRef = flags.base ?? (await defaultBase(repo));
  const base = await resolveCommit(repo, baseRef);
  const head = flags.head === undefined ? null : await resolveCommit(repo, flags.head);
  const hasWorkingTree = (await git(repo, ["rev-parse", "--is-inside-work-tree"])) === "true";
  if (!head && !hasWorkingTree) throw new UsageError("This repository has no working tree. Give --head.");
  if (flags.write && !hasWorkingTree) throw new UsageError("This repository has no working tree. Use --patch FILE.");
  const config = hasWorkingTree ? await localConfig(repo, base, head) : await loadConfigAt(repo, base);
  const examples = exampleSettingsOf(flags, repo);
  const report = await completeReview({ repo, base, head, config, examples, ...servicesFor(flags, repo, config) });
  if (!flags.base && baseRef === "HEAD") {
    say("Found no main or master branch, so compared with HEAD. To review commits too, name a branch with --base.");
  } else if (!flags.base && report.changes.length + report.skipped.length === 0) {
    say(`Compared with ${baseRef}. For the last commit, run: codegloss review --base HEAD~1`);
  }
  return report;
}

/** A commit is reviewed under its target's config, which it cannot edit. The user's own uncommitted one comes first. */
async function localConfig(repo: string, base: string, head: string | null): Promise<Config> {
  const edited = await git(repo, ["ls-files", "--modified", "--others", "--", CONFIG_FILE]);
  if (head && !edited) return loadConfigAt(repo, base);
  return loadConfig(await workingTreeSnapshot(repo));
}
