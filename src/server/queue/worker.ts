import { setTimeout } from "node:timers/promises";
import { createPostgresBackend, DelayedError, type Job, type PgPool, UnrecoverableError, Worker } from "bullmq";
import type { Logger } from "pino";
import { messageOf } from "../../errors.js";
import { takeHold } from "./hold.js";
import { KEPT_SECONDS, QUEUE_NAME } from "./intake.js";
import { type Newest, serveTurn } from "./ledger.js";
import { slowLane } from "./slow-lane.js";
import { subjectOf, type Work, workSchema } from "./work.js";

/** How one try ended. */
export type Ending =
  | { kind: "done"; status: string }
  /** Something that the job needs is away. */
  | { kind: "outage"; cause: string }
  | { kind: "failure"; cause: string }
  /** No other try could go better. */
  | { kind: "refusal"; cause: string }
  /** The slow lane was full. */
  | { kind: "deferred" }
  | { kind: "killed" };

export interface Try {
  work: Work;
  /** How many came before. */
  earlier: number;
  log: Logger;
  /** The try must then end as `killed`, with nothing left running. */
  signal: AbortSignal;
  mayWrite(): Promise<boolean>;
  /** Asks for a place in the slow lane. Without one, the try must end as `deferred`. */
  mayLinger(): boolean;
}

export interface RunningWorker {
  /** Rejects if the database could not be reached, and then no job is ever taken. */
  ready: Promise<void>;
  stop(graceSeconds: number): Promise<void>;
}

export interface WorkerSettings {
  concurrency: number;
  lockSeconds: number;
  firstPauseSeconds: number;
  log: Logger;
  run(attempt: Try): Promise<Ending>;
  onEnding(work: Work, outcome: string, seconds: number): void;
}

const MOST_FAILURES = 10;
const LONGEST_PAUSE_MS = 15 * 60_000;
const BUSY_PAUSE_MS = 1_000;
/** In case the worker that would recall it is gone, or another has room first. */
const DEFERRED_PAUSE_MS = 30_000;
const SUPERSEDED: Ending = { kind: "done", status: "superseded" };

/** Takes jobs until it is stopped. Those still running after the grace period go back to the queue. */
export function startWorker(pool: PgPool, settings: WorkerSettings): RunningWorker {
  const { concurrency, lockSeconds, firstPauseSeconds } = settings;
  const stopping = new AbortController();

  /** Null if another job holds the subject. */
  async function whileHolding(job: Job, holder: string, work: Work, log: Logger): Promise<Ending | null> {
    const { task, sequence } = work;
    const stale = new AbortController();
    let lingers = false;
    const mayLinger = (): boolean => {
      lingers = lane.enter(job);
      return lingers;
    };
    const onNewest = (newest: Newest): void => {
      if (task.kind === "request" && newest.sequence > sequence && newest.head !== task.head) stale.abort();
      // A command that waits for the model must not hold up the facts of a new push. It runs again after them.
      if (task.kind === "remark" && lingers && newest.sequence > Math.max(sequence, hold?.newest.sequence ?? 0))
        stale.abort();
    };
    const hold = await takeHold(pool, { subject: subjectOf(work), holder }, { seconds: lockSeconds, onNewest });
    if (!hold) return null;
    const cut = new AbortController();
    const causes = [stale.signal, hold.lost, stopping.signal];
    const abort = (): void => cut.abort();
    // Not AbortSignal.any, which on Node 20 keeps a record of every job on the worker's signal.
    for (const cause of causes) cause.addEventListener("abort", abort);
    let ending: Ending = { kind: "killed" };
    try {
      await serveTurn(pool, work.turn);
      if (task.kind === "request" && hold.newest.sequence > sequence) return SUPERSEDED;
      if (causes.some((cause) => cause.aborted)) return ending;
      if (work.deferred && !mayLinger()) {
        ending = { kind: "deferred" };
        return ending;
      }
      log.info("Started.");
      const attempt = { work, earlier: job.attemptsMade, log, signal: cut.signal, mayWrite: hold.confirm, mayLinger };
      ending = await settings.run(attempt);
      if (hold.lost.aborted) log.warn("The job's lock was lost, so it was stopped.");
      if (ending.kind !== "killed" || !stale.signal.aborted) return ending;
      return task.kind === "request"
        ? SUPERSEDED
        : { kind: "outage", cause: "The request has a new head to review first." };
    } finally {
      lane.leave(job);
      stopping.signal.removeEventListener("abort", abort);
      await hold.release(ending.kind === "killed" || ending.kind === "failure");
    }
  }

  async function take(job: Job, token = ""): Promise<string> {
    const putBack = async (pauseMs: number): Promise<never> => {
      await job.moveToDelayed(Date.now() + pauseMs, token);
      throw new DelayedError();
    };
    const work = workSchema.safeParse(job.data).data;
    if (!work) {
      settings.log.warn({ job: job.id }, "A newer codegloss stored this job. It waits for a worker of that version.");
      return putBack(60_000);
    }
    const { forge, repository, task } = work;
    const request = "number" in task ? task.number : undefined;
    const log = settings.log.child({ job: job.id, forge, repository: repository.path, task: task.kind, request });
    const start = performance.now();
    const ending = await whileHolding(job, token, work, log).catch(
      (error): Ending => ({ kind: "outage", cause: messageOf(error) }),
    );
    if (!ending || ending.kind === "killed") return putBack(BUSY_PAUSE_MS);
    if (ending.kind === "deferred") {
      if (!work.deferred) log.info("Waits for its turn with the model.");
      await job.updateData({ ...work, deferred: true });
      return putBack(DEFERRED_PAUSE_MS).finally(() => lane.recall(job));
    }

    const seconds = Math.round(performance.now() - start) / 1000;
    const outcome = ending.kind === "done" ? ending.status : isHopeless(job, work, ending) ? "failed" : "delayed";
    settings.onEnding(work, outcome, seconds);
    if (ending.kind === "done") {
      log.info({ outcome, seconds }, "Finished.");
      return outcome;
    }
    if (outcome === "failed") {
      log.error({ outcome, seconds }, `Given up: ${ending.cause}`);
      throw new UnrecoverableError(ending.cause);
    }
    log.warn({ outcome, seconds }, `Will try again: ${ending.cause}`);
    if (ending.kind === "failure") await job.updateData({ ...work, failures: work.failures + 1 });
    throw new Error(ending.cause);
  }

  const backoffStrategy = (tries: number): number =>
    Math.round(Math.min(firstPauseSeconds * 1000 * 2 ** (tries - 1), LONGEST_PAUSE_MS) * (0.75 + Math.random() / 4));
  const worker = new Worker(
    QUEUE_NAME,
    take,
    {
      connection: pool,
      // BullMQ keeps the failure of its first connection, and a running worker then retries it without ever yielding.
      autorun: false,
      concurrency,
      lockDuration: lockSeconds * 1000,
      stalledInterval: lockSeconds * 500,
      // A review cannot bring its worker down, so a stall is never the job's fault.
      maxStalledCount: 1_000_000,
      runRetryDelay: firstPauseSeconds * 1000,
      settings: { backoffStrategy },
    },
    createPostgresBackend,
  );
  const lane = slowLane(worker, concurrency);
  worker.on("error", (error) => settings.log.warn(`The queue failed: ${error.message}`));

  const ready = worker.waitUntilReady().then(() => {
    if (!worker.closing) worker.run().catch((error: Error) => worker.emit("error", error));
  });

  return {
    ready,
    async stop(graceSeconds) {
      const closed = worker.close();
      await Promise.race([closed, setTimeout(graceSeconds * 1000, null, { ref: false })]);
      stopping.abort();
      await closed;
    },
  };
}

function isHopeless(job: Job, { failures }: Work, { kind }: Ending): boolean {
  if (kind === "outage") return Date.now() - job.timestamp > KEPT_SECONDS * 1000;
  return kind === "refusal" || failures + 1 >= MOST_FAILURES;
}
