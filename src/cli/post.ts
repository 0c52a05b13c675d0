import { diskLimitsFrom } from "../cache/limits.js";
import { UsageError } from "../errors.js";
import type { Prose } from "../explain/outcome.js";
import { ForgeDenied } from "../forges/forge.js";
import { modelsForPosting } from "../jobs/models.js";
import { reviewRequest } from "../jobs/review-request.js";
import { modelSettingsForPosting } from "../models/settings.js";
import type { Progress } from "../progress.js";
import { logLine } from "../render/escape.js";
import type { Report } from "../review/report.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { targetOf } from "./post-target.js";

export interface PostOptions {
  repo: string;
  pullRequest: number | undefined;
  model: string | undefined;
  prose?: Prose;
  examples: SandboxSettings;
  cacheRoot: string;
  dryRun: boolean;
  progress?: Progress;
}

export function note(text: string): void {
  process.stderr.write(`${logLine(text)}\n`);
}

/** `codegloss review --post`: reviews a pull or merge request as it stands on its forge, and comments on it. */
export async function postReview(options: PostOptions): Promise<Report> {
  const { cacheRoot, dryRun, progress } = options;
  const { connection, number, noun, name, token, needs } = await targetOf(process.env, options.pullRequest, note);
  const models = modelSettingsForPosting(process.env, cacheRoot);

  const result = await reviewRequest({
    forge: connection.forge(number),
    project: connection.project,
    modelsFor: modelsForPosting(options.model, models, progress),
    prose: options.prose,
    examples: options.examples,
    clone: options.repo,
    cacheRoot,
    ...diskLimitsFrom(process.env),
    dryRun,
    note,
    progress,
  }).catch((error: unknown) => {
    if (!(error instanceof ForgeDenied)) throw error;
    throw new UsageError(`${noun} ${name} does not exist, or ${token} may not read it.`);
  });

  switch (result.status) {
    case "closed":
      throw new UsageError(`${noun} ${name} is closed.`);
    case "ignored":
      throw new Error(`${name} is ignored, so nothing was posted. To undo that, comment: /gloss resume`);
    case "superseded":
      throw new Error(`${noun} ${name} changed during the review, so posting stopped. Run again.`);
    case "read-only":
      note(`Nothing was posted: ${token} needs ${needs}. ${result.reason}`);
      return result.report;
    case "dry-run":
      note("Dry run: nothing was posted.");
      return result.report;
    case "published":
      note(result.summaryUrl ? `The review is up to date: ${result.summaryUrl}` : "No R or Python code changed.");
      return result.report;
  }
}
