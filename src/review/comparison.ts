import type { Cache } from "../cache/store.js";
import { type Changes, changesBetween } from "../changes/index.js";
import type { Config } from "../config/schema.js";
import { mergeBase, resolveCommit } from "../git/commits.js";
import { commitSnapshot, differing, keepingBlobs, type Snapshot } from "../git/snapshot.js";
import { workingTreeSnapshot } from "../git/working-tree.js";
import { isAboutNames } from "../program/open.js";
import { type Classifier, classifierFor } from "../sources/classify.js";

/** Both sides of a review, and the units that differ. */
export interface Comparison extends Changes {
  /** The merge base. */
  base: string;
  head: string;
  baseFiles: Snapshot;
  headFiles: Snapshot;
  classifier: Classifier;
}

/** In bytes. Past these, starting git is no longer most of what a read costs. */
const AHEAD = { each: 200_000, all: 1_000_000 };

/** Reads at once the small files that a review goes on to ask for one by one. Base can read any blob of the clone. */
async function readAhead(base: Snapshot, head: Snapshot): Promise<void> {
  const aboutAll = [...base.entries.values()].filter(
    ({ path }) => !path.includes("/") && (path === ".gitattributes" || isAboutNames(path)),
  );
  let room = AHEAD.all;
  const wanted = [...aboutAll, ...differing(head, base), ...differing(base, head)].filter(
    ({ type, blob, absent, size }) => {
      if (type !== "file" || !blob || absent || size > Math.min(AHEAD.each, room)) return false;
      room -= size;
      return true;
    },
  );
  await base.read(wanted);
}

/** A null head stands for the working tree. */
export async function compare(sides: {
  repo: string;
  base: string;
  head: string | null;
  config: Config;
  cache?: Cache;
}): Promise<Comparison> {
  const { repo, config } = sides;
  const head = sides.head ?? (await resolveCommit(repo, "HEAD"));
  const base = await mergeBase(repo, sides.base, head);
  const blobs = new Map<string, Buffer>();
  const shared = (snapshot: Snapshot): Snapshot => keepingBlobs(snapshot, blobs);
  const [baseFiles, headFiles] = await Promise.all([
    commitSnapshot(repo, base).then(shared),
    (sides.head ? commitSnapshot(repo, head) : workingTreeSnapshot(repo)).then(shared),
  ]);
  await readAhead(baseFiles, headFiles);
  const classifier = await classifierFor(baseFiles, config, headFiles);
  return {
    base,
    head,
    baseFiles,
    headFiles,
    classifier,
    ...(await changesBetween(baseFiles, headFiles, classifier, sides.cache)),
  };
}
