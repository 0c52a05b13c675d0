import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { gitOrNull } from "../../dist/src/git/run.js";
import { commitSnapshot } from "../../dist/src/git/snapshot.js";
import { folderSnapshot } from "../../dist/src/git/working-tree.js";
import { holdsCode } from "../../dist/src/languages/document.js";

/** Files of this repository whose blob id starts with `f` are kept for outside checks. */
const PARTLY_RESERVED = "Projects";

/** The R, Python and notebooks at a clone's head, or in a plain folder. */
export async function corpusAt(place) {
  const isClone = /^(\.|\.git)$/.test(await gitOrNull(place, ["rev-parse", "--git-dir"]));
  const snapshot = await (isClone ? commitSnapshot(place, "HEAD") : folderSnapshot(place, [""]));
  const entries = [...snapshot.entries.values()]
    .filter(({ path, type }) => type === "file" && holdsCode(path) && !/(^|\/)(site|dist)-packages\//.test(path))
    .filter(({ blob }) => !(basename(place) === PARTLY_RESERVED && blob.startsWith("f")));
  return { snapshot, entries };
}

/** Results as lines of JSON, so that a run can go on from where it stopped. */
export function journalAt(file, place) {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  const rows = lines.map((line) => JSON.parse(line)).filter((row) => row.place === place);
  const done = new Set(rows.map((row) => row.path));
  return {
    rows,
    lacks: (entry) => !done.has(entry.path),
    add(row) {
      rows.push(row);
      appendFileSync(file, `${JSON.stringify({ place, ...row })}\n`);
    },
  };
}

export const sum = (rows, of) => rows.reduce((total, row) => total + Number(of(row) ?? 0), 0);
