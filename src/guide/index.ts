import type { Rewrite } from "../docstrings/report.js";
import type { Snapshot } from "../git/snapshot.js";
import { openProject } from "../program/open.js";
import type { Guide } from "../render/guide/content.js";
import { renderGuideIndex } from "../render/guide/front-page.js";
import { indexPathIn, pagePathIn } from "../render/guide/links.js";
import { renderGuidePage } from "../render/guide/page.js";
import type { StandingOptions } from "../review/standing.js";
import { type Classifier, classifierFor } from "../sources/classify.js";
import { count } from "../text.js";
import { examplesFor } from "./examples.js";
import { explanationsFor } from "./explanations.js";
import { connectionsOf, feedsAmong } from "./feeds.js";
import { guideFolder, obstaclesIn, pagesIn, rewritesFor } from "./folder.js";
import { runKeys } from "./keys.js";
import { type Marked, withMarker } from "./marker.js";
import { type Findings, memoryOf, pageOf } from "./page.js";
import { GUIDE_LIMITS, type Source, sourcesIn } from "./sources.js";
import { stagesFor } from "./stages.js";

export interface GuideOptions extends Omit<StandingOptions, "targets" | "intent"> {
  /** From the repository's root. */
  folder: string;
  /** Another tree that may hold newer pages, such as an open documentation branch. */
  earlier?: Snapshot;
}

/** The changes to `snapshot` that bring its code guide up to date. It writes nothing. */
export async function writeGuide(options: GuideOptions): Promise<{ rewrites: Rewrite[]; warnings: string[] }> {
  const { snapshot, config, earlier } = options;
  const folder = guideFolder(options.folder);
  const index = indexPathIn(folder);
  const pageAt = ({ path }: { path: string }): string => pagePathIn(folder, path);
  const ours = await pagesIn(snapshot, folder);
  const obstacleAt = obstaclesIn(snapshot, ours);

  const classifier = await classifierFor(snapshot, config);
  const { read, skipped, omitted, warnings } = await sourcesIn(snapshot, classifier);
  const sources = read.filter((source) => !obstacleAt(pageAt(source)));
  const refused = read.flatMap((source) => {
    const reason = obstacleAt(pageAt(source));
    return reason ? [{ path: source.path, reason }] : [];
  });
  const noIndex = obstacleAt(index);
  const reasons = [...(noIndex ? [noIndex] : []), ...refused.map(({ reason }) => reason)];
  warnings.push(...reasons.map((reason) => `The guide is not whole, since ${reason}.`));
  if (omitted.length > 0) {
    const limits = `${GUIDE_LIMITS.files} files and ${GUIDE_LIMITS.characters / 1e6} MB of code`;
    warnings.push(
      `The guide leaves out ${count(omitted.length, "file")}, past its limit of ${limits}. Narrow it with ignore in .codegloss.yml.`,
    );
  }

  const pages = [...ours.values(), ...(earlier ? (await pagesIn(earlier, folder)).values() : [])];
  const findings = await findOut(sources, pages, classifier, options, warnings);
  const guide: Guide = {
    folder,
    pages: sources.map((source) => pageOf(source, findings)),
    feeds: feedsAmong(findings.connections),
    skipped: [...skipped, ...refused].map(({ path, reason }) => ({
      path,
      reason,
      kept: ours.get(pageAt({ path }))?.source === path && !sources.some((source) => source.path === path),
    })),
    omitted: omitted.length,
  };

  const texts = new Map<string, string | null>();
  if (!noIndex) texts.set(index, withMarker(renderGuideIndex(guide), null));
  for (const [number, source] of sources.entries()) {
    const page = guide.pages[number];
    if (page)
      texts.set(pageAt(source), withMarker(renderGuidePage(page, guide), source.path, memoryOf(source, findings)));
  }
  // A file that cannot be read today keeps its page, and with it all that the model wrote.
  const unread = new Set([...skipped.map(({ path }) => path), ...omitted]);
  for (const [path, { source, isEdited }] of ours)
    if (source !== null && !isEdited && !texts.has(path) && !unread.has(source)) texts.set(path, null);
  const rewrites = [...texts].flatMap(([path, text]) => rewritesFor(path, text, ours.get(path)));
  return { rewrites: rewrites.sort((a, b) => (a.path < b.path ? -1 : 1)), warnings: [...new Set(warnings)] };
}

async function findOut(
  sources: Source[],
  pages: Marked[],
  classifier: Classifier,
  options: GuideOptions,
  warnings: string[],
): Promise<Findings> {
  const units = sources.flatMap((source) => source.units);
  const notes = pages.flatMap((page) => page.notes);
  const project = await openProject(
    options.snapshot,
    classifier,
    sources.flatMap(({ files }) => files),
  );
  const connections = connectionsOf(sources, project);
  const stages = await stagesFor(sources, pages, options);
  const explanations = await explanationsFor(units, notes, classifier, options);
  const examples = await examplesFor(units, { notes, keyOf: runKeys(sources, connections) }, classifier, options);
  warnings.push(...stages.warnings, ...explanations.warnings, ...examples.warnings);
  return {
    connections,
    staged: stages.staged,
    explained: explanations.explained,
    ran: examples.ran,
    prose: options.config.prose,
  };
}
