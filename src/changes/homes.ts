import { onlyDeclares } from "../languages/blocks.js";
import { oncePerFile } from "../languages/files.js";
import type { ParsedFile } from "../languages/language.js";
import { assignedName, type Syntax } from "../languages/syntax.js";
import { fileLike, modulePath, type Project, submoduleName } from "../program/project.js";
import { namesBoundBy } from "../program/summary.js";
import { groupBy } from "../sets.js";
import type { Scene } from "./scene.js";

// Which of the repository's definitions an imported name stands for.

export interface Home {
  path: string;
  /** Empty for the module itself. */
  name: string;
  /** Of the code that defines it. */
  shape: string;
}

/** Modules that pass a name on, one to the next. */
const MOST_HOPS = 4;

const definersIn = oncePerFile((file) =>
  groupBy(
    file.units.flatMap((unit) => (onlyDeclares(unit) ? [] : namesBoundBy(unit).map((name) => ({ name, unit })))),
    ({ name }) => name,
  ),
);

function definitionIn(file: ParsedFile, name: string): Syntax[] {
  return (definersIn(file).get(name) ?? []).flatMap(({ unit: { form, syntax } }) =>
    form === "statements" ? syntax.children.filter((statement) => assignedName(statement) === name) : syntax,
  );
}

/** The modules from which it takes every name, the one that wins first. */
function starredIn({ imports }: ParsedFile): string[] {
  return [...imports.values()].flatMap(({ module, member }) => (member === "*" ? module : [])).reverse();
}

/** Undefined if the repository does not define it. */
export function homeOf(name: string, file: ParsedFile, project: Project, hops = 0): Home | undefined {
  const own = definitionIn(file, name);
  if (own.length > 0) return { path: file.path, name, shape: own.map(({ shape }) => shape).join("") };
  const within = (module: string, member: string): Home | undefined => {
    const other = hops < MOST_HOPS ? fileLike(file, modulePath(module, file, project), project) : undefined;
    return other && homeOf(member, other, project, hops + 1);
  };
  const { module, member } = file.imports.get(name) ?? {};
  if (module === undefined)
    return starredIn(file).reduce<Home | undefined>((home, starred) => home ?? within(starred, name), undefined);
  const path = modulePath(member ? submoduleName(module, member) : module, file, project);
  const whole = path && { path, name: "", shape: project.textOf(path) ?? "" };
  return (member && within(module, member)) || whole || undefined;
}

/** Whether the imports of two versions of a file could give this name different homes. It parses nothing. */
export function mayBeRehomed(name: string, before: ParsedFile, after: ParsedFile): boolean {
  const [old, current] = [before, after].map((file) =>
    JSON.stringify(file.imports.get(name) ?? (definersIn(file).has(name) || starredIn(file))),
  );
  return old !== current;
}

/** It is a copy, or the request moves the one to the other, and so tells of any difference there. */
export function isSameHome(old: Home, current: Home, like: ParsedFile, { base, head }: Scene): boolean {
  const isIn = ({ path, name }: Home, project: Project): boolean => {
    const file = name ? fileLike(like, path, project) : undefined;
    return file ? definitionIn(file, name).length > 0 : !name && project.has(path);
  };
  const isAtOnePlace = old.path === current.path && old.name === current.name;
  return isAtOnePlace || old.shape === current.shape || (!isIn(old, head) && !isIn(current, base));
}
