import { onlyDeclares } from "../languages/blocks.js";
import { runningNodes } from "../languages/files.js";
import type { ParsedFile } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { namesOf } from "../program/program.js";
import { namesBoundBy } from "../program/summary.js";
import { mayBePrepared } from "./breakage/elsewhere.js";
import { type Home, homeOf, isSameHome, mayBeRehomed } from "./homes.js";
import type { Match } from "./match.js";
import type { Finding, Scene } from "./scene.js";

type Versions = [before: ParsedFile, after: ParsedFile];

/** Where a name came from and where it comes from now, for readers. Null is this repository. */
interface Shift {
  before: string | null;
  after: string | null;
  libraries: string[];
}

/** The names that a file takes from outside: in R those that it calls, and in Python any. */
function usedIn(file: ParsedFile): Map<string, boolean> {
  const nodes = runningNodes(file);
  const called = new Set(
    nodes.flatMap(({ type, children: [callee] }) => (type === "call" && callee?.type === "name" ? callee.value : [])),
  );
  const members = new Set(nodes.flatMap(({ type, children }) => (type === "member" ? children.slice(1) : [])));
  const others = file.language.program.isLazy
    ? []
    : nodes.flatMap((node) => (node.type === "name" && !members.has(node) ? node.value : []));
  return new Map([...others, ...called].map((name) => [name, called.has(name)]));
}

/** From one of the repository's definitions to another. */
function shiftAtHome(subject: string, [before, after]: Versions, scene: Scene): Shift | undefined {
  if (!mayBeRehomed(subject, before, after)) return undefined;
  const [old, current] = [homeOf(subject, before, scene.base), homeOf(subject, after, scene.head)];
  if (!old || !current || isSameHome(old, current, after, scene)) return undefined;
  const titleOf = ({ path, name }: Home): string => (name && old.name !== current.name ? `${path}:${name}` : path);
  return { before: titleOf(old), after: titleOf(current), libraries: [] };
}

/** Whether one is the other's name in a module further down, as `io.read` is of `read`. */
function isNestedIn(inner: string, outer: string): boolean {
  const [module, name] = [outer.replace(/[^.]*$/, ""), outer.replace(/.*\./, "")];
  return inner.startsWith(module) && inner.endsWith(`.${name}`);
}

/** From or to a library. */
function shiftOfLibrary(subject: string, [before, after]: Versions, scene: Scene): Shift | undefined {
  const [from, to] = [namesOf(before, scene.base), namesOf(after, scene.head)]
    .map(({ meaningOf }) => meaningOf(subject))
    .map((one) => (one === "own" ? { library: "", name: subject, isSure: true } : one));
  if (!from || !to || (from.isSure && !to.isSure)) return undefined;
  const { catalogue, isLazy } = after.language.program;
  if (from.library === to.library) {
    // A library that is not listed may well pass on what its modules define.
    const isPassedOn =
      !catalogue.library(to.library).listing() && (isNestedIn(from.name, to.name) || isNestedIn(to.name, from.name));
    if (!to.library || from.name === to.name || isPassedOn) return undefined;
  }
  const dropped = [...before.imports.values()].filter(({ module }) => !after.imports.has(`* ${module}`));
  const isAttachedForIt = ({ module }: { module: string }): boolean =>
    mayBePrepared(after, module, scene.head, (other) => other.imports.has(`* ${module}`));
  if (dropped.some(isAttachedForIt)) return undefined;
  // R names a package, where Python gives the whole path.
  const [old = null, current = null] = [from, to].map(
    ({ library, name }) => (isLazy || name === subject ? library : [library, name].filter(Boolean).join(".")) || null,
  );
  return { before: old, after: current, libraries: [from.library, to.library] };
}

function rebinds({ before, after, status }: Match): boolean {
  return [before, after].some(
    (unit) =>
      unit &&
      (unit.form === "statements"
        ? onlyDeclares(unit) || /library|require|import/.test(unit.syntax.shape)
        : status !== "modified" && !unit.owner),
  );
}

/** The names that code still uses, and that now mean another function or value. */
export function reboundNames(scene: Scene): Finding[] {
  return scene.pairs.flatMap(({ before, after }) => {
    const own = scene.changes.filter(
      (change) => (change.before?.file === before || change.after?.file === after) && rebinds(change),
    );
    if (!before || !after || after.host || own.length === 0) return [];
    const usedBefore = usedIn(before);
    return [...usedIn(after)].flatMap(([subject, isCalled]): Finding[] => {
      const shift =
        usedBefore.has(subject) &&
        (shiftAtHome(subject, [before, after], scene) ?? shiftOfLibrary(subject, [before, after], scene));
      if (!shift) return [];
      const { libraries, ...sides } = shift;
      const spells = ({ before: old, after: current }: Match, words: string[]): boolean =>
        [old, current].some(
          (unit) =>
            unit &&
            (namesBoundBy(unit).includes(subject) || nodesOf(unit.syntax).some(({ value }) => words.includes(value))),
        );
      // A comment on the new import is easier to place than one on the line that went.
      const inOrder = [...own.filter((change) => change.after), ...own];
      const cause =
        inOrder.find((change) => spells(change, [])) ??
        inOrder.find((change) => spells(change, libraries)) ??
        inOrder.find(({ unit }) => unit.form === "statements");
      return cause ? [[cause, { type: "origin", subject, isCalled, ...sides }]] : [];
    });
  });
}
