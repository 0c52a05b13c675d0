import type { Snapshot } from "../git/snapshot.js";
import { holdsCode } from "../languages/document.js";
import type { CallSite, ParsedFile, Unit } from "../languages/language.js";
import { assignedName, calleeName, nodesOf, parametersOf } from "../languages/syntax.js";
import { groupBy } from "../sets.js";
import type { Classifier } from "../sources/classify.js";
import { readSources } from "../sources/read.js";
import { code } from "../text.js";
import type { Fact } from "./facts/fact.js";
import type { Match } from "./match.js";
import { callSitesIn } from "./reach.js";

type Target = Match & { before: Unit };

/**
 * Finds the calls in head that worked with a function as it was and no longer do. The function gets a `caller` fact,
 * and the caller, if it changed too, a `broken` one. Where it cannot be sure, it says nothing.
 */
export async function brokenCalls(
  matches: Match[],
  head: Snapshot,
  classifier: Classifier,
): Promise<Map<Match, Fact[]>> {
  const facts = new Map<Match, Fact[]>();
  const add = (match: Match, fact: Fact): unknown => facts.set(match, [...(facts.get(match) ?? []), fact]);
  const targets = groupBy(
    matches.filter(mayBreakCalls).filter(({ unit }) => !classifier.isTest(unit.file.path)),
    ({ before }) => before.file.language.calledAs(before),
  );
  if (targets.size === 0) return facts;
  const files = await filesMentioning([...targets.keys()], head, classifier);
  const sites = groupBy(files.flatMap(callSitesIn), (site) => calleeName(site.call));
  const changed = new Map(matches.map((match) => [match.after?.id, match]));

  for (const [name, namesakes] of targets) {
    for (const target of namesakes) {
      const { language } = target.before.file;
      if (isAmbiguous(target, files)) continue;
      for (const site of sites.get(name) ?? []) {
        if (site.file.language !== language || !site.unit.chunk.runs || !language.reaches(site, target.before))
          continue;
        const caller = changed.get(site.unit.id);
        const isNew = caller !== undefined && !makesCall(caller.before, site);
        // A new test may call it wrongly on purpose.
        const problem = isNew && classifier.isTest(site.file.path) ? undefined : problemWith(site, target, isNew);
        if (!problem) continue;
        const who = site.unit.form === "function" ? code(`${site.unit.name}()`) : `the ${code(site.unit.name)} block`;
        add(target, { kind: "caller", text: `Breaks ${who} in ${code(site.file.path)}, which ${problem}` });
        if (caller && caller !== target && caller.status !== "cosmetic") {
          add(caller, {
            kind: "broken",
            text: `Its call to ${code(`${target.before.name}()`)} is broken: it ${problem}`,
          });
        }
      }
    }
  }
  return facts;
}

function mayBreakCalls(match: Match): match is Target {
  const { before, after } = match;
  if (!before || before.form === "statements") return false;
  const signature = (unit: Unit): string =>
    JSON.stringify([unit.name, parametersOf(unit.syntax).map((parameter) => [parameter.name, !parameter.default])]);
  // A method that is gone may be inherited.
  return after?.name === before.name ? signature(before) !== signature(after) : !before.owner;
}

async function filesMentioning(names: string[], head: Snapshot, classifier: Classifier): Promise<ParsedFile[]> {
  const entries = [...head.entries.values()].filter(({ path }) => holdsCode(path) && !classifier.silenced(path));
  const files: ParsedFile[] = [];
  for await (const reading of readSources(head, entries, names)) if ("files" in reading) files.push(...reading.files);
  return files;
}

/** Something else in head bears the name, so a call may mean that. */
function isAmbiguous({ before, after }: Target, files: ParsedFile[]): boolean {
  const kept = after?.name === before.name ? after.id : undefined;
  const defines = (unit: Unit): boolean =>
    unit.form === "statements"
      ? nodesOf(unit.syntax).some((node) => assignedName(node) === before.name)
      : unit.name === before.name && unit.id !== kept;
  return files.some(
    (file) =>
      file.language === before.file.language &&
      (file.units.some(defines) || (!kept && file.path === before.file.path && file.imports.has(before.name))),
  );
}

function makesCall(unit: Unit | undefined, { call }: CallSite): boolean {
  return unit !== undefined && nodesOf(unit.syntax).some((node) => node.shape === call.shape);
}

function problemWith(site: CallSite, { before, after }: Target, isNew: boolean): string | undefined {
  if (after?.name !== before.name) return after ? "still calls it by the old name" : "still calls it";
  const { bind } = site.file.language;
  const [old, current] = [bind(site, before), bind(site, after)];
  if (!old || !current) return undefined;
  if ("failure" in current) return "failure" in old && !isNew ? undefined : current.failure;
  if ("failure" in old || isNew) return undefined;
  const names = parametersOf(after.syntax).map((parameter) => parameter.name);
  const shifted = old.positions.findIndex((name, index) => name !== current.positions[index] && names.includes(name));
  const [was, is] = [old.positions[shifted], current.positions[shifted]];
  return was && is ? `passes by position, so its value for ${code(was)} now goes to ${code(is)}` : undefined;
}
