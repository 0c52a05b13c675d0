import { namesIn } from "../languages/examples.js";
import type { Unit } from "../languages/language.js";
import { assignedName, nodesOf } from "../languages/syntax.js";
import { hashOf } from "../languages/units.js";
import type { Connections } from "../program/connections.js";
import { groupBy } from "../sets.js";
import { digest } from "../text.js";
import type { Source } from "./sources.js";

// Each key changes exactly when what was made under it may no longer be true.

/** Blind to layout, comments, line numbers and the file's name. */
export function codeKey(unit: Unit): string {
  return digest([unit.file.language.name, unit.name, hashOf(unit)].join("\n"));
}

/** Stages are kept by line, and comments count towards them. */
export function stageKey({ files }: Source): string {
  const chunks = files.flatMap((file) =>
    file.chunks.map(({ language, startLine, cell }) => [language.name, startLine, cell]),
  );
  return digest(JSON.stringify([chunks, files[0]?.source.text]));
}

function namesGivenBy(unit: Unit): string[] {
  if (unit.form === "statements") return unit.syntax.children.flatMap((statement) => assignedName(statement) ?? []);
  return [unit.file.language.calledAs(unit), ...(unit.owner ? [unit.owner] : [])];
}

/** An example's result also follows the functions and constants that its unit names, and those that they name. */
export function runKeys(sources: Source[], connections: Map<string, Connections>): (unit: Unit) => string {
  const givers = groupBy(
    sources.flatMap(({ units }) => units).flatMap((unit) => namesGivenBy(unit).map((name) => ({ name, unit }))),
    ({ name }) => name,
  );
  const visible = new Map<string, Set<string>>();
  function filesSeenFrom(path: string): Set<string> {
    const paths = visible.get(path) ?? new Set([path]);
    if (!visible.has(path))
      for (const seen of paths) for (const used of connections.get(seen)?.uses ?? []) paths.add(used);
    visible.set(path, paths);
    return paths;
  }

  const needs = new Map<Unit, Unit[]>();
  function neededBy(unit: Unit): Unit[] {
    const known = needs.get(unit);
    if (known) return known;
    const members = nodesOf(unit.syntax).flatMap(({ type, children }) =>
      type === "member" ? (children[1]?.value ?? []) : [],
    );
    const found = [...new Set([...namesIn(unit.syntax), ...members, unit.owner ?? ""])]
      .flatMap((name) => givers.get(name) ?? [])
      .map((giver) => giver.unit)
      .filter(({ file }) => filesSeenFrom(unit.file.path).has(file.path));
    needs.set(unit, found);
    return found;
  }

  const keys = new Map(sources.flatMap(({ units }) => units).map((unit) => [unit, codeKey(unit)]));
  return (unit) => {
    const reached = new Set([unit]);
    for (const one of reached) for (const other of neededBy(one)) reached.add(other);
    const [own, ...others] = [...reached].map((one) => keys.get(one));
    return digest([own, ...others.sort()].join());
  };
}
