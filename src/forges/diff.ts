import { parsePatch } from "diff";
import { git } from "../git/run.js";
import { changedLinesOf } from "./anchor.js";
import { type FileDiff, type Forge, ForgeUnavailable, type Note } from "./forge.js";
import { Rejected } from "./shared/failures.js";

/** A forge's defaults, spelt out against the machine's own config. */
const AS_FORGES = ["--patch", "--find-renames", "--unified=3", "--no-color", "--src-prefix=a/", "--dst-prefix=b/"];

/**
 * The forge's own diff. A forge gives up on one that takes too long, and then git's of the same commits in `repo`
 * stands in. A comment on a line where the two differ is refused, and goes in the summary.
 */
export async function diffFor(
  forge: Forge,
  { base, head }: { base: string; head: string },
  repo: string | undefined,
  note: Note,
): Promise<FileDiff[]> {
  try {
    return await forge.diff();
  } catch (error) {
    if (!repo || !(error instanceof Rejected || error instanceof ForgeUnavailable)) throw error;
    note(`The forge gave no diff, so comments are placed by git's. ${error.message}`);
    const files = filesIn(`${await git(repo, ["diff-tree", ...AS_FORGES, base, head])}\n`);
    return forge.takesAnyLine ? files.map((file) => ({ ...file, spans: [[1, Number.POSITIVE_INFINITY]] })) : files;
  }
}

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
