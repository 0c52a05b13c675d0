import { loadConfigAt } from "../config/load.js";
import { type Config, withProse } from "../config/schema.js";
import { type Forge, ForgeDenied, type Request } from "../forges/forge.js";
import { readPosted, settledBy } from "../forges/posted.js";
import { type Published, type ReconcileSettings, reconcile, Superseded } from "../forges/reconcile.js";
import { retrying } from "../forges/retry.js";
import { fetchCommit, seedFrom } from "../git/fetch.js";
import { review } from "../review/pipeline.js";
import type { Report } from "../review/report.js";
import { analysisLayer } from "../review/results.js";
import { inWorkspace, type Job, type Workspace } from "./workspace.js";

export interface RequestJob extends Job {
  forge: Forge;
  /** The request as its event told it. If it has moved on since, the later event's job reviews it. */
  announced?: Request;
  /** A clone on this machine to take history from. */
  clone?: string;
  dryRun: boolean;
  retryPausesMs?: number[];
  /** Is awaited once the facts are out, and before the slow layers begin. */
  afterFacts?(): Promise<void>;
}

export type RequestResult =
  | ({ status: "published" | "dry-run"; report: Report } & Published)
  | { status: "read-only"; report: Report; reason: string }
  | { status: "superseded" | "closed" | "ignored" };

/** Reviews a pull or merge request, and publishes each report as the pipeline yields it. */
export async function reviewRequest(job: RequestJob): Promise<RequestResult> {
  const { forge, announced } = job;
  const current = await unlessDenied(job, () => forge.request());
  const request = current instanceof ForgeDenied ? announced : current;
  if (!request) throw current;
  if (!request.open) return { status: "closed" };
  if (announced && announced.head !== request.head) return { status: "superseded" };
  try {
    return await inWorkspace(job, request.fromFork, (workspace) => reviewAndPublish(job, request, workspace));
  } catch (error) {
    if (error instanceof Superseded) return { status: "superseded" };
    throw error;
  }
}

/** Fetches both ends of the request. The config is the target branch's, so that a request cannot change it. */
export async function fetchRequest(
  { project, clone, prose }: RequestJob,
  request: Request,
  repo: string,
): Promise<{ base: string; head: string; config: Config }> {
  if (clone) await seedFrom(repo, clone);
  // By name, since the base commit that a forge reports lags behind the branch.
  const base = await fetchCommit(repo, project.remote, `refs/heads/${request.targetBranch}`, "base");
  const head = await fetchCommit(repo, project.remote, request.head, "head");
  return { base, head, config: withProse(await loadConfigAt(repo, base), { prose }) };
}

async function reviewAndPublish(job: RequestJob, request: Request, { repo, cache }: Workspace): Promise<RequestResult> {
  const { forge, project, examples, dryRun, note, progress } = job;
  const { base, head, config } = await fetchRequest(job, request, repo);

  const posted = await unlessDenied(job, () => readPosted(forge));
  const ignored = posted instanceof ForgeDenied ? undefined : posted.ignored;
  if (ignored?.all) return { status: "ignored" };
  const settled = posted instanceof ForgeDenied ? undefined : settledBy(posted);
  let denial = posted instanceof ForgeDenied ? posted : undefined;
  const runsExamples = !!examples && (examples.enabled ?? config.examples.enabled);
  const runsAnalysis = !!analysisLayer({ config, examples, cache }) && (!request.fromFork || examples?.runForks);
  const sideBranch = { repo, project, number: forge.number };
  const settings = {
    targetBranch: request.targetBranch,
    maxComments: config.maxComments,
    sideBranch,
    runsExamples,
    runsAnalysis,
    picturesOf: pictureSources(config, examples),
    dryRun,
    note,
  };
  const words = posted instanceof ForgeDenied ? undefined : posted.summaries[0]?.marker.words;

  const services = {
    cache,
    ...job.modelsFor(config),
    isRendered: job.isRendered,
    settled,
    words,
    ignored: ignored?.units,
    progress,
  };
  for await (const report of review({ repo, base, head, config, examples, fromFork: request.fromFork, ...services })) {
    if (dryRun && !report.complete) continue;
    const outcome = denial ?? (await publish(job, report, { ...settings, links: project.links(report) }));
    if (outcome instanceof ForgeDenied) denial = outcome;
    if (!report.complete) {
      await job.afterFacts?.();
      continue;
    }
    return outcome instanceof ForgeDenied
      ? { status: "read-only", report, reason: outcome.message }
      : { status: dryRun ? "dry-run" : "published", report, ...outcome };
  }
  throw new Error("The review ended without a complete report.");
}

/** A report may hold more pictures than may be posted, for a page on the operator's own machine. */
function pictureSources(config: Config, settings: Job["examples"]): ReconcileSettings["picturesOf"] {
  if (config.results.show !== "values") return [];
  const { data = [], dataShow } = settings?.results ?? {};
  return data.length === 0 || dataShow === "values" ? ["committed", "run"] : ["committed"];
}

function publish(job: RequestJob, report: Report, settings: ReconcileSettings): Promise<Published | ForgeDenied> {
  return unlessDenied(job, () => reconcile(job.forge, report, settings));
}

async function unlessDenied<T>(job: RequestJob, work: () => Promise<T>): Promise<T | ForgeDenied> {
  try {
    return await retrying(work, job.retryPausesMs);
  } catch (error) {
    if (error instanceof ForgeDenied) return error;
    throw error;
  }
}
