import { posix } from "node:path";
import { placeIdOf } from "../../changes/places.js";
import { gitOrNull } from "../../git/run.js";
import { codeSpan } from "../../render/escape.js";
import { paragraphs, shortList } from "../../render/markup.js";
import { Declined, type Reading } from "./context.js";
import { named } from "./subject.js";

/** A file or folder that a command names. */
export interface Place {
  /** As `Ignored.units` holds it. */
  id: string;
  /** A folder's ends with a slash. */
  path: string;
}

/**
 * Any file or folder on either side of the request, or a changed file by the end of its path. A change's name comes
 * first, so a folder that shares one takes a slash.
 */
export async function placeNamed(name: string, { changes, options, posted }: Reading): Promise<Place | undefined> {
  const path = posix.normalize(name).replace(/^\/|\/$/g, "");
  const isUnit = named(name, changes).length > 0 && !changes.some((change) => change.path === path);
  if (isUnit || !path || /^\.\.?(\/|$)/.test(path)) return undefined;
  for (const commit of [options.head, options.base]) {
    const type = await gitOrNull(options.repo, ["cat-file", "-t", `${commit}:${path}`]);
    if (type) return { id: placeIdOf(path), path: type === "tree" ? `${path}/` : path };
  }
  // It may have gone from the request since it was ignored.
  if (posted.ignored.units.has(placeIdOf(path))) return { id: placeIdOf(path), path };

  const [only, ...others] = new Set(changes.map((change) => change.path).filter((full) => full.endsWith(`/${path}`)));
  if (!only || others.length === 0) return only ? { id: placeIdOf(only), path: only } : undefined;
  const opening = `More than one changed file is named ${codeSpan(path)}. Name one of these:`;
  throw new Declined(paragraphs(opening, shortList([only, ...others].map(codeSpan))));
}
