import { UsageError } from "../errors.js";
import { type Side, type Subject, sideOf } from "../examples/subject.js";
import type { Snapshot } from "../git/snapshot.js";
import { holdsCode, isJupyter } from "../languages/document.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import type { Progress } from "../progress.js";
import type { Classifier } from "../sources/classify.js";
import { readSources, type Skipped } from "../sources/read.js";

/** All of it is held in memory, parsed. */
const MOST_BYTES = 20_000_000;

/** A repository's own code. */
export interface Code {
  head: Side;
  /** Outside the tests, in the order of their files. */
  functions: Unit[];
  tests: ParsedFile[];
  skipped: Skipped[];
}

export async function readCode(snapshot: Snapshot, classifier: Classifier, progress?: Progress): Promise<Code> {
  const entries = [...snapshot.entries.values()].filter(({ path }) => holdsCode(path) && !classifier.silenced(path));
  // A notebook's size is mostly that of its outputs.
  if (entries.reduce((sum, { path, size }) => sum + (isJupyter(path) ? 0 : size), 0) > MOST_BYTES) {
    throw new UsageError(
      `There is more than ${MOST_BYTES / 1e6} MB of code here, the limit for tuning. Leave some out with "ignore" in .codegloss.yml.`,
    );
  }
  const files: ParsedFile[] = [];
  const skipped: Skipped[] = [];
  let done = 0;
  for await (const reading of readSources(snapshot, entries)) {
    if ("files" in reading) files.push(...reading.files);
    else skipped.push(reading.skipped);
    progress?.({ task: "Reading the code", done: ++done, total: entries.length });
  }
  return {
    head: await sideOf(snapshot, classifier, files),
    functions: files
      .flatMap(({ path, units }) => (classifier.isTest(path) ? [] : units))
      .filter(({ form, chunk }) => form === "function" && chunk.runs),
    tests: files.filter(({ path }) => classifier.isTest(path)),
    skipped,
  };
}

/** The functions as they stand, each to be called by its own name. */
export function subjectsFor(functions: Unit[], { paths }: Side): Subject[] {
  return functions.map((unit, index) => {
    const { homeOf, entriesOf } = unit.file.language.examples;
    const entries = new Map(entriesOf(unit).map((name) => [name, unit]));
    return { id: unit.id, unit, before: undefined, edits: [], index, home: homeOf(unit.file, paths), entries };
  });
}
