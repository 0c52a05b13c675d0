import { oncePerFile } from "../languages/files.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { namesOf, treeOf } from "../program/program.js";
import { fileLike, filesMentioning, modulePath, type Project } from "../program/project.js";
import type { Call, Export, Lambda, Variable } from "../program/tree.js";
import { allOf } from "../program/walk.js";
import { linkedTo } from "./reach.js";

// From a call to the repository's function that it means, and back.

/** Undefined unless exactly one function can be meant. */
export function definitionOf(
  callee: Variable | Export,
  file: ParsedFile,
  project: Project,
): { unit: Unit; file: ParsedFile; tree: Lambda; isMethod: boolean } | undefined {
  const { name } = callee;
  const origin =
    callee.kind === "variable" ? namesOf(file, project).originOf(name, Number.POSITIVE_INFINITY, true) : undefined;
  const path =
    callee.kind === "export"
      ? modulePath(callee.module, file, project)
      : origin?.from === "sibling"
        ? origin.path
        : undefined;
  const isNamed = (unit: Unit): boolean =>
    unit.form === "function" && (unit.name === name || unit.name === `${name}.__init__`);
  const isAbroad = callee.kind === "variable" && file.language.program.sharesWorkspace && !file.units.some(isNamed);
  const homes = path
    ? [fileLike(file, path, project)]
    : isAbroad
      ? filesMentioning([name], project)
      : callee.kind === "variable"
        ? [file]
        : [];
  const [unit, ...others] = homes.flatMap(
    (home) => home?.units.filter((one) => isNamed(one) && (path || file.language.sees(file, one))) ?? [],
  );
  const tree = unit && others.length === 0 ? treeOf(unit, project) : undefined;
  return unit && tree?.kind === "function"
    ? { unit, file: unit.file, tree, isMethod: unit.owner !== undefined }
    : undefined;
}

export interface CallSite {
  /** The unit that makes the call. */
  unit: Unit;
  call: Call;
}

export const namesInUnits = oncePerFile(
  (file) =>
    new Map(
      file.units.map((unit) => [
        unit,
        new Set(nodesOf(unit.syntax).flatMap(({ type, value }) => (type === "name" ? value : []))),
      ]),
    ),
);

function unitsNaming(target: Unit, files: ParsedFile[]): Unit[] {
  const { language } = target.file;
  const name = language.calledAs(target);
  return files
    .filter((file) => file.language === language)
    .flatMap((file) => {
      const aliases = [
        name,
        ...[...file.imports.values()].flatMap(({ member, local }) => (member === name ? local : [])),
      ];
      return [...namesInUnits(file)].flatMap(([unit, names]) =>
        unit.chunk.runs && aliases.some((alias) => names.has(alias)) ? unit : [],
      );
    });
}

/** The calls in these files that surely mean this function. */
export function callsTo(target: Unit, files: ParsedFile[], project: Project): CallSite[] {
  const { means } = target.file.language.program;
  return unitsNaming(target, files).flatMap((unit) =>
    allOf(treeOf(unit, project)).flatMap((call) =>
      call.kind === "call" && means(call, unit, target) ? { unit, call } : [],
    ),
  );
}

/** The other functions that call this one, or hand it on. */
export function directUsersOf(target: Unit, project: Project): Unit[] {
  if (target.form !== "function") return [];
  const { calledAs, program } = target.file.language;
  const { means } = program;
  // Where names need no import, they come from the package or from a file that is run.
  const linked = program.sharesWorkspace ? new Set(linkedTo(target.file, project)) : undefined;
  // A file that defines the name itself means its own.
  const definers = program.siblingsWith(calledAs(target), target.file.path, project);
  const isLent = (path: string): boolean => program.lendsNames(target.file.path, path) && !definers.includes(path);
  const maySee = (path: string): boolean => (!linked || linked.has(path) || isLent(path)) && !project.isTest(path);
  const others = target.owner ? [] : filesMentioning([calledAs(target)], project, maySee);
  return unitsNaming(target, [...new Set([target.file, ...others])]).filter(
    (unit) =>
      unit !== target &&
      unit.form === "function" &&
      allOf(treeOf(unit, project)).some((node) => {
        if (node.kind === "call") return means(node, unit, target);
        return (
          (node.kind === "variable" || node.kind === "export") &&
          means({ callee: node, name: node.name, arguments: [] }, unit, target)
        );
      }),
  );
}

/** For a private function, the public ones that use it, directly or through other private ones. */
export function publicUsersOf(unit: Unit, project: Project): string[] {
  const { isPublic } = unit.file.language;
  if (unit.form !== "function" || isPublic(unit)) return [];
  const reached = new Set([unit]);
  for (const callee of reached) {
    for (const user of isPublic(callee) ? [] : directUsersOf(callee, project)) reached.add(user);
  }
  return [...new Set([...reached].filter(isPublic).map((user) => user.name))];
}
