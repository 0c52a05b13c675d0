import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Logger } from "pino";
import getRawBody from "raw-body";
import { messageOf } from "../errors.js";
import type { AppDelivery } from "../forges/github/webhook.js";
import { BadPayload, BadSignature, type Delivery, type Remark } from "../forges/host.js";
import { isDocsRequest } from "../forges/proposals.js";
import { isCommand } from "../jobs/command.js";
import { shorten } from "../text.js";
import type { Reply } from "./http.js";
import { type Intake, QueueFull } from "./queue/intake.js";
import type { ForgeName, Task } from "./queue/work.js";

type Read = Delivery | AppDelivery | { ignored: string };

export interface Sender {
  forge: ForgeName;
  read(headers: IncomingHttpHeaders, body: Buffer): Read | Promise<Read>;
}

/** GitHub and GitLab.com send nothing larger. */
const MOST_BYTES = 25 * 2 ** 20;
const LONGEST_COMMAND = 4_000;

const STATUSES = {
  queued: 202,
  duplicate: 200,
  ignored: 200,
  unsigned: 401,
  malformed: 400,
  oversized: 413,
  unstored: 503,
  full: 503,
};
export type Receipt = Reply & { outcome: keyof typeof STATUSES };

function receipt(outcome: Receipt["outcome"], text: string): Receipt {
  return { outcome, status: STATUSES[outcome], text };
}

/** Anyone may comment, and PostgreSQL refuses JSON that holds a NUL or half a character. */
function storable(remark: Remark): Remark {
  return { ...remark, body: shorten(remark.body.trim(), LONGEST_COMMAND).replace(/[\0\p{Cs}]/gu, "\uFFFD") };
}

/** A string is the reason why there is nothing to do. */
function tasksOf(forge: ForgeName, event: AppDelivery["event"]): Task[] | string {
  switch (event.kind) {
    case "rerun":
      if (event.numbers.length === 0) return "No pull request was reviewed at this commit.";
      return event.numbers.map((number) => ({ kind: "request", number, head: event.head }));
    case "request":
      if (event.request.draft) return "A draft is reviewed when it is marked ready.";
      if (isDocsRequest(event.request)) return "The request is codegloss's own.";
      return [{ kind: "request", number: event.number, head: event.request.head }];
    case "remark":
      return isCommand(event.remark.body)
        ? [{ ...event, remark: storable(event.remark) }]
        : "The comment is no command.";
    case "push":
      if (event.push.branch !== event.push.defaultBranch) return "A branch is reviewed in its pull request.";
      // A push is reviewed only where a check run can show it.
      return [...(forge === "github" ? [event] : []), { kind: "refresh", push: event.push }];
  }
}

/** Answers 2xx to a delivery that asks for work only once its jobs are stored. */
export async function receive(request: IncomingMessage, sender: Sender, intake: Intake, log: Logger): Promise<Receipt> {
  const { forge } = sender;
  try {
    const body = await getRawBody(request, { limit: MOST_BYTES, length: request.headers["content-length"] });
    const delivery = await sender.read(request.headers, body);
    if ("ignored" in delivery) return receipt("ignored", delivery.ignored);
    const tasks = tasksOf(forge, delivery.event);
    if (typeof tasks === "string") return receipt("ignored", tasks);

    const { id, repository } = delivery;
    const installation = "installation" in delivery ? delivery.installation : undefined;
    let isNew = false;
    for (const [index, task] of tasks.entries()) {
      const key = task.kind === "refresh" ? `${id}/refresh` : index > 0 ? `${id}/${index}` : id;
      const added = await intake.add({ delivery: key, forge, repository, installation, task });
      log.info(
        { forge, delivery: id, repository: repository.path, task: task.kind },
        added ? "Queued." : "A duplicate.",
      );
      isNew ||= added;
    }
    return isNew ? receipt("queued", "Queued.") : receipt("duplicate", "This delivery was queued before.");
  } catch (error) {
    log.warn({ forge }, `A delivery was refused: ${messageOf(error)}`);
    if (error instanceof BadSignature) return receipt("unsigned", "The signature does not match the webhook secret.");
    if (error instanceof BadPayload) return receipt("malformed", error.message);
    if (error instanceof QueueFull) return receipt("full", error.message);
    const { status } = error as { status?: number };
    if (status === 413) return receipt("oversized", "A body may take 25 MB.");
    if (status === 400) return receipt("malformed", "The body was cut short.");
    return receipt("unstored", "The job could not be stored. Send the delivery again.");
  }
}
