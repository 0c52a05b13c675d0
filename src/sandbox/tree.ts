import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import picomatch from "picomatch";
import { NoScratch, noScratch, withScratchFolder } from "../disk/scratch.js";
import type { Snapshot } from "../git/snapshot.js";
import type { Language } from "../languages/language.js";
import { expand } from "../sources/classify.js";
import { CannotRun, SANDBOX_LIMITS } from "./limits.js";
import { maskedFile } from "./masking.js";

/** A throw-away copy of a snapshot's code, with its credentials masked. Nothing is ever read back from it. */
export interface Tree {
  folder: string;
  /** What was masked. */
  secrets: string[];
  /** The files that were left out, as they may hold records. */
  leftOut: string[];
  /** Those of them that a package would have loaded with its code. */
  packageData: string[];
  /** Those of them that a call has missed. */
  needed: Set<string>;
  /** Gives these files this text, and puts back those that the last call changed. `unmasked` shows the credentials. */
  overlay(files: ReadonlyMap<string, string>, unmasked?: boolean): void;
}

/** A commit can be made by hand with any name in it. */
export const UNSAFE = /(^|\/)(\.\.?|\.git|)(\/|$)|\\/i;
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
  const isPackageData = (path: string): boolean =>
    used.some(({ examples }) => examples.runtime.isPackageData(path, paths));
  const isWanted = (path: string): boolean =>
    allowed(path) ||
    (!INSTALLED.test(path) && !isPackageData(path) && used.some(({ examples }) => examples.runtime.isCode(path)));
  const files = [...snapshot.entries.values()].filter(({ type, path }) => type === "file" && !UNSAFE.test(path));
  const entries = files.filter(({ path }) => isWanted(path));
  const leftOut = files.map(({ path }) => path).filter((path) => !isWanted(path) && !INSTALLED.test(path));
  requireRoom(entries.map(({ size }) => size));
  const contents = await snapshot.read(entries);
  // A partial clone knows a file's size only once it has the file.
  requireRoom(contents.map((content) => (content instanceof Error ? 0 : content.length)));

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
  const real = new Map<string, Buffer>();
  const secrets: string[] = [];
  for (const [index, content] of contents.entries()) {
    const path = entries[index]?.path;
    if (!path || content instanceof Error) continue;
    const masked = await maskedFile(path, content);
    if (masked) real.set(path, content);
    secrets.push(...(masked?.secrets ?? []));
    originals.set(path, masked?.content ?? content);
    write(path, masked?.content ?? content);
  }

  let changed: string[] = [];
  return {
    folder,
    secrets,
    leftOut,
    packageData: leftOut.filter(isPackageData),
    needed: new Set(),
    overlay(texts, unmasked = false) {
      const wanted = new Map<string, string | Buffer>([...(unmasked ? real : []), ...texts]);
      for (const path of changed.filter((path) => !wanted.has(path))) {
        const original = originals.get(path);
        if (original) write(path, original);
        else rmSync(join(folder, path));
      }
      changed = [...wanted.keys()].filter((path) => !UNSAFE.test(path));
      for (const path of changed) write(path, wanted.get(path) ?? "");
    },
  };
}

function requireRoom(sizes: number[]): void {
  const { treeBytes, treeFiles } = SANDBOX_LIMITS;
  if (sizes.length <= treeFiles && sizes.reduce((sum, size) => sum + size, 0) <= treeBytes) return;
  throw new CannotRun(
    `The code and examples.data come to more than ${treeBytes / 1e6} MB or ${treeFiles.toLocaleString("en")} files.`,
  );
}
