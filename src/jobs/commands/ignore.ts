import { readReplyMarker } from "../../forges/marker.js";
import type { Reply } from "../../forges/replies.js";
import { codeSpan } from "../../render/escape.js";
import { nameOf } from "../../review/report.js";
import { list } from "../../text.js";
import { Declined, type Invocation, withReading } from "./context.js";
import { handleOf, subjectOf, whichOne } from "./subject.js";

const MOST_NAMES = 6;
const WHEN = "the next push, or `/gloss explain`";

export async function ignore(invocation: Invocation, name: string | undefined): Promise<Reply> {
  if (!name && !invocation.remark.thread) {
    return {
      ignore: "all",
      text: "codegloss will not review this request again. To undo this, comment `/gloss resume`.",
    };
  }
  return withReading(invocation, async (reading) => {
    const { changes } = reading;
    const subject = subjectOf(name, invocation.remark, reading);
    if (!subject) throw whichOne(changes);
    // A thread speaks of all that made the same edit, and the next of them would get a comment in its place.
    const lead = subject.sameAs ?? subject.id;
    const units = name ? [subject] : changes.filter(({ id, sameAs }) => id === lead || sameAs === lead);
    const names = list(
      units.map((unit) => codeSpan(nameOf(unit))),
      MOST_NAMES,
    );
    const handle = handleOf(subject, changes);
    const way = units.length > 1 ? "/gloss resume" : `/gloss resume ${/\s/.test(handle) ? `\`${handle}\`` : handle}`;
    return {
      ignore: units.map(({ id }) => id),
      text: `codegloss will not comment on ${names} again in this request. To undo this, comment ${codeSpan(way)}.`,
    };
  });
}

export async function resume(invocation: Invocation, name: string | undefined): Promise<Reply> {
  const everything: Reply = { resume: "all", text: `Nothing is ignored now. Comments come back with ${WHEN}.` };
  if (!name && !invocation.remark.thread) return everything;
  return withReading(invocation, async (reading) => {
    const { ignored } = reading.posted;
    const subject = subjectOf(name, invocation.remark, reading);
    if (!subject) return everything;
    if (ignored.all)
      throw new Declined("The whole request is ignored. Comment `/gloss resume` on it, outside any thread.");
    // What was ignored in a thread was ignored together.
    const together = name ? [] : await ignoredInThread(invocation);
    const shown = codeSpan(nameOf(subject));
    const ids = [subject.id, subject.partOf?.id ?? ""].filter((id) => ignored.units.has(id));
    if (ids.length === 0) throw new Declined(`${shown} is not ignored.`);
    return { resume: [...new Set([...ids, ...together])], text: `Comments on ${shown} come back with ${WHEN}.` };
  });
}

async function ignoredInThread({ job, remark }: Invocation): Promise<string[]> {
  const scopes = (await job.conversation.replies(remark)).map((body) => readReplyMarker(body)?.ignore);
  return scopes.flatMap((scope) => (Array.isArray(scope) ? scope : []));
}
