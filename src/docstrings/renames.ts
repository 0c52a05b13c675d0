import type { Unit } from "../languages/language.js";
import {
  assignedName,
  calleeName,
  childrenOfType,
  isComparison,
  nodesOf,
  parametersOf,
  type Syntax,
  syntax,
} from "../languages/syntax.js";
import { without } from "../sets.js";
import { literalOf } from "./literals.js";

// Whether a new parameter is an old one under another name. Only then are the old words true of it.

export function parameterNames(unit: Unit | undefined): string[] {
  return unit ? parametersOf(unit.syntax).map(({ name }) => name.replace(/^\*+(?=.)/, "")) : [];
}

/** Each name that `after` lacks, with the new one that stands after the same neighbour. */
export function successorsIn(before: string[], after: string[]): Map<string, string> {
  const gapsOf = (names: string[], others: string[]): Map<string, string[]> => {
    const gaps = new Map<string, string[]>();
    let anchor = "";
    for (const name of names) {
      if (others.includes(name)) anchor = name;
      else if (gaps.has(anchor)) gaps.get(anchor)?.push(name);
      else gaps.set(anchor, [name]);
    }
    return gaps;
  };
  const added = gapsOf(after, before);
  return new Map(
    [...gapsOf(before, after)].flatMap(([anchor, olds]) => {
      const news = added.get(anchor) ?? [];
      return news.length === olds.length ? olds.map((old, index) => [old, news[index] ?? ""] as const) : [];
    }),
  );
}

/** A flag that became a number is another parameter. */
export function isSameKind(old: string, name: string, before: Unit | undefined, unit: Unit): boolean {
  const kindOf = (of: Unit | undefined, wanted: string): string | undefined =>
    of && parametersOf(of.syntax).find((one) => one.name === wanted)?.default?.type;
  const [was, is] = [kindOf(before, old), kindOf(unit, name)];
  return old !== "..." && name !== "..." && (!was || !is || was === is);
}

/** A new type, a new star or a flag that is turned over shows a new meaning, whatever the body does. */
function isDeclaredAlike(old: string, name: string, before: Unit, unit: Unit): boolean {
  const declarationOf = ({ syntax: root }: Unit, wanted: string): (string | undefined)[] => {
    const one = parametersOf(root).find((other) => other.name.replace(/^\*+/, "") === wanted);
    const literal = one?.default && literalOf(one.default);
    return [
      one?.name.replace(wanted, ""),
      one && childrenOfType(one.node, "annotation")[0]?.shape,
      literal?.type === "flag" ? String(literal.value) : undefined,
    ];
  };
  const is = declarationOf(unit, name);
  return declarationOf(before, old).every((was, at) => was === undefined || is[at] === undefined || was === is[at]);
}

/** As `na.rm` and `na_rm`, or `nRows` and `n_rows`. */
export function isRespelt(old: string, name: string): boolean {
  const letters = (text: string): string => text.toLowerCase().replace(/[._]/g, "");
  return letters(old) === letters(name);
}

/** The statements that use a name. One that only has it in a body of its own is left to that body. */
function usesOf(name: string, { syntax: root }: Unit): Syntax[] {
  const has = (node: Syntax): boolean =>
    node.type === "name"
      ? node.value === name
      : node.type !== "block" && node.children.slice(0, node.type === "member" ? 1 : undefined).some(has);
  return nodesOf(root).flatMap((node) => (node.type === "block" ? node.children.filter(has) : []));
}

/**
 * A message may name the parameter. A keyword is renamed along with it only where `follows` says that its callee was,
 * since `g(width = width)` and `g(height = height)` do different things.
 */
function shapeWith(
  node: Syntax,
  renames: ReadonlyMap<string, string>,
  follows: (call: Syntax, keyword: string) => boolean,
  parent?: Syntax,
): string {
  if (node.type === "raise") return node.type;
  const name = renames.get(node.value);
  const isRenamed =
    name && (node.type === "argument" ? parent && follows(parent, node.value) : /^(name|string)$/.test(node.type));
  const value = isRenamed ? name : node.value;
  // A new threshold leaves what is compared with it the same thing.
  const parts = isComparison(node) ? node.children.filter(({ type }) => type !== "number") : node.children;
  return `${syntax(node.type, node, value).shape}[${parts.map((child) => shapeWith(child, renames, follows, node)).join("")}]`;
}

function isUsedAlike(
  old: string,
  name: string,
  before: Unit,
  unit: Unit,
  others: ReadonlyMap<string, string>,
): boolean {
  // Both sides are renamed, since a keyword or a column of the old name may stay.
  const renames = new Map([...others, [old, name]]);
  const follows = (call: Syntax, keyword: string): boolean => {
    const [then = [], now = []] = [before, unit].map(({ file }) =>
      parameterNames(
        file.units.find((one) => one.name.split(".").at(-1) === calleeName(call) || one.name === calleeName(call)),
      ),
    );
    return successorsIn(then, now).get(keyword) === renames.get(keyword);
  };
  const was = usesOf(old, before).map((node) => shapeWith(node, renames, follows));
  const uses = usesOf(name, unit);
  const is = uses.map((node) => shapeWith(node, renames, follows));
  const isConverted = uses.some((node, at) => assignedName(node) === name && !was.includes(is[at] ?? ""));
  return was.length > 0 && without(was, is).length === 0 && !isConverted;
}

/** The parameters that a change surely only renamed: the body does with the new name all that it did with the old. */
export function renamesBetween(before: Unit, unit: Unit): Map<string, string> {
  const [then, now] = [parameterNames(before), parameterNames(unit)];
  const successors = successorsIn(then, now);
  const renames = new Map<string, string>();
  for (const old of without(then, now)) {
    // `n` and `N` are two symbols.
    const fits = without(now, [...then, ...renames.values()]).filter(
      (name) =>
        isSameKind(old, name, before, unit) &&
        ((isRespelt(old, name) && !(old.length === 1 && name.length === 1)) ||
          (isDeclaredAlike(old, name, before, unit) && isUsedAlike(old, name, before, unit, successors))),
    );
    if (fits[0] && fits.length === 1) renames.set(old, fits[0]);
  }
  return renames;
}
