import type { Job, Worker } from "bullmq";

/**
 * A job that has posted its facts and waits for a model or for examples leaves its place to the next, so that facts
 * never wait behind a model. The lane has a size too. A job that finds it full goes back to the queue.
 */
export interface SlowLane {
  /** False if there is no room. A job that is in already stays in. */
  enter(job: Job): boolean;
  leave(job: Job): void;
  /** Has the job taken up again as soon as there is room. */
  recall(job: Job): void;
}

export function slowLane(worker: Pick<Worker, "concurrency" | "pause" | "resume">, size: number): SlowLane {
  const inside = new Set<Job>();
  const waiting = new Map<string | undefined, Job>();

  async function promoteOne(): Promise<void> {
    for (const [id, job] of waiting) {
      if (inside.size >= size) return;
      waiting.delete(id);
      // It fails for a job that another worker has taken since.
      if (
        await job.promote().then(
          () => true,
          () => false,
        )
      )
        return;
    }
  }

  return {
    enter(job) {
      if (inside.has(job)) return true;
      if (inside.size >= size) return false;
      waiting.delete(job.id);
      worker.concurrency = size + inside.add(job).size;
      // A full worker looks at its concurrency again only when a job ends, or when it is resumed.
      void worker.pause(true).then(() => worker.resume());
      return true;
    },
    leave(job) {
      inside.delete(job);
      worker.concurrency = size + inside.size;
      void promoteOne();
    },
    recall(job) {
      waiting.set(job.id, job);
      void promoteOne();
    },
  };
}
