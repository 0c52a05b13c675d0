import type { Cache } from "../../cache/store.js";
import type { Config } from "../../config/schema.js";
import { regenerateMan } from "../../docstrings/man.js";
import { mendDocs } from "../../docstrings/mend.js";
import type { Mending, Rewrite } from "../../docstrings/report.js";
import { withRewrites } from "../../docstrings/rewrites.js";
import type { RefreshMarker } from "../../forges/refresh-marker.js";
import { isCommittable } from "../../git/docs-commit.js";
import type { Snapshot } from "../../git/snapshot.js";
import { writeGuide } from "../../guide/index.js";
import type { Model } from "../../models/model.js";
import type { DocsOffer } from "../../render/docs-request.js";
import { code, list } from "../../text.js";
import type { Job } from "../workspace.js";

export interface DraftOptions {
  snapshot: Snapshot;
  base: Snapshot | undefined;
  /** Our branch, and what its request remembers. */
  earlier: Snapshot | undefined;
  marker: RefreshMarker | null;
  config: Config;
  cache: Cache;
}

/** `rewrites` has the pages of `man/` and the guide too. */
export type Draft = Mending & DocsOffer;

/** All that the documentation request should change. It needs no forge. */
export async function draftDocs(job: Job, options: DraftOptions): Promise<Draft> {
  const { snapshot, base, earlier, marker, config, cache } = options;
  const { examples, progress } = job;
  const models = job.modelsFor(config);
  const opened = new Set<string>();
  const noting = (open: () => Promise<Model>) => async (): Promise<Model> => {
    const model = await open();
    opened.add(model.name);
    return model;
  };
  const services = {
    ...models,
    config,
    cache,
    examples,
    progress,
    openModel: models.openModel && noting(models.openModel),
  };
  const barred: string[] = [];
  const committable = (rewrites: Rewrite[]): Rewrite[] => {
    barred.push(...rewrites.map(({ path }) => path).filter((path) => !isCommittable(snapshot, path)));
    return rewrites.filter(({ path }) => !barred.includes(path));
  };

  const mending = await mendDocs({ ...services, snapshot, base, most: config.docs.maxUnits, words: marker?.words });
  const sources = committable(mending.rewrites);
  const mended = withRewrites(snapshot, sources);
  const man = await regenerateMan({
    snapshot: mended,
    rewrites: sources,
    settings: examples,
    data: config.examples.data,
  });
  const folder = config.docs.guide;
  const guide = folder
    ? await writeGuide({ ...services, snapshot: mended, folder, earlier })
    : { rewrites: [], warnings: [] };
  const [manPages, guidePages] = [committable(man.rewrites), committable(guide.rewrites)];

  const warnings = [...mending.warnings, ...man.warnings, ...guide.warnings];
  if (barred.length > 0) warnings.push(`codegloss may not commit to ${list(barred.map(code), 5)}.`);
  const written = Object.keys(mending.words).filter((key) => mending.words[key] !== null);
  const isKnown = (key: string): boolean => marker?.words[key] === mending.words[key];
  const authors = [
    ...(written.some(isKnown) || guidePages.length > 0 ? (marker?.models ?? []) : []),
    ...(!written.every(isKnown) || guidePages.length > 0 ? opened : []),
  ];
  return {
    ...mending,
    findings: mending.findings.map((finding) =>
      barred.includes(finding.path) ? { ...finding, mended: false } : finding,
    ),
    rewrites: [...sources, ...manPages, ...guidePages],
    manPages: manPages.map(({ path }) => path),
    guidePages: guidePages.map(({ path }) => path),
    models: [...new Set(authors)],
    isChecked: config.prose === "checked",
    warnings: [...new Set(warnings)],
  };
}
