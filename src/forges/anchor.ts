import { parsePatch } from "diff";
import type { Replacement } from "../docstrings/report.js";
import type { Change } from "../review/report.js";
import type { Anchor, FileDiff } from "./forge.js";

/** Reads the hunks of one file. A patch that is cut short has no line that can be trusted. */
export function changedLinesOf(patch: string): Pick<FileDiff, "deleted" | "added" | "spans"> {
  const deleted: number[] = [];
  const added: number[] = [];
  const spans: FileDiff["spans"] = [];
  try {
    for (const hunk of parsePatch(patch).flatMap((file) => file.hunks)) {
      let [base, head] = [hunk.oldStart, hunk.newStart];
      for (const line of hunk.lines) {
        if (line.startsWith("-")) deleted.push(base++);
        else if (line.startsWith("+")) added.push(head++);
        else if (!line.startsWith("\\")) [base, head] = [base + 1, head + 1];
      }
      if (head > hunk.newStart) spans.push([hunk.newStart, head - 1]);
    }
  } catch {
    return { deleted: [], added: [], spans: [] };
  }
  return { deleted, added, spans };
}

function anchorIn(file: FileDiff | undefined, side: Anchor["side"], fits: (line: number) => boolean): Anchor | null {
  const line = file?.[side === "head" ? "added" : "deleted"].find(fits);
  return file && line ? { path: file.path, basePath: file.basePath, side, line } : null;
}

function within(unit: { startLine: number; endLine: number } | null): (line: number) => boolean {
  return (line) => unit !== null && line >= unit.startLine && line <= unit.endLine;
}

/** Where the forge withholds a file's lines, ours stand in for them. It refuses any that it does not see as changed. */
function unfolded(file: FileDiff, { changedLines }: Change): FileDiff {
  return file.folded ? { ...file, added: changedLines.head, deleted: changedLines.base } : file;
}

/** The first line that both we and the forge see as changed; failing that, any line of the unit that the forge does. */
export function anchorOf(change: Change, files: FileDiff[]): Anchor | null {
  const diff = files.map((file) => unfolded(file, change));
  const head = change.status === "removed" ? undefined : diff.find((file) => file.path === change.path);
  const base = diff.find((file) => file.basePath === change.before?.path && file.deleted.length > 0);
  return (
    anchorIn(head, "head", (line) => change.changedLines.head.includes(line)) ??
    anchorIn(base, "base", (line) => change.changedLines.base.includes(line)) ??
    anchorIn(head, "head", within(change)) ??
    anchorIn(base, "base", within(change.before))
  );
}

/** On these lines of head, if the forge takes a comment there. */
export function rangeAnchor(file: FileDiff, { startLine, endLine: line }: Replacement): Anchor | null {
  const { path, basePath, added, deleted, spans } = file;
  if (!spans.some(([first, last]) => first <= startLine && line <= last)) return null;
  const kept = line - added.filter((other) => other < line).length;
  const baseLine = deleted.reduce((found, other) => found + Number(other <= found), kept);
  return {
    path,
    basePath,
    side: "head",
    line,
    ...(startLine < line && { startLine }),
    ...(!added.includes(line) && { baseLine }),
  };
}
