import type { FilePair } from "../changes/files.js";
import type { Match } from "../changes/match.js";
import type { Config } from "../config/schema.js";
import { quotesCredential } from "../credentials/text.js";
import type { Snapshot } from "../git/snapshot.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { parametersOf } from "../languages/syntax.js";
import type { Classifier } from "../sources/classify.js";
import { historyOf } from "./check.js";
import { type Examination, type Found, faultsIn } from "./faults.js";
import type { Services } from "./mend.js";
import { projectOf } from "./project.js";
import type { MendedFile, StaleDocs } from "./report.js";

export interface Sides {
  changes: Match[];
  pairs: FilePair[];
  baseFiles: Snapshot;
  headFiles: Snapshot;
  classifier: Classifier;
}

/** In characters: 100 rounds of mends in files of 50 kB. */
const MOST_REPARSED = 5_000_000;

/** All of a function that a help page depends on. */
function surfaceOf(unit: Unit): string {
  const { path, language, source } = unit.file;
  const prose = language.docs.proseOf(unit).map(({ start, end }) => source.text.slice(start, end));
  return JSON.stringify([path, unit.name, parametersOf(unit.syntax).map(({ node }) => node.shape), prose]);
}

/** Where pages span files, reading one file's means parsing others. Edits to bodies alone cannot make those false. */
function unreadIn(changes: Match[]): Set<string> {
  const isInBody = ({ before, after }: Match): boolean =>
    !!before &&
    after?.form === "function" &&
    after.file.language.docs.spansFiles &&
    surfaceOf(before) === surfaceOf(after);
  const pathsOf = (some: Match[]): string[] =>
    some.flatMap(({ before, after }) => [before, after].flatMap((unit) => unit?.file.path ?? []));
  const read = new Set(pathsOf(changes.filter((change) => !isInBody(change))));
  return new Set(pathsOf(changes).filter((path) => !read.has(path)));
}

async function staleIn(files: Set<ParsedFile>, examination: Examination): Promise<Found[]> {
  const found: Found[] = [];
  for (const file of files) found.push(...(await faultsIn(file, examination)));
  return found.filter(({ fault }) => fault.kind !== "missing");
}

/** The documentation that a change made false, and its mends. What was false before is not this change's to mend. */
export async function introducedBy(sides: Sides, config: Config, services: Services): Promise<StaleDocs> {
  const { changes, headFiles, classifier } = sides;
  const history = historyOf(changes);
  const changed = new Set(changes.flatMap(({ after }) => after?.file ?? []));
  const unread = unreadIn(changes);
  const examination = { config, history, unread, project: projectOf(headFiles, classifier, config) };
  const now = await staleIn(changed, examination);
  // A file that only gained units has no old side in any change, and a unit may have come from another file.
  const olds = [
    ...sides.pairs.flatMap(({ before, after }) => (before && after && changed.has(after) ? [before] : [])),
    ...changes.flatMap(({ before }) => before?.file ?? []),
  ];
  const inBase = { config, history: new Map(), unread, project: projectOf(sides.baseFiles, classifier, config) };
  const earlier = now.length > 0 ? await staleIn(new Set(olds), inBase) : [];
  const known = new Set(earlier.map(({ unit, fault }) => `${unit.name} ${fault.text}`));
  const oldNames = new Map(changes.map(({ before, after }) => [after?.id, before?.name]));
  const isNew = ({ unit, fault }: Found): boolean =>
    fault.kind !== "missing" && !known.has(`${oldNames.get(unit.id) ?? unit.name} ${fault.text}`);
  const files = new Map(now.filter(isNew).map(({ unit }) => [unit.file.path, unit.file]));
  if (files.size === 0) return { findings: [], files: [], words: {} };

  const [{ mendSurvey }, { mendedFile }] = await Promise.all([import("./mend.js"), import("./mended-file.js")]);
  const entries = [...files.keys()].flatMap((path) => headFiles.entries.get(path) ?? []);
  const survey = { ...examination, snapshot: headFiles, classifier, entries };
  const limits = { most: config.docs.maxUnits, mostReparsed: MOST_REPARSED };
  const { findings, rewrites, words } = await mendSurvey(survey, { ...services, ...limits }, isNew);
  const mended = rewrites.map((rewrite) => mendedFile(rewrite, files.get(rewrite.path)?.units ?? [], findings));
  // A patch quotes the lines around what it mends.
  const isSafe = ({ path, patch }: MendedFile): boolean =>
    !quotesCredential(patch, files.get(path)?.source.credentials ?? []);
  const withheld = mended.filter((file) => !isSafe(file)).map(({ path }) => path);
  const left = { mended: false, obstacle: "a patch would quote a credential" };
  return {
    findings: findings.map((finding) =>
      finding.mended && withheld.includes(finding.path) ? { ...finding, ...left } : finding,
    ),
    files: mended.filter(isSafe),
    words,
  };
}
