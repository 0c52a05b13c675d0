import { isUtf8 } from "node:buffer";
import type { DocExamples } from "../examples/documented.js";
import { isJupyter } from "../languages/document.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { type ShotOptions, shotFinder } from "../shots/index.js";
import { type AuthorOptions, authorsOf } from "./author.js";
import { type CheckOptions, emptyReport, filesOf, type Survey, surveyOf } from "./check.js";
import { type Found, faultsIn, findingOf, keyOf } from "./faults.js";
import { mendFile, type Workshop } from "./mend-file.js";
import type { DocFinding, Mending } from "./report.js";
import { type Draft, redrafted } from "./splice.js";

export interface Services extends AuthorOptions, Pick<ShotOptions, "openEmbedder" | "progress"> {
  /** Without it, no repository code runs. */
  examples?: SandboxSettings;
  /** Each round of mends has its file parsed again. This bounds the characters of all those parses. */
  mostReparsed?: number;
}

export type MendOptions = CheckOptions & Services;

/** One language's share of a file that may be mended. */
interface Piece {
  file: ParsedFile;
  /** Absent for a file that is never rewritten. */
  saved?: Buffer;
  obstacle?: string;
}

/** An R help page can span files, so a mend in one can show a fault in another. */
const MOST_PASSES = 4;

export async function mendDocs(options: MendOptions): Promise<Mending> {
  return mendSurvey(await surveyOf(options), options, () => true);
}

async function pieceOf(file: ParsedFile, { snapshot }: Survey): Promise<Piece> {
  if (isJupyter(file.path)) return { file, obstacle: "a Jupyter notebook is never rewritten" };
  const entry = snapshot.entries.get(file.path);
  const [saved] = entry ? await snapshot.read([entry]) : [];
  return saved instanceof Buffer && isUtf8(saved) ? { file, saved } : { file, obstacle: "the file is not valid UTF-8" };
}

async function examplesFor(units: Unit[], survey: Survey, services: Services): Promise<DocExamples> {
  const { examples: settings, openModel, words, progress } = services;
  const isOn = settings && (settings.enabled ?? survey.config.examples.enabled);
  if (!isOn || !(openModel || words)) return { examples: new Map(), warnings: [] };
  const { docExamples } = await import("../examples/documented.js");
  return docExamples({ ...survey, units, settings, progress });
}

/** A fault that an earlier mend brought to light has no line in the old file, so it takes its function's. */
function noteLate(found: Found, findings: Map<string, DocFinding>): void {
  if (findings.has(keyOf(found))) return;
  const late = findingOf(found);
  const first = [...findings.values()].find(({ path, name }) => path === late.path && name === late.name);
  findings.set(keyOf(found), { ...late, line: (first ?? late).line });
}

/** Finds the wanted faults and mends what it can. It writes no file. */
export async function mendSurvey(
  survey: Survey,
  options: Services,
  isWanted: (found: Found) => boolean,
): Promise<Mending> {
  const { progress } = options;
  const report = emptyReport();
  const findings = new Map<string, DocFinding>();
  const pieces: Piece[] = [];
  const undocumented: Unit[] = [];
  for await (const file of filesOf(survey, report, progress)) {
    const found = (await faultsIn(file, survey)).filter(isWanted);
    for (const one of found) findings.set(keyOf(one), findingOf(one));
    undocumented.push(...found.flatMap(({ unit, fault }) => (fault.kind === "missing" ? [unit] : [])));
    if (found.length > 0 || file.language.docs.spansFiles) pieces.push(await pieceOf(file, survey));
  }

  const { examples, warnings } = await examplesFor(undocumented.slice(0, options.most), survey, options);
  report.warnings.push(...warnings);
  const authors = authorsOf(options, survey, shotFinder(survey.snapshot, { ...survey, ...options }));
  const tried: Workshop["tried"] = new Map();
  const room = { characters: options.mostReparsed ?? Number.POSITIVE_INFINITY };
  const started = new Set<string>();
  const drafts = new Map<string, Draft>();
  const workshopFor = (kind: DocFinding["kind"]): Workshop => ({
    ...survey,
    tried,
    room,
    isWanted: (found) => found.fault.kind === kind && isWanted(found),
    authorFor: (unit) => ({ words: authors.wordsFor(unit), example: examples.get(unit.id) ?? [] }),
    onTry(found) {
      noteLate(found, findings);
      started.add(keyOf(found));
      progress?.({ task: "Fixing documentation", done: started.size - 1, total: findings.size });
    },
  });
  try {
    for (let pass = 0, seen = -1; pass < MOST_PASSES && seen < tried.size; pass++) {
      seen = tried.size;
      // What is false comes before what is missing, under the cap.
      for (const workshop of [workshopFor("stale"), workshopFor("missing")]) {
        for (const piece of pieces) await mendPiece(piece, drafts, workshop);
      }
    }
  } finally {
    await authors.close();
    progress?.({ task: "Fixing documentation", done: findings.size, total: findings.size });
  }

  for (const finding of findings.values()) finding.mended = finding.kind !== "question";
  for (const piece of pieces) {
    for (const found of await faultsIn(piece.file, survey)) {
      if (found.fault.kind === "question") continue;
      const obstacle = piece.obstacle ?? tried.get(keyOf(found)) ?? "it is wrong in more than one place";
      Object.assign(findings.get(keyOf(found)) ?? {}, { mended: false, obstacle });
    }
  }
  if (authors.outage) report.warnings.push(`Some words are missing: ${authors.outage}`);
  const saved = new Map(pieces.map((piece) => [piece.file.path, piece.saved ?? null]));
  return {
    ...report,
    findings: [...findings.values()].sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1)),
    rewrites: [...drafts].map(([path, { text }]) => ({
      path,
      before: saved.get(path) ?? null,
      after: Buffer.from(text),
    })),
    words: authors.words,
    model: authors.model ?? null,
  };
}

async function mendPiece(piece: Piece, drafts: Map<string, Draft>, workshop: Workshop): Promise<void> {
  const { file, saved } = piece;
  if (!saved) return;
  const latest = drafts.get(file.path) ?? { file, text: saved.toString() };
  // A notebook's other language may have moved this one's lines.
  const start = latest.file === file ? latest : await redrafted(file, latest.text);
  const draft = await mendFile(start, workshop);
  piece.file = draft.file;
  if (draft !== start) drafts.set(file.path, draft);
}
