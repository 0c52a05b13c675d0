import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { cacheRootOf, type ExampleFlags, modelSettingsOf, sandboxSettingsOf } from "../api/options.js";
import { placeOf } from "../api/place.js";
import { diskLimitsFrom } from "../cache/limits.js";
import { openCache } from "../cache/store.js";
import { loadConfig } from "../config/load.js";
import { UsageError } from "../errors.js";
import { gitOrNull } from "../git/run.js";
import { commitSnapshot } from "../git/snapshot.js";
import { renderTuneMarkdown, renderTuneTerminal } from "../render/tune.js";
import { exportData, tune } from "../tune/index.js";
import type { CommonOptions } from "./output.js";
import { print } from "./output.js";

export interface TuneFlags extends CommonOptions, ExampleFlags {
  export?: string;
  base: string;
  name?: string;
  epochs: number;
  rank: number;
  trainer?: string;
  ifDrifted?: boolean;
}

/** OWNER/NAME is never a folder, even if one exists, since the repository could supply it. */
function baseOf(given: string): string {
  if (/^\w[\w-]*\/\w[\w.-]*$/.test(given)) return given;
  if (existsSync(join(given, "config.json"))) return resolve(given);
  throw new UsageError(
    `--base ${given} is neither OWNER/NAME on Hugging Face nor a folder with a config.json. A model cannot be tuned from Ollama's copy.`,
  );
}

function nameOf(given: string | undefined, repo: string): string {
  const name =
    given ??
    [
      "codegloss",
      ...(basename(repo)
        .slice(0, 50)
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? []),
    ].join("-");
  if (/^\w[\w.-]{0,79}$/.test(name)) return name;
  throw new UsageError("--name takes up to 80 letters, digits, dots, hyphens and underscores, with no tag.");
}

function trainerOf(given: string): string {
  const inside = resolve(given, "bin", "python");
  return existsSync(inside) ? inside : given;
}

export async function runTune(flags: TuneFlags): Promise<void> {
  if (flags.model && flags.model !== "none") throw new UsageError("Name the model to tune with --base, not --model.");
  const { repo, snapshot: workingTree } = await placeOf([], flags.repo);
  const commit = repo && (await gitOrNull(repo, ["rev-parse", "--verify", "HEAD"]));
  if (!repo || !commit) throw new UsageError("tune learns from a repository's last commit, and there is none here.");
  const root = cacheRootOf(flags);
  const source = {
    commit,
    snapshot: await commitSnapshot(repo, commit),
    config: await loadConfig(workingTree),
    examples: sandboxSettingsOf(flags, repo),
    cache: openCache({ root, repository: repo, mostBytes: diskLimitsFrom(process.env).cacheBytes }),
    progress: flags.progress,
  };
  const report = flags.export
    ? await exportData(flags.export, source)
    : await tune({
        ...flags,
        ...source,
        base: baseOf(flags.base),
        name: nameOf(flags.name, repo),
        trainer: flags.trainer ? trainerOf(flags.trainer) : undefined,
        root: join(root, "tuning"),
        note: (text) => console.error(text),
        models: modelSettingsOf(flags),
      });
  print(report, flags.format, { text: renderTuneTerminal, markdown: renderTuneMarkdown });
}
