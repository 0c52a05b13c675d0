import { posix } from "node:path";
import type { Snapshot } from "../../git/snapshot.js";
import { holdsCode } from "../../languages/document.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { openDocuments, readSources } from "../../sources/read.js";
import { code } from "../../text.js";
import { type BoundCall, callsIn, hidesArguments, slotOf, valueIn } from "../facts/calls/find.js";
import type { Match } from "../match.js";
import type { Hazard } from "./hazard.js";

interface Draw {
  unit: Unit;
  call: BoundCall;
}

const SETS_SEED = /seed\w*\s*\(/i;

function hasOwnSeed(call: BoundCall): boolean {
  const [given] = slotOf(call, "seed")?.given ?? [];
  return given !== undefined && valueIn(given)?.type !== "constant";
}

/** A helper such as `seed_everything()` counts, and a generator with a seed of its own does not. */
function setsSeed(call: BoundCall): boolean {
  return /seed/i.test(call.title) && (call.topic !== "seed" || hasOwnSeed(call));
}

/** The script's own draws before its first seed. In a function, seeding is the caller's job. */
function drawsOf(file: ParsedFile): Draw[] {
  const running = file.units.filter((unit) => unit.chunk.runs);
  const draws = drawsBeforeSeed(running.filter((unit) => unit.form === "statements"));
  return draws.length > 0 && running.some((unit) => unit.form !== "statements" && seeds(unit)) ? [] : draws;
}

function seeds(unit: Unit | undefined): boolean {
  return unit !== undefined && callsIn(unit.syntax, unit.file).some(setsSeed);
}

function drawsBeforeSeed(blocks: Unit[]): Draw[] {
  const draws: Draw[] = [];
  for (const unit of blocks) {
    const { file } = unit;
    const stored = nodesOf(unit.syntax).filter(
      (node) => node.type === "assign" && /^(function|lambda)$/.test(node.children.at(-1)?.type ?? ""),
    );
    const deferred = new Set(stored.flatMap((node) => nodesOf(node)));
    for (const call of callsIn(unit.syntax, file)) {
      if (setsSeed(call)) return draws;
      const open = !hasOwnSeed(call) && !hidesArguments(call) && !deferred.has(call.node);
      if (open && file.language.analysis.randomness.draws(call, file)) draws.push({ unit, call });
    }
  }
  return draws;
}

/** In code that the script runs, or in a script that runs it. */
async function mayBeSeededElsewhere(file: ParsedFile, head: Snapshot): Promise<boolean> {
  const run = file.language.analysis.randomness.runBy(file, [...head.entries.keys()]);
  if (!run) return true;
  const entries = run.flatMap((path) => head.entries.get(path) ?? []).filter(({ path }) => path !== file.path);
  for (const content of await head.read(entries)) if (/seed|\bsource\(/i.test(String(content))) return true;
  const name = posix.basename(file.path);
  const others = [...head.entries.values()].filter(({ path }) => holdsCode(path) && path !== file.path);
  for await (const opened of openDocuments(head, others, [name])) {
    if ("document" in opened && opened.document.lines.some((line) => SETS_SEED.test(line))) return true;
  }
  return false;
}

/** One hazard for each script that had no unseeded draw and now has. */
export async function unseededDraws(matches: Match[], head: Snapshot): Promise<Hazard[]> {
  const hazards: Hazard[] = [];
  const place = ({ unit: { file } }: Match): string => `${file.language.name} ${file.path}`;
  for (const group of groupBy(matches, place).values()) {
    const base = group.find(({ before, unit }) => before?.file.path === unit.file.path)?.before?.file;
    const file = group.find(({ after }) => after)?.after?.file ?? (base && (await headVersionOf(base, head)));
    // The first draw is told by the change that makes it, or that takes a seed away.
    if (!group.some(({ before, after }) => after?.form === "statements" || seeds(before))) continue;
    const draws = file ? drawsOf(file) : [];
    const [first] = draws;
    if (!file || !first) continue;
    const changed = new Map(group.map((match) => [match.after, match]));
    const olds = new Set([base, ...group.map(({ before }) => before?.file)].flatMap((old) => old ?? []));
    const wasClean =
      olds.size > 0
        ? [...olds].every((old) => drawsOf(old).length === 0)
        : draws.every(({ unit }) => changed.has(unit));
    const match = group.find(({ before, after }) => seeds(before) && !seeds(after)) ?? changed.get(first.unit);
    if (!wasClean || !match || (await mayBeSeededElsewhere(file, head))) continue;
    hazards.push({
      match,
      text: `Unseeded randomness: ${code(first.call.title)} runs with no seed set, so results can differ between runs`,
    });
  }
  return hazards;
}

/** A change that only deletes blocks holds no unit of head. */
async function headVersionOf(base: ParsedFile, head: Snapshot): Promise<ParsedFile | undefined> {
  const entry = head.entries.get(base.path);
  for await (const reading of readSources(head, entry ? [entry] : [])) {
    if ("files" in reading) return reading.files.find((file) => file.language === base.language);
  }
  return undefined;
}
