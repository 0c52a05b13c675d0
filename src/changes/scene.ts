import type { Snapshot } from "../git/snapshot.js";
import type { ParsedFile } from "../languages/language.js";
import { lineAt } from "../languages/source.js";
import type { Spot } from "../program/flow/findings.js";
import type { Compared, Projects } from "./equivalence.js";
import type { Fact, Place } from "./facts/fact.js";
import type { FilePair } from "./files.js";
import type { Match } from "./match.js";
import type { Move } from "./moves.js";

/** A request, as the queries on its programs see it. */
export interface Scene extends Projects {
  snapshots: { base: Snapshot; head: Snapshot };
  pairs: FilePair[];
  movedFiles: Move[];
  /** The changes to code, without those to tests and to layout. */
  changes: Match[];
  compared: Map<Match, Compared>;
  /** The change that a spot in base or head belongs to. */
  changeAt(spot: Spot): Match | undefined;
}

/** The scene for one query, whose limits on parsing no other query has used up. */
export function anew(scene: Scene): Scene {
  return { ...scene, base: scene.base.anew(), head: scene.head.anew() };
}

/** A fact, and the change that tells it. */
export type Finding = [Match, Fact];

export function changeFinder(changes: Match[]): Scene["changeAt"] {
  const byLine = new Map<ParsedFile, Map<number, Match>>();
  for (const change of changes) {
    for (const unit of [change.before, change.after]) {
      if (!unit) continue;
      const lines = byLine.get(unit.file) ?? new Map();
      for (const line of unit.lines) lines.set(line, change);
      byLine.set(unit.file, lines);
    }
  }
  return ({ file, node }) => byLine.get(file)?.get(lineAt(file.source, node.start));
}

export function placeOf({ file, node }: Spot): Place {
  const line = lineAt(file.source, node.start);
  const cell = file.chunks.find(({ startLine, endLine }) => startLine <= line && line <= endLine)?.cell;
  return { path: file.path, line, ...(cell && { cell }) };
}

/** The other version of a file of head, or the file itself if the request leaves it alone. */
export function formerOf(file: ParsedFile, { pairs }: Pick<Scene, "pairs">): ParsedFile | undefined {
  const pair = pairs.find(({ after }) => after === file);
  return pair ? pair.before : file;
}
