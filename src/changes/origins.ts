import { onlyDeclares } from "../languages/blocks.js";
import { runningNodes } from "../languages/files.js";
import type { ParsedFile } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { namesOf } from "../program/program.js";
import { namesBoundBy } from "../program/summary.js";
import { mayBePrepared } from "./breakage/elsewhere.js";
import type { Match } from "./match.js";
import type { Finding, Scene } from "./scene.js";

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

/** The names that code still uses, and that now mean another library's function. */
export function reboundNames(scene: Scene): Finding[] {
  const rebinds = ({ before, after, status }: Match): boolean =>
    [before, after].some(
      (unit) =>
        unit &&
        (unit.form === "statements"
          ? onlyDeclares(unit) || /library|require|import/.test(unit.syntax.shape)
          : status !== "modified" && !unit.owner),
    );
  return scene.pairs.flatMap(({ before, after }) => {
    const own = scene.changes.filter(
      (change) => (change.before?.file === before || change.after?.file === after) && rebinds(change),
    );
    if (!before || !after || after.host || own.length === 0) return [];
    const [olds, news] = [namesOf(before, scene.base), namesOf(after, scene.head)];
    const usedBefore = usedIn(before);
    return [...usedIn(after)].flatMap(([subject, isCalled]): Finding[] => {
      const [was, is] = usedBefore.has(subject) ? [olds.meaningOf(subject), news.meaningOf(subject)] : [];
      const [from, to] = [was, is].map((one) => (one === "own" ? { library: "", name: subject, isSure: true } : one));
      if (!from || !to || (from.library === to.library && from.name === to.name) || (from.isSure && !to.isSure))
        return [];
      const dropped = [...before.imports.values()].filter(({ module }) => !after.imports.has(`* ${module}`));
      if (
        dropped.some(({ module }) =>
          mayBePrepared(after, module, scene.head, (other) => other.imports.has(`* ${module}`)),
        )
      )
        return [];
      const spells = ({ before: old, after: current }: Match, words: string[]): boolean =>
        [old, current].some(
          (unit) =>
            unit &&
            (namesBoundBy(unit).includes(subject) || nodesOf(unit.syntax).some(({ value }) => words.includes(value))),
        );
      const cause =
        own.find((change) => spells(change, [])) ??
        own.find((change) => spells(change, [from.library, to.library])) ??
        own.find(({ unit }) => unit.form === "statements");
      // R names a package, where Python gives the whole path.
      const [old = null, current = null] = [from, to].map(
        ({ library, name }) =>
          (after.language.program.isLazy || name === subject ? library : [library, name].filter(Boolean).join(".")) ||
          null,
      );
      return cause ? [[cause, { type: "origin", subject, isCalled, before: old, after: current }]] : [];
    });
  });
}
