import { ForgeDenied } from "../../forges/forge.js";
import { settledBy } from "../../forges/posted.js";
import { Superseded } from "../../forges/reconcile.js";
import type { Reply } from "../../forges/replies.js";
import { link } from "../../render/markup.js";
import { HELP, renderAnswer } from "../../render/replies.js";
import { type Asking, askAbout } from "../../review/follow-up.js";
import type { Change } from "../../review/report.js";
import { hasNews } from "../../review/report.js";
import { reviewRequest } from "../review-request.js";
import { type Invocation, type Reading, withReading } from "./context.js";
import { soleChange, subjectOf } from "./subject.js";

async function answer(subject: Change, asking: Asking, { comparison, options, links }: Reading): Promise<Reply> {
  const { change, warning } = await askAbout(subject, asking, comparison, options);
  return { text: renderAnswer(change, { withFacts: asking.intent === "what" && !asking.asked, warning, links }) };
}

export function explain(
  invocation: Invocation,
  verb: "explain" | "why" | "usage",
  name: string | undefined,
): Promise<Reply> {
  if (verb === "explain" && !name && !invocation.remark.thread) return reviewNow(invocation);
  return withReading(invocation, (reading) => {
    const subject = subjectOf(name, invocation.remark, reading) ?? soleChange(reading);
    if (verb !== "explain") return answer(subject, { intent: verb }, reading);
    // To say the same again would tell the reader nothing.
    return answer(subject, { intent: settledBy(reading.posted)(subject)?.explanation ? "how" : "what" }, reading);
  });
}

export async function ask(invocation: Invocation, question: string): Promise<Reply> {
  if (!invocation.remark.thread) return { text: HELP };
  return withReading(invocation, async (reading) => {
    const subject = subjectOf(undefined, invocation.remark, reading);
    return subject ? answer(subject, { intent: "what", asked: question }, reading) : { text: HELP };
  });
}

async function reviewNow({ job, request }: Invocation): Promise<Reply> {
  const result = await reviewRequest({ ...job, announced: request });
  switch (result.status) {
    case "closed":
    case "superseded":
      throw new Superseded();
    case "read-only":
      throw new ForgeDenied(result.reason);
    case "ignored":
      return { text: "This request is ignored. Comment `/gloss resume` first, or name a function or block." };
    case "dry-run":
    case "published": {
      const isEmpty = !hasNews(result.report);
      return {
        text: isEmpty
          ? "This request changes no R or Python code."
          : `${link("The review", result.summaryUrl)} is up to date.`,
      };
    }
  }
}
