import type { CallSite, ParsedFile, Unit } from "../../languages/language.js";
import { assignedName, nodesOf, parametersOf } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { code, list } from "../../text.js";
import type { Project } from "../downstream/project.js";
import { callsTo } from "../downstream/reach.js";
import type { Fact } from "../facts/fact.js";
import type { FilePair } from "../files.js";
import type { Match } from "../match.js";
import { type PlacedFact, placeOf } from "./breakage.js";

type Target = Match & { before: Unit };

/**
 * Finds the calls in head that worked with a function as it was and no longer do. The function gets a `caller` fact,
 * and the caller, if it changed too, a `broken` one. Where it cannot be sure, it says nothing.
 */
export async function brokenCalls(matches: Match[], pairs: FilePair[], project: Project): Promise<[Match, Fact][]> {
  const facts: [Match, Fact][] = [];
  const changed = new Map(matches.map((match) => [match.after?.id, match]));
  const bases = new Map(pairs.map(({ before, after }) => [after, before]));
  const changedPaths = new Set(pairs.map(({ after }) => after?.path));
  for (const target of matches.filter(mayBreakCalls).filter(({ unit }) => !project.isTest(unit.file.path))) {
    const { language } = target.before.file;
    const name = language.calledAs(target.before);
    const { owner } = target.before;
    // Only a new call can fail where the function takes all that it took.
    const where = onlyGains(target) ? (path: string) => changedPaths.has(path) : undefined;
    const files = await project.mentioning(owner ? [name, owner.split(".").at(-1) ?? owner] : [name], where);
    const isGone = target.after?.name !== target.before.name;
    if (isAmbiguous(target, files)) continue;
    if (
      isGone &&
      ((await project.mayHide(name)) || (await language.flow.isPassedOn(name, target.before.file, project)))
    )
      continue;
    const suppliers = isGone ? await language.flow.importedWhole(target.before.file, project) : [];
    const caveat =
      suppliers.length > 0 ? `, unless a function of that name is imported with ${list(suppliers.map(code), 3)}` : "";
    const broken = callsTo(target.before, files).flatMap((site) => {
      const caller = changed.get(site.unit.id);
      const isNew = caller !== undefined && !makesCall(caller.before, site);
      // A new test may call it wrongly on purpose.
      if (isNew && project.isTest(site.file.path)) return [];
      if (isGone && language.flow.isSupplied(name, site.file, bases.get(site.file) ?? site.file)) return [];
      const failure = problemWith(site, target, isNew);
      if (!failure) return [];
      const problem = failure + caveat;
      if (caller && caller !== target && caller.status !== "cosmetic") {
        facts.push([
          caller,
          { kind: "broken", text: `Its call to ${code(`${target.before.name}()`)} is broken: it ${problem}` },
        ]);
      }
      const who = site.unit.form === "function" ? code(`${site.unit.name}()`) : `the ${code(site.unit.name)} block`;
      return [{ site, text: `Breaks ${who} in ${code(site.file.path)}, which ${problem}` }];
    });
    for (const [text, calls] of groupBy(broken, (call) => call.text)) {
      const places = calls.map(({ site }) => placeOf({ file: site.file, node: site.call }));
      const fact: PlacedFact = { kind: "caller", text, places };
      facts.push([target, fact]);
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

/** It has more optional parameters at the end, none of which an abbreviated name in R could also mean. */
function onlyGains({ before, after }: Target): boolean {
  if (after?.name !== before.name) return false;
  const [olds, news] = [parametersOf(before.syntax), parametersOf(after.syntax)];
  const isKept = olds.every((old, at) => news[at]?.name === old.name && (news[at].default || !old.default));
  const isApart = (name: string): boolean => !olds.some((old) => old.name.startsWith(name.slice(0, 2)));
  return isKept && news.slice(olds.length).every((added) => added.default && isApart(added.name));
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
