import { formatPatch, parsePatch, type StructuredPatch } from "diff";

export interface FilePatch {
  path: string;
  patch: string;
}

const NO_FILE = "/dev/null";

/** `.git*` holds what git and the forges execute: hooks, attributes and workflows. */
export function isPlainPath(path: string): boolean {
  return !/[\p{Cc}\\:]/u.test(path) && path.split("/").every((part) => !/^\.{0,2}$|^\.git|^git~\d/i.test(part));
}

function parsed(patch: string): StructuredPatch[] {
  try {
    return parsePatch(patch);
  } catch {
    return [];
  }
}

/** Written anew from its hunks, so that git reads no header that was not checked here. */
function confinedPatch({ path, patch }: FilePatch): string | null {
  const [file, ...others] = parsed(patch);
  if (!file || others.length > 0 || file.hunks.length === 0 || !isPlainPath(path)) return null;
  const { oldFileName, newFileName, newMode = "100644", hunks } = file;
  if (!hunks.every(({ oldStart, newStart }) => [oldStart, newStart].every(Number.isSafeInteger))) return null;
  const isCreate = oldFileName === NO_FILE;
  if (newFileName !== `b/${path}` || !(isCreate || oldFileName === `a/${path}`) || newMode !== "100644") return null;
  return formatPatch({ oldFileName, newFileName, oldHeader: "", newHeader: "", hunks, isGit: true, isCreate });
}

/** The patches that do no more than add or edit the one plain file that they name. */
export function confined<T extends FilePatch>(patches: T[]): T[] {
  return patches.flatMap((item) => {
    const patch = confinedPatch(item);
    return patch ? [{ ...item, patch }] : [];
  });
}

export function isCreation(patch: string): boolean {
  return parsed(patch)[0]?.oldFileName === NO_FILE;
}

export function joinPatches(patches: FilePatch[]): string {
  return patches.map(({ patch }) => patch).join("");
}
