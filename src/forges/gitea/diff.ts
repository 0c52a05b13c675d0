import { parsePatch } from "diff";
import { changedLinesOf } from "../anchor.js";
import type { FileDiff } from "../forge.js";

/** Reads git's own diff, a file at a time, so that one that cannot be read costs only its own comments. */
export function filesIn(diff: string): FileDiff[] {
  return diff.split(/(?<=\n)(?=diff --git )/).flatMap((patch) => {
    const [basePath, path = basePath] = pathsIn(patch);
    return basePath && path ? [{ path, basePath, ...changedLinesOf(patch) }] : [];
  });
}

/** One for a file that is added or deleted. */
function pathsIn(patch: string): string[] {
  const [header = ""] = patch.split("\n@@ ", 1);
  try {
    const [file] = parsePatch(`${header}\n`);
    return [file?.oldFileName, file?.newFileName].flatMap((name) =>
      name && name !== "/dev/null" ? name.slice(2) : [],
    );
  } catch {
    return [];
  }
}
