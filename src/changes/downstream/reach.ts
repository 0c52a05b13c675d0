import { oncePerFile } from "../../languages/flow.js";
import type { CallSite, ParsedFile, Unit } from "../../languages/language.js";
import { calleeName, nodesOf } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import type { Project } from "./project.js";

const callsByName = oncePerFile((file) => {
  const sites = file.units.flatMap((unit) =>
    nodesOf(unit.syntax).flatMap((parent) =>
      parent.children.filter((node) => node.type === "call").map((call): CallSite => ({ file, unit, call, parent })),
    ),
  );
  return groupBy(sites, (site) => calleeName(site.call));
});

/** The calls in these files that surely mean this function. */
export function callsTo(target: Unit, files: ParsedFile[]): CallSite[] {
  const { language } = target.file;
  return files
    .filter((file) => file.language === language)
    .flatMap((file) => callsByName(file).get(language.calledAs(target)) ?? [])
    .filter((site) => site.unit.chunk.runs && language.reaches(site, target));
}

/** For a private function, the public ones that call it, directly or through other private ones. */
export async function publicCallersOf(unit: Unit, project: Project): Promise<string[]> {
  const { isPublic, calledAs } = unit.file.language;
  if (unit.form !== "function" || isPublic(unit)) return [];
  const reached = new Set([unit]);
  for (const callee of reached) {
    if (isPublic(callee)) continue;
    const others = callee.owner ? [] : await project.mentioning([calledAs(callee)], (path) => !project.isTest(path));
    const files = new Set([callee.file, ...others]);
    for (const site of callsTo(callee, [...files])) if (site.unit.form === "function") reached.add(site.unit);
  }
  return [...new Set([...reached].filter(isPublic).map((caller) => caller.name))];
}
