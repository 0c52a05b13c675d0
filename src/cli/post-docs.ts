import { diskLimitsFrom } from "../cache/limits.js";
import { modelsForPosting } from "../jobs/models.js";
import { type Refreshed, refreshDocs } from "../jobs/refresh-docs.js";
import { modelSettingsForPosting } from "../models/settings.js";
import { note, type PostOptions } from "./post.js";
import { repositoryOf } from "./post-target.js";

export interface PostDocsOptions extends Omit<PostOptions, "repo" | "pullRequest"> {
  /** A clone to take history from, if there is one here. */
  repo?: string;
}

/** `codegloss docs --write --post`: brings the documentation request up to date with the forge's default branch. */
export async function postDocs(options: PostDocsOptions): Promise<Refreshed> {
  const { cacheRoot, examples, dryRun, progress } = options;
  const { connection, push } = await repositoryOf(process.env, note);
  const { project, proposals } = connection;
  const modelsFor = modelsForPosting(options.model, modelSettingsForPosting(process.env, cacheRoot), progress);
  const job = {
    project,
    proposals,
    modelsFor,
    prose: options.prose,
    examples,
    clone: options.repo,
    cacheRoot,
    dryRun,
    note,
    progress,
    ...diskLimitsFrom(process.env),
  };

  const result = await refreshDocs(job, push);
  if (result.status === "denied") throw new Error(result.text);
  note(result.text);
  return result;
}
