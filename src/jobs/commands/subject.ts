import type { Remark } from "../../forges/host.js";
import { codeSpan } from "../../render/escape.js";
import { paragraphs, shortList } from "../../render/markup.js";
import { isTold } from "../../review/placement.js";
import type { Change } from "../../review/report.js";
import { shorten } from "../../text.js";
import { Declined, type Reading } from "./context.js";

/** From the plainest to the one that no other change has. */
function spellingsOf({ name, path, id }: Change): string[] {
  return [name, `${path}:${name}`, id];
}

export function named(name: string, changes: Change[]): Change[] {
  const bare = name.replace(/\(\)$/, "");
  const exact = changes.filter((change) => spellingsOf(change).some((known) => known === name || known === bare));
  if (exact.length > 0) return exact;
  return changes.filter((change) => change.name.endsWith(`.${bare}`) || change.before?.name === bare);
}

/** How a command would name the change. */
export function handleOf(change: Change, changes: Change[]): string {
  return spellingsOf(change).find((spelling) => named(spelling, changes).length === 1) ?? change.id;
}

function withCandidates(opening: string, candidates: Change[], changes: Change[]): Declined {
  if (candidates.length === 0) return new Declined("This request changes no R or Python code.");
  return new Declined(paragraphs(opening, shortList(candidates.map((change) => codeSpan(handleOf(change, changes))))));
}

/** Changes of formatting alone are named only where there is nothing else. */
function worthNaming(changes: Change[]): Change[] {
  const real = changes.filter(({ status }) => status !== "cosmetic");
  return real.length > 0 ? real : changes;
}

/** The change that a command names, else the one whose thread it stands in. */
export function subjectOf(name: string | undefined, remark: Remark, { changes, posted }: Reading): Change | undefined {
  if (name) {
    const found = named(name, changes);
    if (found.length === 1) return found[0];
    const shown = codeSpan(shorten(name, 80));
    throw found.length > 1
      ? withCandidates(`More than one change is named ${shown}. Name one of these:`, found, changes)
      : withCandidates(`This request changes nothing named ${shown}. It changes:`, worthNaming(changes), changes);
  }
  const thread = posted.threads.find(({ id }) => id === remark.thread);
  const change = changes.find(({ id }) => id === thread?.marker.id);
  if (thread && !change) throw new Declined("This request no longer changes the code that this thread is about.");
  return change;
}

/** For a command that needs a subject and has none: the request's only change will do. */
export function soleChange({ changes }: Reading): Change {
  const told = changes.filter(isTold);
  if (told.length === 1 && told[0]) return told[0];
  throw whichOne(changes);
}

export function whichOne(changes: Change[]): Declined {
  return withCandidates("Put one of these names after the command:", worthNaming(changes), changes);
}
