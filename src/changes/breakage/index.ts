import type { ParsedFile } from "../../languages/language.js";
import { lineAt } from "../../languages/source.js";
import { groupBy } from "../../sets.js";
import type { Project } from "../downstream/project.js";
import type { Fact } from "../facts/fact.js";
import type { FilePair } from "../files.js";
import type { Match } from "../match.js";
import { type Breakage, isPlaced, type PlacedFact, placeOf, type Spot } from "./breakage.js";
import { brokenCalls } from "./callers.js";
import { lostColumns } from "./columns.js";
import { newCuts } from "./cuts.js";
import { lostInterface } from "./interface.js";
import { lostNames, mayLoseNames } from "./names.js";

/** What each change surely breaks. */
export async function breakagesOf(
  matches: Match[],
  pairs: FilePair[],
  projects: { base: Project; head: Project },
): Promise<Map<Match, Fact[]>> {
  const { head } = projects;
  const facts = await brokenCalls(matches, pairs, head);
  const stillCalled = new Set(
    facts.flatMap(([{ before, after }, { kind }]) =>
      kind === "caller" && before?.name !== after?.name ? [before] : [],
    ),
  );
  const changes = matches.filter(({ status, unit }) => status !== "cosmetic" && !head.isTest(unit.file.path));
  const changeAt = changeFinder(changes);
  const inBase = groupBy(changes, ({ before }) => before?.file);
  const inHead = groupBy(changes, ({ after }) => after?.file);

  for (const { before, after } of pairs) {
    const own = [...((before && inBase.get(before)) ?? []), ...((after && inHead.get(after)) ?? [])];
    if (!after || own.length === 0) continue;
    const names = before && mayLoseNames({ before, after }, own) ? await lostNames({ before, after }, pairs, head) : [];
    const untold = names.filter(({ causes }) => !causes.some((cause) => stillCalled.has(changeAt(cause)?.before)));
    for (const breakage of [...untold, ...newCuts(before, after), ...lostColumns(before, after)]) {
      facts.push(...blame(breakage, changeAt));
    }
  }
  for (const change of changes) {
    const fact = await lostInterface(change, pairs, projects);
    if (fact) facts.push([change, fact]);
  }
  return new Map(
    [...groupBy(facts, ([match]) => match)].map(([match, own]) => [match, merged(own.map(([, fact]) => fact))]),
  );
}

/** Gives the change that a spot in base or head belongs to. */
function changeFinder(changes: Match[]): (spot: Spot) => Match | undefined {
  const byLine = new Map<ParsedFile, Map<number, Match>>();
  for (const change of changes) {
    for (const unit of [change.before, change.after]) {
      if (!unit) continue;
      const lines = byLine.get(unit.file) ?? new Map();
      for (const line of unit.lines) lines.set(line, change);
      byLine.set(unit.file, lines);
    }
  }
  return ({ file, node }) => byLine.get(file)?.get(lineAt(file.source, node.start));
}

/** The changed code that fails is `broken`, and the change that makes other code fail is a `caller`. */
function blame(
  { text, spots, causes, spoilsCause }: Breakage,
  changeAt: (spot: Spot) => Match | undefined,
): [Match, Fact][] {
  const changesAt = (among: Spot[]): Match[] => among.flatMap((spot) => changeAt(spot) ?? []);
  const broken = new Set(changesAt(spoilsCause ? [...spots, ...causes] : spots));
  const [cause] = changesAt(causes);
  const told = [...new Set([...(cause && !spoilsCause ? [cause] : []), ...broken])];
  return told.map((change, index) => {
    const fact: Fact = { kind: broken.has(change) ? "broken" : "caller", text };
    const placed: PlacedFact = { ...fact, places: spots.map(placeOf) };
    return [change, index === 0 ? placed : fact];
  });
}

/** One fact for each text, with all the places that it is true of. */
function merged(facts: Fact[]): Fact[] {
  return [...groupBy(facts, ({ text }) => text).values()].flatMap((same) => {
    const places = same.filter(isPlaced).flatMap((fact) => fact.places);
    const lead = same.find(({ kind }) => kind === "broken") ?? same[0];
    return lead ? [{ ...lead, ...(places.length > 0 && { places }) }] : [];
  });
}
