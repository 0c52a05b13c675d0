import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { NoScratch, noScratch, withScratchFolder } from "../../disk/scratch.js";
import type { Snapshot } from "../../git/snapshot.js";
import type { Language } from "../../languages/language.js";
import { expand } from "../../sources/classify.js";
import { CannotRun, SANDBOX_LIMITS } from "../limits.js";

/** A throw-away copy of a snapshot's code. Nothing is ever read back from it. */
export interface Tree {
  folder: string;
  /** Gives these files this text, and puts back those that the last call changed. */
  overlay(files: ReadonlyMap<string, string>): void;
}

/** A commit can be made by hand with any name in it. */
const UNSAFE = /(^|\/)(\.\.?|\.git|)(\/|$)|\\/i;
const INSTALLED = /(^|\/)(\.?venv|\.tox|node_modules|site-packages|renv\/library|packrat\/lib)\//;

/** Lends a folder for trees. A temporary folder with no room costs only what would have run. */
export function withRoomForTrees<T>(work: (folder: string) => Promise<T>): Promise<T> {
  return withScratchFolder(work).catch((error: unknown) => {
    throw error instanceof NoScratch ? new CannotRun(error.message) : error;
  });
}

/** Copies code, and only the data that `data` names. Links are left out, since they could lead anywhere. */
export async function copyTree(snapshot: Snapshot, folder: string, used: Language[], data: string[]): Promise<Tree> {
  const paths = new Set(snapshot.entries.keys());
  const allowed =
    data.length > 0
      ? picomatch(
          data.flatMap((glob) => expand(glob)),
          { dot: true },
        )
      : () => false;
  const isWanted = (path: string): boolean =>
    allowed(path) || (!INSTALLED.test(path) && used.some(({ examples }) => examples.runtime.isCode(path, paths)));
  const entries = [...snapshot.entries.values()].filter(
    ({ type, path }) => type === "file" && !UNSAFE.test(path) && isWanted(path),
  );
  const { treeBytes, treeFiles } = SANDBOX_LIMITS;
  if (entries.length > treeFiles || entries.reduce((sum, { size }) => sum + size, 0) > treeBytes) {
    throw new CannotRun(
      `The code and examples.data come to more than ${treeBytes / 1e6} MB or ${treeFiles.toLocaleString("en")} files.`,
    );
  }

  const folders = new Set<string>();
  const write = (path: string, content: string | Buffer): void => {
    const parent = dirname(join(folder, path));
    try {
      if (!folders.has(parent)) mkdirSync(parent, { recursive: true });
      folders.add(parent);
      writeFileSync(join(folder, path), content);
    } catch (error) {
      throw new CannotRun(noScratch(error).message);
    }
  };
  mkdirSync(folder);
  const originals = new Map<string, Buffer>();
  for (const [index, content] of (await snapshot.read(entries)).entries()) {
    const path = entries[index]?.path;
    if (!path || content instanceof Error) continue;
    originals.set(path, content);
    write(path, content);
  }

  let changed: string[] = [];
  return {
    folder,
    overlay(files) {
      for (const path of changed.filter((path) => !files.has(path))) {
        const original = originals.get(path);
        if (original) write(path, original);
        else rmSync(join(folder, path));
      }
      changed = [...files.keys()].filter((path) => !UNSAFE.test(path));
      for (const path of changed) write(path, files.get(path) ?? "");
    },
  };
}
