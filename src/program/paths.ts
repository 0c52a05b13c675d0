import { posix } from "node:path";
import type { Project } from "./project.js";

/** Stands for a part of a string that only a run would show. */
export const UNKNOWN = "*";

/** A file that code names. */
export interface Location {
  /** From the repository's root if it is committed, and otherwise as the code spells it. */
  name: string;
  committed: boolean;
  /** Its folder is unknown, so it was found by its name alone. */
  guessed?: boolean;
  /** Where it may lie, since a script may be run from its own folder or from one above. */
  candidates: string[];
}

/** Undefined where too little of the path is known to name a file. */
export function locate(text: string, script: string, project: Project): Location | undefined {
  const written = posix.normalize(text.replace(/\{[^{}]*\}/g, UNKNOWN).replaceAll("\\", "/")).replace(/\*+/g, UNKNOWN);
  if (!/[\p{L}\d]/u.test(written.replace(/\.\w+$/, "")) || /^\w{2,}:\//.test(written)) return undefined;
  if (/^([/~]|\w:)/.test(written)) return { name: written, committed: false, candidates: [written] };
  const relative = written.replace(/^(\*\/)+/, "");
  const folders = posix.dirname(script).split("/");
  const above = [...folders.map((_, index) => folders.slice(0, folders.length - index).join("/")), "."];
  const candidates = [...new Set(above.map((folder) => posix.join(folder, relative)))];
  const namesakes =
    relative === written
      ? []
      : project.pathsNamed(posix.basename(relative)).filter((path) => `/${path}`.endsWith(`/${relative}`));
  const committed = namesakes.length === 1 ? namesakes[0] : candidates.find(project.has);
  if (committed) return { name: committed, committed: true, guessed: relative !== written, candidates: [committed] };
  return { name: relative, committed: false, candidates };
}

export function isSameFile(a: Location, b: Location | undefined): boolean {
  return a.candidates.some((path) => b?.candidates.includes(path));
}

/** The longest piece of the file's name that any code which names it must spell. */
function wordFor({ name }: Location): string {
  return posix
    .basename(name)
    .split(UNKNOWN)
    .reduce((longest, piece) => (piece.length > longest.length ? piece : longest));
}

/** The paths of the code that may name the file. */
export function namersOf(location: Location, project: Project): string[] {
  const word = wordFor(location);
  return word === posix.basename(location.name) ? project.naming(word) : project.containing(word);
}

/** Whether `pattern` only says less exactly what `name` says. */
export function covers(pattern: string, name: string): boolean {
  if (!pattern.includes(UNKNOWN) || name.includes(UNKNOWN)) return false;
  let position = 0;
  return pattern.split(UNKNOWN).every((piece) => {
    const found = name.indexOf(piece, position);
    position = found + piece.length;
    return found >= 0;
  });
}
