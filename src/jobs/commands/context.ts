import type { Request } from "../../forges/forge.js";
import type { Conversation, Remark } from "../../forges/host.js";
import { type Posted, readPosted } from "../../forges/posted.js";
import type { Links } from "../../render/markup.js";
import { type Comparison, compare } from "../../review/comparison.js";
import { factsOnly } from "../../review/follow-up.js";
import type { ReviewOptions } from "../../review/pipeline.js";
import type { Change } from "../../review/report.js";
import { fetchRequest, type RequestJob } from "../review-request.js";
import { inWorkspace } from "../workspace.js";

export type RemarkJob = RequestJob & { conversation: Conversation };

/** A command from someone who may give it, on an open request. */
export interface Invocation {
  job: RemarkJob;
  remark: Remark;
  request: Request;
}

/** The request's code, read as a review reads it. */
export interface Reading {
  options: ReviewOptions;
  comparison: Comparison;
  changes: Change[];
  posted: Posted;
  links: Links;
}

/** The command cannot be carried out. The message is Markdown, and is the reply. */
export class Declined extends Error {}

/** What a reply leaves of a comment's length for its marker. */
export const MARKER_ROOM = 1000;

export function assertMayRunFork({ job, request }: Invocation): void {
  if (request.fromFork && !job.examples?.runForks) {
    throw new Declined("A fork's code is run only where the operator of codegloss allows it, with `run-forks`.");
  }
}

export function withReading<T>({ job, request }: Invocation, work: (reading: Reading) => Promise<T>): Promise<T> {
  const { fromFork } = request;
  return inWorkspace(job, fromFork, async ({ repo, cache }) => {
    const sides = { repo, ...(await fetchRequest(job, request, repo)) };
    const options = { ...sides, ...job.modelsFor(sides.config), cache, fromFork, progress: job.progress };
    const comparison = await compare(sides);
    const posted = await readPosted(job.forge);
    const changes = factsOnly(comparison, posted.ignored.units);
    return work({ options, comparison, changes, posted, links: job.project.links(comparison) });
  });
}
