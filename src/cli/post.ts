import { UsageError } from "../errors.js";
import type { ExampleSettings } from "../examples/settings.js";
import { ForgeDenied } from "../forges/forge.js";
import { githubClient } from "../forges/github/client.js";
import { workflowEvent } from "../forges/github/event.js";
import { githubForge } from "../forges/github/forge.js";
import { logLine } from "../forges/github/log.js";
import { githubProject } from "../forges/github/project.js";
import { githubSettingsFrom } from "../forges/github/settings.js";
import { modelsForPosting } from "../jobs/models.js";
import { reviewRequest } from "../jobs/review-request.js";
import { modelSettingsFrom } from "../models/settings.js";
import type { Progress } from "../progress.js";
import type { Report } from "../review/report.js";

export interface PostOptions {
  repo: string;
  pullRequest: number | undefined;
  model: string | undefined;
  examples: ExampleSettings;
  cacheRoot: string;
  dryRun: boolean;
  progress: Progress;
}

function note(text: string): void {
  process.stderr.write(`${logLine(text)}\n`);
}

function numberInEvent(): number {
  const event = workflowEvent(process.env);
  if (event.kind === "request") return event.number;
  throw new UsageError("--post needs a pull request. Give --pr NUMBER, or set GITHUB_EVENT_PATH to its event.");
}

/** `codegloss review --post`: reviews a pull request as it stands on GitHub, and comments on it. */
export async function postReview(options: PostOptions): Promise<Report> {
  const { cacheRoot, dryRun, progress } = options;
  const github = githubSettingsFrom(process.env);
  const models = modelSettingsFrom(process.env, cacheRoot);
  const number = options.pullRequest ?? numberInEvent();
  const name = `${github.owner}/${github.repo}#${number}`;

  const result = await reviewRequest({
    forge: githubForge(githubClient(github, note), { ...github, number }, note),
    project: githubProject(github),
    modelsFor: modelsForPosting(options.model, models, progress),
    examples: options.examples,
    clone: options.repo,
    cacheRoot,
    dryRun,
    note,
    progress,
  }).catch((error: unknown) => {
    if (!(error instanceof ForgeDenied)) throw error;
    throw new UsageError(`Pull request ${name} does not exist, or GITHUB_TOKEN may not read it.`);
  });

  switch (result.status) {
    case "closed":
      throw new UsageError(`Pull request ${name} is closed.`);
    case "ignored":
      throw new Error(`${name} is ignored, so nothing was posted. To undo that, comment: /gloss resume`);
    case "superseded":
      throw new Error(`Pull request ${name} changed during the review, so posting stopped. Run again.`);
    case "read-only":
      note(`Nothing was posted: GITHUB_TOKEN needs write access to pull requests. ${result.reason}`);
      return result.report;
    case "dry-run":
      note("Dry run: nothing was posted.");
      return result.report;
    case "published":
      note(result.summaryUrl ? `The review is up to date: ${result.summaryUrl}` : "No R or Python code changed.");
      return result.report;
  }
}
