import { createPostgresBackend, type PgPool, Queue } from "bullmq";
import type { Logger } from "pino";
import { digest } from "../../text.js";
import { recordNewest, takeTurn } from "./ledger.js";
import { type Order, repositoryOf, subjectOf, type Work, workSchema } from "./work.js";

export const QUEUE_NAME = "codegloss";
/** As long as any forge offers to send a delivery again. */
export const KEPT_SECONDS = 7 * 24 * 3600;
/** BullMQ's highest priority. When the turns wrap round, new jobs come before the waiting ones, once. */
const MOST_TURNS = 2 ** 21 - 1;

export class QueueFull extends Error {}

export interface Intake {
  /** Resolves once the job is stored. False if it was there already. Throws `QueueFull`. */
  add(order: Order): Promise<boolean>;
  counts(): Promise<Record<"waiting" | "active" | "delayed" | "failed", number>>;
  /** BullMQ never makes its first connection again, so the server must not start without it. */
  ready(): Promise<void>;
  close(): Promise<void>;
}

export function openIntake(pool: PgPool, log: Logger, mostJobs = Number.POSITIVE_INFINITY): Intake {
  const queue = new Queue(QUEUE_NAME, { connection: pool }, createPostgresBackend);
  queue.on("error", (error) => log.error(`The queue failed: ${error.message}`));

  async function add({ delivery, ...order }: Order): Promise<boolean> {
    const jobId = `${order.forge}-${digest(delivery)}`;
    // Anyone may comment, so commands can fill only half.
    const room = order.task.kind === "remark" ? mostJobs / 2 : mostJobs;
    if ((await queue.count()) >= room && !(await queue.getJob(jobId))) {
      throw new QueueFull("The queue is full (CODEGLOSS_QUEUE_LENGTH). Send the delivery again later.");
    }
    const { turn, sequence } = await takeTurn(pool, repositoryOf(order));
    const work: Work = { version: 1, ...order, turn, sequence, failures: 0 };
    await queue.add(order.task.kind, work, {
      jobId,
      priority: 1 + (turn % MOST_TURNS),
      // The worker says when to give up.
      attempts: 1_000_000,
      backoff: { type: "custom" },
      stackTraceLimit: 0,
      removeOnComplete: { age: KEPT_SECONDS },
      removeOnFail: { age: KEPT_SECONDS },
    });
    // Adding a duplicate does nothing, so only the stored job may supersede others.
    const job = await queue.getJob(jobId);
    const stored = workSchema.parse(job?.data);
    if (stored.task.kind === "request") {
      await recordNewest(pool, subjectOf(stored), { sequence: stored.sequence, head: stored.task.head });
    }
    if (stored.sequence === sequence) return true;
    if (!(await job?.isFailed())) return false;
    await job?.updateData({ ...job.data, failures: 0 });
    await job?.retry("failed", { resetAttemptsMade: true });
    return true;
  }

  return {
    add,
    async counts() {
      const { waiting = 0, prioritized = 0, active = 0, delayed = 0, failed = 0 } = await queue.getJobCounts();
      return { waiting: waiting + prioritized, active, delayed, failed };
    },
    ready: () => queue.waitUntilReady(),
    close: () => queue.close(),
  };
}
