import { z } from "zod";

export const FORGES = ["github", "gitlab", "gitea"] as const;
export type ForgeName = (typeof FORGES)[number];

const number = z.int().positive();

const push = z.object({
  branch: z.string(),
  before: z.string().nullable(),
  after: z.string(),
  defaultBranch: z.string(),
});

const taskSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("request"), number, head: z.string() }),
  z.object({ kind: z.literal("push"), push }),
  z.object({ kind: z.literal("refresh"), push }),
  z.object({
    kind: z.literal("remark"),
    number,
    remark: z.object({ id: z.string(), author: z.string(), body: z.string(), thread: z.string().nullable() }),
  }),
]);

/** A job as it is stored. It holds no token and no code. */
export const workSchema = z.object({
  version: z.literal(1),
  forge: z.enum(FORGES),
  repository: z.object({ id: z.number(), path: z.string() }),
  /** Of the GitHub App. */
  installation: z.number().optional(),
  task: taskSchema,
  /** Its place among the jobs of all repositories. */
  turn: z.number(),
  /** Rises with each delivery. */
  sequence: z.number(),
  /** Tries that failed for another reason than an outage. */
  failures: z.number().default(0),
  /** It has done all that it can without a place in the slow lane. */
  deferred: z.boolean().optional(),
});

export type Work = z.infer<typeof workSchema>;
export type Task = Work["task"];

/** What a webhook asks for. */
export interface Order extends Pick<Work, "forge" | "repository" | "installation" | "task"> {
  delivery: string;
}

export function repositoryOf({ forge, repository }: Pick<Work, "forge" | "repository">): string {
  return `${forge}/${repository.id}`;
}

/** What the job writes to. One subject has one job running at a time. */
export function subjectOf(work: Pick<Work, "forge" | "repository" | "task">): string {
  const { task } = work;
  if (task.kind === "refresh") return `${repositoryOf(work)}/docs`;
  return `${repositoryOf(work)}/${task.kind === "push" ? task.push.after : task.number}`;
}
