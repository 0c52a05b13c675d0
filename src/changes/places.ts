/** Stands for all the units of a file or folder. No unit's own id starts with a slash. */
export function placeIdOf(path: string): string {
  return `/${path}`;
}

/** The ids of a file and of each folder above it, the outermost first. */
export function placeIdsOf(path: string): string[] {
  return path.split("/").map((_, depth, parts) => placeIdOf(parts.slice(0, depth + 1).join("/")));
}
