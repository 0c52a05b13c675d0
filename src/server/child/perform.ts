import { diskLimitsFrom } from "../../cache/limits.js";
import { messageOf, UsageError } from "../../errors.js";
import { ForgeDenied, ForgeUnavailable, type Note } from "../../forges/forge.js";
import { type Check, githubCheck } from "../../forges/github/check-run.js";
import { githubConnection } from "../../forges/github/connection.js";
import type { Connection } from "../../forges/host.js";
import { RemoteUnavailable } from "../../git/fetch.js";
import { answerRemark } from "../../jobs/answer-remark.js";
import { modelsForPosting, openingAfter, watchingForOutage } from "../../jobs/models.js";
import { refreshDocs } from "../../jobs/refresh-docs.js";
import { reviewPush } from "../../jobs/review-push.js";
import { type RequestJob, reviewRequest } from "../../jobs/review-request.js";
import { type Job, mirrorOf } from "../../jobs/workspace.js";
import { modelSettingsForPosting } from "../../models/settings.js";
import { hasNews, type Report } from "../../review/report.js";
import { hostsFrom } from "../hosts.js";
import type { Ending } from "../queue/worker.js";
import { fenced } from "./fence.js";
import type { Assignment } from "./messages.js";

interface Parent {
  beforeWrite(): Promise<void>;
  mayLinger(): Promise<boolean>;
  note: Note;
  onMirror(path: string): Promise<void>;
}

class Outage extends Error {}
class Deferred extends Error {}

/** Someone is waiting for the reply, so after these tries they are told that the model is away. */
const PATIENT_TRIES = 5;
/** A forge's API can lag behind its webhook. If it still differs after these tries, the webhook was the older. */
const LAGGING_TRIES = 2;

export async function perform(assignment: Assignment, parent: Parent): Promise<Ending> {
  try {
    return { kind: "done", status: await respond(assignment, parent) };
  } catch (error) {
    if (error instanceof Deferred) return { kind: "deferred" };
    const isAny = (...kinds: (new (message: string) => Error)[]): boolean =>
      kinds.some((kind) => error instanceof kind);
    const cause = messageOf(error);
    if (isAny(Outage, ForgeUnavailable, RemoteUnavailable)) return { kind: "outage", cause };
    return { kind: isAny(UsageError, ForgeDenied) ? "refusal" : "failure", cause };
  }
}

function connect({ work, github }: Assignment, note: Note): Connection {
  if (github) return githubConnection(github, note);
  const host = hostsFrom(process.env).get(work.forge);
  if (!host) throw new Outage(`This worker has no token for ${work.forge}. Give it the receiver's variables.`);
  return host.connect(work.repository, note);
}

async function respond(assignment: Assignment, parent: Parent): Promise<string> {
  const { work, earlier, github, cacheRoot } = assignment;
  const { task } = work;
  const { note, beforeWrite } = parent;
  const connection = fenced(connect(assignment, note), beforeWrite);
  const { project } = connection;
  await parent.onMirror(mirrorOf(cacheRoot, project));

  let modelOutage: string | undefined;
  const models = modelsForPosting(assignment.model, modelSettingsForPosting(process.env, cacheRoot));
  let granted: Promise<boolean> | undefined;
  const linger = async (): Promise<void> => {
    granted ??= parent.mayLinger();
    if (!(await granted)) throw new Deferred();
  };
  const modelsFor = watchingForOutage(openingAfter(models, linger), ({ message }) => {
    if (task.kind !== "remark") modelOutage = message;
    else if (earlier < PATIENT_TRIES) throw new Outage(message);
  });
  const job: Job = {
    project,
    cacheRoot,
    modelsFor,
    isRendered: true,
    prose: assignment.prose,
    examples: { ...assignment.examples, env: process.env },
    note,
    cacheBytes: diskLimitsFrom(process.env).cacheBytes,
  };
  const check = github && githubCheck(github, project, note, beforeWrite);
  // The queue does the waiting.
  const onRequest = (number: number): RequestJob => ({
    ...job,
    forge: connection.forge(number),
    dryRun: false,
    retryPausesMs: [],
    afterFacts: linger,
  });

  let status = "push";
  if (task.kind === "remark") {
    const conversation = connection.conversation(task.number);
    status = (await answerRemark({ ...onRequest(task.number), conversation }, task.remark)).status;
  } else if (task.kind === "request") {
    status = await reviewAsItStands(onRequest(task.number), earlier < LAGGING_TRIES ? task.head : undefined, check);
  } else if (task.kind === "refresh") {
    const { proposals } = connection;
    const refreshed = await refreshDocs({ ...job, proposals, dryRun: false, retryPausesMs: [] }, task.push);
    // The next try keeps this push's base, which a later push's job would not know.
    if (refreshed.status === "superseded") throw new Outage("The repository kept changing during the refresh.");
    note(refreshed.text);
    status = refreshed.status;
  } else {
    const show = async (report: Report): Promise<void> => {
      if (hasNews(report)) await check?.({ head: task.push.after }, { report });
    };
    await show(await reviewPush(job, task.push, (partial) => show(partial).then(linger)));
  }
  // The facts are out, and the next try adds the explanations.
  if (modelOutage) throw new Outage(modelOutage);
  return status;
}

/** Deliveries come in any order, so the forge says what head is. */
async function reviewAsItStands(job: RequestJob, expected: string | undefined, check?: Check): Promise<string> {
  const request = await job.forge.request();
  const place = { head: request.head, number: job.forge.number };
  let status = request.open ? "draft" : "closed";
  if (request.open && !request.draft) {
    await check?.(place, { title: "Reviewing", onlyIfNew: true });
    const result = await reviewRequest({ ...job, announced: request }).catch(async (error) => {
      if (error instanceof UsageError) await check?.(place, { title: "Not reviewed", cause: error.message });
      throw error;
    });
    if (result.status === "superseded") throw new Outage("The request changed during its review.");
    await check?.(place, "report" in result ? result : { title: "Not reviewed" });
    status = result.status;
  }
  if (request.open && expected && expected !== request.head) {
    throw new Outage("The forge shows another head than its webhook did.");
  }
  return status;
}
