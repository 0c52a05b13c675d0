import type { CallSite, ParsedFile, Unit } from "../languages/language.js";
import { calleeName, nodesOf } from "../languages/syntax.js";
import { groupBy } from "../sets.js";

export function callSitesIn(file: ParsedFile): CallSite[] {
  return file.units.flatMap((unit) =>
    nodesOf(unit.syntax).flatMap((parent) =>
      parent.children.filter((node) => node.type === "call").map((call) => ({ file, unit, call, parent })),
    ),
  );
}

/** Gives, for a private function, the public ones in its file that call it, directly or through other private ones. */
export function publicCallerFinder(): (unit: Unit) => string[] {
  const sitesByFile = new Map<ParsedFile, Map<string | undefined, CallSite[]>>();
  return (unit) => {
    const { file } = unit;
    const { isPublic, reaches, calledAs } = file.language;
    if (unit.form !== "function" || isPublic(unit)) return [];
    const sites = sitesByFile.get(file) ?? groupBy(callSitesIn(file), (site) => calleeName(site.call));
    sitesByFile.set(file, sites);
    const reached = new Set([unit]);
    for (const callee of reached) {
      if (isPublic(callee)) continue;
      for (const site of sites.get(calledAs(callee)) ?? []) {
        if (site.unit.form === "function" && reaches(site, callee)) reached.add(site.unit);
      }
    }
    return [...new Set([...reached].filter(isPublic).map((caller) => caller.name))];
  };
}
