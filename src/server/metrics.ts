import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Mirrors } from "../jobs/mirrors.js";
import type { Reply } from "./http.js";
import type { Intake } from "./queue/intake.js";
import type { ForgeName, Work } from "./queue/work.js";

export interface Metrics {
  onDelivery(forge: ForgeName, outcome: string, seconds: number): void;
  onEnding(work: Work, outcome: string, seconds: number): void;
  page(): Promise<Reply>;
}

/** No label names a repository, since the route asks for no password. */
export function createMetrics(intake: Intake, mirrors: Mirrors): Metrics {
  const register = new Registry();
  const registers = [register];
  collectDefaultMetrics({ register });
  const named = (name: string, help: string, ...labelNames: string[]) => ({
    name: `codegloss_${name}`,
    help,
    labelNames,
    registers,
  });
  const deliveries = new Counter(named("deliveries_total", "Webhooks, by what became of them", "forge", "outcome"));
  const answering = new Histogram(named("delivery_seconds", "Time to answer a webhook"));
  const tries = new Counter(named("tries_total", "Tries of jobs, by how they ended", "forge", "task", "outcome"));
  const buckets = [1, 5, 15, 60, 300, 900, 3600];
  const running = new Histogram({ ...named("try_seconds", "Time of one try", "task"), buckets });
  const jobs = new Gauge(named("jobs", "Jobs in the queue", "state"));
  const disk = new Gauge(named("mirror_bytes", "Disk that this worker's mirrors take"));

  return {
    onDelivery(forge, outcome, seconds) {
      deliveries.inc({ forge, outcome });
      answering.observe(seconds);
    },
    onEnding({ forge, task }, outcome, seconds) {
      tries.inc({ forge, task: task.kind, outcome });
      running.observe({ task: task.kind }, seconds);
    },
    async page() {
      jobs.reset();
      const counts = await intake.counts().catch(() => ({}));
      for (const [state, count] of Object.entries<number>(counts)) jobs.set({ state }, count);
      disk.set(mirrors.bytes());
      return { status: 200, text: await register.metrics(), type: register.contentType };
    },
  };
}
