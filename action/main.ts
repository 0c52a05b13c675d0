import { tmpdir } from "node:os";
import * as core from "@actions/core";
import { sandboxSettingsOf } from "../src/api/options.js";
import { diskLimitsFrom } from "../src/cache/limits.js";
import { defaultCacheRoot } from "../src/cache/store.js";
import { messageOf, UsageError } from "../src/errors.js";
import { githubConnection } from "../src/forges/github/connection.js";
import { workflowEvent } from "../src/forges/github/event.js";
import { githubSettingsFrom } from "../src/forges/github/settings.js";
import type { Connection, ForgeEvent } from "../src/forges/host.js";
import { isDocsRequest } from "../src/forges/proposals.js";
import { retrying } from "../src/forges/retry.js";
import { answerRemark } from "../src/jobs/answer-remark.js";
import { modelsForPosting } from "../src/jobs/models.js";
import { refreshDocs } from "../src/jobs/refresh-docs.js";
import { reviewPush } from "../src/jobs/review-push.js";
import { reviewRequest } from "../src/jobs/review-request.js";
import type { Job } from "../src/jobs/workspace.js";
import { modelSettingsForPosting } from "../src/models/settings.js";
import type { Progress } from "../src/progress.js";
import { logLine } from "../src/render/escape.js";
import { type Inputs, readInputs } from "./inputs.js";
import { type Result, showJudgement, showRefresh, showResult } from "./results.js";

function note(text: string): void {
  core.info(logLine(text));
}

/** A log cannot redraw a bar, so each task gets a line for every fifth of its way. */
function progressInLog(): Progress {
  const shown = new Map<string, number>();
  return ({ task, done, total }) => {
    const percent = total > 0 ? Math.floor((5 * done) / total) * 20 : 100;
    if (shown.get(task) !== percent) note(`${task}: ${percent}%`);
    shown.set(task, percent);
  };
}

function jobFor(inputs: Inputs, github: Connection): Job {
  const cacheRoot = inputs["cache-dir"] ?? defaultCacheRoot();
  const OLLAMA_HOST = inputs["ollama-host"] ?? process.env.OLLAMA_HOST;
  const models = modelSettingsForPosting({ ...process.env, OLLAMA_HOST }, cacheRoot);
  const progress = progressInLog();
  const flags = {
    ...inputs,
    rLibrary: inputs["r-library"],
    runForks: inputs["run-forks"],
    dataShow: inputs["data-show"],
  };
  return {
    project: github.project,
    modelsFor: modelsForPosting(inputs.model, models, progress),
    examples: sandboxSettingsOf(flags, process.env.GITHUB_WORKSPACE || undefined),
    cacheRoot,
    ...diskLimitsFrom(process.env),
    note,
    progress,
  };
}

/** The input `pull-request` names a request that no event has told of. */
type Occasion = ForgeEvent | { kind: "request"; number: number; request?: undefined };

function occasionOf({ "pull-request": number }: Inputs): Occasion {
  if (number) return { kind: "request", number };
  const event = workflowEvent(process.env);
  const isOwn = event.kind === "request" && isDocsRequest(event.request);
  return isOwn ? { kind: "ignored", reason: "The pull request is codegloss's own." } : event;
}

async function respond(event: Occasion, inputs: Inputs, github: Connection, job: Job): Promise<Result> {
  if (event.kind === "ignored") {
    note(`Nothing to review. ${event.reason}`);
    return { status: "ignored" };
  }
  if (event.kind === "push") return { status: "push", report: await reviewPush(job, event.push) };

  const requestJob = { ...job, forge: github.forge(event.number), dryRun: inputs["dry-run"] };
  if (event.kind === "remark") {
    return retrying(() =>
      answerRemark({ ...requestJob, conversation: github.conversation(event.number) }, event.remark),
    );
  }
  const result = await reviewRequest({ ...requestJob, announced: event.request });
  if (result.status === "ignored")
    note("Nothing to review. The pull request is ignored until someone comments /gloss resume.");
  if (result.status === "closed") note("Nothing to review. The pull request is closed.");
  if (result.status === "superseded") note("The pull request has changed since this run began, so the run stops.");
  if (result.status === "read-only") {
    note(
      "The token may not comment, so the review is in the job summary. That is usual for forks. " +
        `Otherwise give the job "pull-requests: write". ${result.reason}`,
    );
  }
  return result;
}

try {
  const inputs = readInputs();
  const github = githubConnection(githubSettingsFrom({ ...process.env, GITHUB_TOKEN: inputs.token }), note);
  const job = jobFor(inputs, github);
  const event = occasionOf(inputs);
  const result = await respond(event, inputs, github, job);
  await showResult(result, job.project, process.env.RUNNER_TEMP || tmpdir());
  const isRefresh = event.kind === "push" && event.push.branch === event.push.defaultBranch;
  const refresh = { ...job, proposals: github.proposals, dryRun: inputs["dry-run"] };
  await showRefresh(isRefresh ? await refreshDocs(refresh, event.push) : null);
  if (result.report) showJudgement(result.report, inputs["fail-on"]);
} catch (error) {
  core.error(logLine(messageOf(error)));
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
