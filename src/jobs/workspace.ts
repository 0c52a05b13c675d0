import { join } from "node:path";
import { openCache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { withScratchFolder } from "../disk/scratch.js";
import type { Note, Project } from "../forges/forge.js";
import type { Progress } from "../progress.js";
import type { ReviewOptions } from "../review/pipeline.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { digest } from "../text.js";
import { cappedMirrors, usingMirror } from "./mirrors.js";

/** What the operator gives every job. */
export interface Job extends Pick<ReviewOptions, "isRendered"> {
  project: Project;
  cacheRoot: string;
  cacheBytes?: number;
  /** Without it, the mirrors are left for the server to trim, which remembers their sizes from job to job. */
  mirrorBytes?: number;
  /** Picks the models once the repository's config is known. */
  modelsFor(config: Config): Pick<ReviewOptions, "openModel" | "openExampleModel" | "openSegmenter" | "openEmbedder">;
  /** Comes before the repository's. */
  prose?: Config["prose"];
  /** Without it, no repository code runs. */
  examples?: SandboxSettings;
  note: Note;
  progress?: Progress;
}

export type Workspace = Pick<ReviewOptions, "repo" | "cache">;

export function mirrorsIn(cacheRoot: string): string {
  return join(cacheRoot, "git");
}

export function mirrorOf(cacheRoot: string, { remote }: Project): string {
  return join(mirrorsIn(cacheRoot), `${digest(remote.url)}.git`);
}

/** Lends the project's bare repository and cache. A fork's run fetches into a throwaway, and only reads the cache. */
export async function inWorkspace<T>(job: Job, fromFork: boolean, work: (space: Workspace) => Promise<T>): Promise<T> {
  const { url } = job.project.remote;
  const cache = openCache({ root: job.cacheRoot, repository: url, readOnly: fromFork, mostBytes: job.cacheBytes });
  if (fromFork) return withScratchFolder((folder) => work({ repo: join(folder, "fork.git"), cache }));
  const repo = mirrorOf(job.cacheRoot, job.project);
  try {
    return await usingMirror(repo, () => work({ repo, cache }));
  } finally {
    if (job.mirrorBytes !== undefined)
      await cappedMirrors(mirrorsIn(job.cacheRoot), job.mirrorBytes, job.note).trim(repo);
  }
}
