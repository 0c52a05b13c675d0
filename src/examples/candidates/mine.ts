import type { Snapshot } from "../../git/snapshot.js";
import type { Line } from "../../languages/examples.js";
import { statementsOf } from "../../languages/files.js";
import type { Language, ParsedFile } from "../../languages/language.js";
import { lineOf } from "../../languages/lines.js";
import type { Syntax } from "../../languages/syntax.js";
import { filesMentioning, type Project } from "../../program/project.js";
import { distinct, groupBy, interleaved } from "../../sets.js";
import type { Side, Sides, Subject } from "../subject.js";
import { type Candidate, isDirect, keyOf } from "./candidate.js";
import { type Passage, sightingsIn } from "./sightings.js";
import { compacted, parseSnippet } from "./snippet.js";

const PAGE = /\.(md|rst|rmd|qmd|rd)$/i;
/** The last are the pages of the code guide, whose examples are our own. */
const NOT_A_MANUAL = /(^|\/)(news|change(s|log)|history|revdep\/.*)\.\w+$|\.(r|py|rmd|qmd|ipynb)\.md$/i;
const MOST = { pages: 500, pageBytes: 300_000, direct: 200, indirect: 200 };

type Found = Passage & { path: string; isTest: boolean };

export type Miner = (subject: Subject) => Promise<Candidate[]>;

/** Finds a function's calls in the tests and documentation of head, and of base where those differ. */
export function minerOf(sides: Sides): Miner {
  const known = new Map<ParsedFile, Found[]>();
  const pages = new Map<Side, Promise<[path: string, text: string][]>>();

  async function passagesAt(side: Side, { unit, entries }: Subject): Promise<Found[]> {
    const { language } = unit.file;
    const isNew = (path: string): boolean => side === sides.head || differs(path, sides);
    const files = new Set<ParsedFile>();
    for (const name of entries.keys()) for (const file of filesMentioning([name], side.project, isNew)) files.add(file);
    const found: Found[] = [];
    for (const file of files) {
      if (file.language !== language || file.chunks[0]?.form !== "script") continue;
      known.set(file, known.get(file) ?? (await passagesIn(file, side)));
      found.push(...(known.get(file) ?? []));
    }
    pages.set(side, pages.get(side) ?? pagesOf(side.snapshot, isNew));
    for (const [path, text] of (await pages.get(side)) ?? []) {
      if ([...entries.keys()].some((name) => text.includes(name)))
        found.push(await passageOfPage(path, text, language));
    }
    return found;
  }

  return async (subject) => {
    const { unit, entries } = subject;
    const { language } = unit.file;
    const seen: { candidate: Candidate; site: Syntax; side: Side }[] = [];
    for (const side of sides.base ? [sides.head, sides.base] : [sides.head]) {
      const quarry = { entries: new Set(entries.keys()), stateful: unit.owner !== undefined, paths: side.paths };
      const passages = await passagesAt(side, subject);
      for (const passage of passages.sort((a, b) => Number(b.isTest) - Number(a.isTest))) {
        const fields = {
          origin: "mined",
          source: passage.path,
          tested: passage.isTest && side === sides.head,
        } as const;
        for (const { site, ...call } of sightingsIn(passage, quarry))
          seen.push({ candidate: { ...call, ...fields }, site, side });
      }
    }

    const all = [...groupBy(seen, ({ candidate }) => keyOf(candidate)).values()];
    const isEdited = ([first, ...rest]: typeof seen): boolean =>
      differs(first?.candidate.source ?? "", sides) && rest.every(({ side }) => side === first?.side);
    const inTurn = (groups: (typeof seen)[]): Candidate[] =>
      interleaved([
        ...groupBy(
          groups.flatMap((same) => same.slice(0, 1)),
          ({ site }) => site,
        ).values(),
      ]).map(({ candidate }) => candidate);
    // What the change itself added to the tests, or took out, is the likeliest to show it.
    const ordered = [...inTurn(all.filter(isEdited)), ...inTurn(all.filter((same) => !isEdited(same)))];
    const [direct = [], indirect = []] = [true, false].map((wanted) =>
      ordered.filter((candidate) => isDirect(candidate, subject) === wanted),
    );
    const chosen = [...direct.slice(0, MOST.direct), ...indirect.slice(0, MOST.indirect)];
    const short = await Promise.all(chosen.map((candidate) => compacted(language, candidate)));
    return distinct(
      short.flatMap((candidate) => candidate ?? []),
      keyOf,
    );
  };
}

function differs(path: string, { base, head }: Sides): boolean {
  return base !== undefined && base.snapshot.entries.get(path)?.blob !== head.snapshot.entries.get(path)?.blob;
}

async function pagesOf(snapshot: Snapshot, wanted: (path: string) => boolean): Promise<[string, string][]> {
  const entries = [...snapshot.entries.values()]
    .filter(({ path, type, size }) => type === "file" && size <= MOST.pageBytes && PAGE.test(path))
    .filter(({ path }) => !NOT_A_MANUAL.test(path) && wanted(path))
    .sort((a, b) => a.path.split("/").length - b.path.split("/").length)
    .slice(0, MOST.pages);
  const contents = await snapshot.read(entries);
  return entries.flatMap(({ path }, index): [string, string][] => {
    const content = contents[index];
    return content instanceof Buffer ? [[path, new TextDecoder().decode(content).replace(/\r\n?/g, "\n")]] : [];
  });
}

async function piecesOf(codes: string[], language: Language, path: string): Promise<Passage["pieces"]> {
  return (await Promise.all(codes.map((code) => parseSnippet(language, code, path)))).flatMap((piece) => piece ?? []);
}

export function codeBlocksIn(markdown: string): { info: string; code: string }[] {
  return [...markdown.matchAll(/^( *)(```+|~~~+) *(.*)\n([\s\S]*?)(?:^ *\2 *$|(?![\s\S]))/gm)].map(
    ([, indent = "", , info = "", code = ""]) => ({
      info: info.trim(),
      code: code.replace(new RegExp(`^${indent}`, "gm"), ""),
    }),
  );
}

async function passageOfPage(path: string, text: string, language: Language): Promise<Found> {
  const { fences, withoutPrompts, documented } = language.examples.mining;
  const blocks = codeBlocksIn(text).flatMap(({ info, code }) => (fences.test(info) ? [withoutPrompts(code)] : []));
  const pieces = await piecesOf(blocks.length > 0 ? blocks : documented(path, text), language, path);
  return { path, isTest: false, given: [], pieces };
}

/** A test file, or each example in the documentation of any other. */
export async function passagesIn(file: ParsedFile, { project, paths }: Side): Promise<Found[]> {
  const { path, language, source } = file;
  const { mining, importFor } = language.examples;
  if (project.isTest(path)) {
    const plain = mining.plainTests(source.text);
    const pieces =
      plain === source.text ? [{ file, statements: statementsOf(file) }] : await piecesOf([plain], language, path);
    return [{ path, isTest: true, given: await helpersFor(file, project, paths), pieces }];
  }
  const codes = mining.documented(path, source.text);
  // Documentation runs among the names of its own module.
  const given = (codes.length > 0 ? linesOf(file, paths) : []).flatMap((line): Line[] =>
    line.isImport
      ? [line]
      : line.binds.flatMap((name) => {
          const text = importFor(name, path, paths);
          return text ? [{ text, reads: [], binds: [name], updates: [], isImport: true }] : [];
        }),
  );
  return (await piecesOf(codes, language, path)).map((piece) => ({ path, isTest: false, given, pieces: [piece] }));
}

function linesOf(file: ParsedFile, paths: ReadonlySet<string>): Line[] {
  return statementsOf(file).flatMap((statement) => {
    const imports = file.language.examples.mining.importsIn(statement, file, paths);
    return imports.length > 0 ? imports : [lineOf(statement, file)];
  });
}

async function helpersFor(file: ParsedFile, project: Project, paths: ReadonlySet<string>): Promise<Line[]> {
  const helpers = file.language.examples.mining.helpersOf(file.path, paths).filter((path) => path !== file.path);
  const files = helpers.map(project.filesAt);
  return files.flat().flatMap((helper) => linesOf(helper, paths));
}
