import { posix } from "node:path";
import type { Rewrite } from "../docstrings/report.js";
import { UsageError } from "../errors.js";
import type { Snapshot } from "../git/snapshot.js";
import { indexPathIn, pagePathIn } from "../render/guide/links.js";
import { code } from "../text.js";
import { type Marked, markerIn } from "./marker.js";

export type Page = Marked & { content: Buffer };

const OUTSIDE = /(^|\/)(\.\.|\.git)(\/|$)|^(\/|\w:)|[\\\0]/i;
const MOST = { pageBytes: 5_000_000, nameBytes: 255 };

export function guideFolder(given: string): string {
  if (given === "" || OUTSIDE.test(given)) {
    throw new UsageError(`The guide cannot go in "${given}". Name a folder inside the repository, such as docs/guide.`);
  }
  return posix.normalize(given).replace(/\/$/, "");
}

/** By their paths. A page that someone has copied or moved is theirs. */
export async function pagesIn(snapshot: Snapshot, folder: string): Promise<Map<string, Page>> {
  const entries = [...snapshot.entries.values()].filter(
    ({ path, type, size }) =>
      type === "file" &&
      size <= MOST.pageBytes &&
      path.endsWith(".md") &&
      (folder === "." || path.startsWith(`${folder}/`)),
  );
  const pages = new Map<string, Page>();
  for (const [index, content] of (await snapshot.read(entries)).entries()) {
    const marked = content instanceof Error ? undefined : markerIn(content.toString());
    const path = entries[index]?.path;
    if (!marked || !path || content instanceof Error) continue;
    const home = marked.source === null ? indexPathIn(folder) : pagePathIn(folder, marked.source);
    if (marked.isNewer || home === path) pages.set(path, { ...marked, content });
  }
  return pages;
}

function foldersAbove(path: string): string[] {
  const parts = path.split("/");
  return parts.slice(1).map((_, index) => parts.slice(0, index + 1).join("/"));
}

/** Gives why nothing may be written at a path, if there is a reason. */
export function obstaclesIn({ entries }: Snapshot, ours: Map<string, Page>): (path: string) => string | undefined {
  const folders = new Set([...entries.keys()].flatMap(foldersAbove));
  return (path) => {
    if (OUTSIDE.test(path)) return `${code(path)} is no path inside the repository`;
    for (const place of [...foldersAbove(path), path]) {
      const type = entries.get(place)?.type;
      if (type === "symlink") return `${code(place)} is a symbolic link`;
      if (type === "submodule") return `${code(place)} is a submodule`;
      if (type && place !== path) return `${code(place)} is a file, not a folder`;
    }
    if (folders.has(path)) return `${code(path)} is a folder`;
    if (Buffer.byteLength(posix.basename(path)) > MOST.nameBytes) return `the name of ${code(path)} is too long`;
    if (ours.get(path)?.isNewer) return `a newer codegloss wrote ${code(path)}`;
    if (ours.get(path)?.isEdited) return `someone has edited ${code(path)}; delete it to have it written afresh`;
    return entries.has(path) && !ours.has(path) ? `codegloss did not write ${code(path)}` : undefined;
  };
}

/** None if the page already says this. A checkout that turns line ends into CRLF keeps them. */
export function rewritesFor(path: string, text: string | null, page: Page | undefined): Rewrite[] {
  const before = page?.content ?? null;
  const hasCrlf = /^[^\n]*\r\n/.test(before?.toString() ?? "");
  const after = text === null ? null : Buffer.from(hasCrlf ? text.replaceAll("\n", "\r\n") : text);
  return before && after?.equals(before) ? [] : [{ path, before, after }];
}
