import type { Comment } from "./forge.js";
import { readReplyMarker } from "./marker.js";

/** What `/gloss ignore` has silenced on a request. */
export interface Ignored {
  all: boolean;
  /** The ids of units, files and folders. */
  units: Set<string>;
}

/** Replays our replies, oldest first. None is ever edited, so two commands at once cannot undo each other. */
export function ignoredIn(comments: Comment[]): Ignored {
  let ignored: Ignored = { all: false, units: new Set() };
  for (const { body } of comments) {
    const { ignore = [], resume = [] } = readReplyMarker(body) ?? {};
    if (ignore === "all") ignored.all = true;
    else for (const id of ignore) ignored.units.add(id);
    if (resume === "all") ignored = { all: false, units: new Set() };
    else for (const id of resume) ignored.units.delete(id);
  }
  return ignored;
}
