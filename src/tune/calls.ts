import { type Candidate, isDirect, keyOf, lengthOf } from "../examples/candidates/candidate.js";
import { candidatesIn } from "../examples/candidates/generate.js";
import { passagesIn } from "../examples/candidates/mine.js";
import { CALLS_ASKED } from "../examples/candidates/prompt.js";
import { sightingsIn } from "../examples/candidates/sightings.js";
import { compacted } from "../examples/candidates/snippet.js";
import { reachOf } from "../examples/places.js";
import type { Runner } from "../examples/runner.js";
import type { Side, Subject } from "../examples/subject.js";
import { fenced } from "../explain/prompt.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { distinct, groupBy, interleaved } from "../sets.js";
import type { Code } from "./code.js";

/** Three calls must fit in one answer. */
const LONGEST_CALL = 160;
const MOST = { testFiles: 3, tried: 12, kept: 2 * CALLS_ASKED };

/** The folders that hold a path, the nearest first. */
function foldersOf(path: string): string[] {
  const parts = path.split("/");
  return parts.map((_, index) => parts.slice(0, -1 - index).join("/"));
}

/** The test files that use a name most, among those nearest to a path. Packages in one repository may share names. */
function testFinder(tests: ParsedFile[]): (name: string, path: string) => ParsedFile[] {
  const keenest = new Map<string, { file: ParsedFile; times: number }[]>();
  for (const file of tests) {
    for (const [word, { length: times }] of groupBy(wordsOf(file.source.text, file.language), (word) => word)) {
      for (const key of foldersOf(file.path).map((folder) => `${word} ${folder}`)) {
        const ranked = [...(keenest.get(key) ?? []), { file, times }].sort((a, b) => b.times - a.times);
        keenest.set(key, ranked.slice(0, MOST.testFiles));
      }
    }
  }
  return (name, path) =>
    foldersOf(path)
      .map((folder) => keenest.get(`${name} ${folder}`))
      .find(Boolean)
      ?.map(({ file }) => file) ?? [];
}

/** Finds the short calls that a function's tests and its own documentation make, as a model should write them. */
export function callFinder({ head, tests }: Code): (subject: Subject) => Promise<Candidate[]> {
  const testsOf = testFinder(tests);
  const passages = new Map<ParsedFile, ReturnType<typeof passagesIn>>();

  return async (subject) => {
    const { unit, entries } = subject;
    const { language } = unit.file;
    const name = language.calledAs(unit);
    const quarry = { entries: new Set(entries.keys()), stateful: unit.owner !== undefined, paths: head.paths };
    const found: Candidate[][] = [];
    for (const file of [unit.file, ...testsOf(name, unit.file.path)].filter((file) => file.language === language)) {
      passages.set(file, passages.get(file) ?? passagesIn(file, head));
      const sightings = ((await passages.get(file)) ?? [])
        .filter(({ pieces }) => pieces.some((piece) => piece.file.source.text.includes(name)))
        .flatMap((passage) => sightingsIn(passage, quarry));
      const short = distinct(sightings, ({ site }) => site)
        .map(({ site: _, ...call }) => unqualified({ ...call, origin: "mined", source: file.path }, unit))
        .filter((candidate) => lengthOf(candidate) <= LONGEST_CALL && isDirect(candidate, subject))
        .filter((candidate) => !unit.owner || wordsOf(candidate.call, language).includes(name));
      const made = await Promise.all(short.slice(0, MOST.tried).map((candidate) => compacted(language, candidate)));
      found.push(made.flatMap((candidate) => candidate ?? []));
    }
    return distinct(interleaved(found), keyOf).slice(0, MOST.tried);
  };
}

export function wordsOf(text: string, { identifier }: Language): string[] {
  return text.match(new RegExp(identifier, "gu")) ?? [];
}

/** A model writes no imports, so `batch.clean(x)` becomes `clean(x)`. */
function unqualified(candidate: Candidate, { file }: Unit): Candidate {
  const modules = new Set(candidate.imports.map((line) => line.split(" ").at(-1)?.split(".")[0]));
  const bare = (text: string): string =>
    text.replace(/(?<![\w.])(\w+)(?:\.\w+)*\.(\w+)/g, (whole, module: string, name: string) =>
      modules.has(module) && file.units.some((unit) => unit.name === name) ? name : whole,
    );
  return { ...candidate, setup: candidate.setup.map(bare), call: bare(candidate.call) };
}

/** The calls as a model's answer. Set-up that two in a row share is written once. */
export function answerOf(calls: Candidate[], language: Language): string {
  const lines = calls.flatMap(({ setup, call }, index) => [
    ...(setup.join() === calls[index - 1]?.setup.join() ? [] : setup),
    call,
  ]);
  return fenced(lines.join("\n"), language.name);
}

export async function runsAndReaches(candidate: Candidate, subject: Subject, runner: Runner): Promise<boolean> {
  const { stopped, error, foreign, marks } = await runner.run(subject, candidate);
  return !stopped && !error && !foreign && reachOf(subject, marks).entered;
}

/** Those that would work if a model had written them. With no runner, none is run. */
export async function working(calls: Candidate[], subject: Subject, head: Side, runner?: Runner): Promise<Candidate[]> {
  const kept: Candidate[] = [];
  for (const call of calls) {
    if (kept.length === MOST.kept) break;
    const written = (await candidatesIn(answerOf([call], subject.unit.file.language), subject, [call], head)).at(-1);
    if (written && (!runner || (await runsAndReaches(written, subject, runner)))) kept.push(call);
  }
  return kept;
}
