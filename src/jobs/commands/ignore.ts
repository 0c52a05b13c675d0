import { placeIdsOf } from "../../changes/places.js";
import type { Ignored } from "../../forges/ignored.js";
import { readReplyMarker } from "../../forges/marker.js";
import type { Reply } from "../../forges/replies.js";
import { codeSpan } from "../../render/escape.js";
import { nameOf } from "../../review/report.js";
import { list } from "../../text.js";
import { Declined, type Invocation, withReading } from "./context.js";
import { type Place, placeNamed } from "./place.js";
import { handleOf, subjectOf, whichOne } from "./subject.js";

const MOST_NAMES = 6;
const WHEN = "the next push, or `/gloss explain`";

function commandFor(resumed: string): string {
  return codeSpan(`/gloss resume ${/\s/.test(resumed) ? `\`${resumed}\`` : resumed}`);
}

export async function ignore(invocation: Invocation, name: string | undefined): Promise<Reply> {
  if (!name && !invocation.remark.thread) {
    return {
      ignore: "all",
      text: "codegloss will not review this request again. To undo this, comment `/gloss resume`.",
    };
  }
  return withReading(invocation, async (reading) => {
    const { changes } = reading;
    const place = name && (await placeNamed(name, reading));
    if (place) {
      const way = commandFor(place.path);
      const text = `codegloss will not comment on the code in ${codeSpan(place.path)} again in this request.`;
      return { ignore: [place.id], text: `${text} To undo this, comment ${way}.` };
    }
    const subject = subjectOf(name, invocation.remark, reading);
    if (!subject) throw whichOne(changes);
    // A thread speaks of all that made the same edit, and the next of them would get a comment in its place.
    const lead = subject.sameAs ?? subject.id;
    const units = name ? [subject] : changes.filter(({ id, sameAs }) => id === lead || sameAs === lead);
    const names = list(
      units.map((unit) => codeSpan(nameOf(unit))),
      MOST_NAMES,
    );
    const way = units.length > 1 ? codeSpan("/gloss resume") : commandFor(handleOf(subject, changes));
    return {
      ignore: units.map(({ id }) => id),
      text: `codegloss will not comment on ${names} again in this request. To undo this, comment ${way}.`,
    };
  });
}

export async function resume(invocation: Invocation, name: string | undefined): Promise<Reply> {
  const everything: Reply = { resume: "all", text: `Nothing is ignored now. Comments come back with ${WHEN}.` };
  if (!name && !invocation.remark.thread) return everything;
  return withReading(invocation, async (reading) => {
    const { ignored } = reading.posted;
    const place = name && (await placeNamed(name, reading));
    if (place) return resumePlace(place, ignored);
    const subject = subjectOf(name, invocation.remark, reading);
    if (!subject) return everything;
    assertNotWithinIgnored(placeIdsOf(subject.path), ignored);
    // What was ignored in a thread was ignored together.
    const together = name ? [] : await ignoredInThread(invocation);
    const shown = codeSpan(nameOf(subject));
    const ids = [subject.id, subject.partOf?.id ?? ""].filter((id) => ignored.units.has(id));
    if (ids.length === 0) throw new Declined(`${shown} is not ignored.`);
    return { resume: [...new Set([...ids, ...together])], text: `Comments on ${shown} come back with ${WHEN}.` };
  });
}

/** All that was ignored inside it comes back too. A unit's id starts with its file's path. */
function resumePlace({ id, path }: Place, ignored: Ignored): Reply {
  const bare = id.slice(1);
  assertNotWithinIgnored(placeIdsOf(bare).slice(0, -1), ignored);
  const starts = [`${id}/`, `${bare}/`, `${bare}::`];
  const ids = [...ignored.units].filter((other) => other === id || starts.some((start) => other.startsWith(start)));
  if (ids.length === 0) throw new Declined(`Nothing in ${codeSpan(path)} is ignored.`);
  return { resume: ids, text: `Comments on the code in ${codeSpan(path)} come back with ${WHEN}.` };
}

/** `around` holds the ids of the places that the thing lies in. To resume it inside an ignored one would do nothing. */
function assertNotWithinIgnored(around: string[], { all, units }: Ignored): void {
  if (all) throw new Declined("The whole request is ignored. Comment `/gloss resume` on it, outside any thread.");
  const outer = around.find((id) => units.has(id))?.slice(1);
  if (outer) throw new Declined(`All of ${codeSpan(outer)} is ignored. Comment ${commandFor(`./${outer}`)}.`);
}

async function ignoredInThread({ job, remark }: Invocation): Promise<string[]> {
  const scopes = (await job.conversation.replies(remark)).map((body) => readReplyMarker(body)?.ignore);
  return scopes.flatMap((scope) => (Array.isArray(scope) ? scope : []));
}
