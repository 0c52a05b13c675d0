import type { Unit } from "../../languages/language.js";
import type { Call, Node } from "../../program/tree.js";
import { allOf, allOfKind } from "../../program/walk.js";
import { without } from "../../sets.js";
import type { Pair } from "../diff/edit.js";
import type { Fact } from "./fact.js";
import type { Versions } from "./quote.js";

/** The functions that some code calls, under their real names. */
export function calledIn(tree: Node): string[] {
  const names = allOf(tree).flatMap((node) =>
    node.kind === "call" && node.style !== "brackets"
      ? (node.callee?.kind === "export" ? node.callee.name : node.name) || []
      : [],
  );
  return [...new Set(names)];
}

/** Without those of the language itself, such as `len()`, and the methods of unknown objects. */
export function notableCallsIn(tree: Node | undefined): string[] {
  const isPlumbing = ({ entry, style }: Call): boolean =>
    style === "brackets" || (entry ? /^(base|builtins)$/.test(entry.library) && !entry.does : style === "method");
  const calls = allOfKind(tree, "call").filter((call) => call.name && !isPlumbing(call));
  return [
    ...new Set(
      calls.sort((a, b) => a.end - b.end).map(({ callee, name }) => (callee?.kind === "export" ? callee.name : name)),
    ),
  ];
}

/** The libraries that it names, and those that it `uses` with or without a prefix. */
export function librariesIn({ file }: Unit, tree: Node): { named: string[]; used: string[] } {
  const { libraryOf, importsOf } = file.language;
  const nodes = allOf(tree);
  const named = nodes.flatMap((node) => {
    if (node.kind === "export") return node.module;
    return (node.kind === "imports" ? node.names : node.kind === "call" ? importsOf(node.written) : []).map(
      ({ module }) => module,
    );
  });
  const bare = nodes.flatMap((node) =>
    node.kind === "call" && node.style === "function" && node.entry ? node.entry.library : [],
  );
  const libraries = [...new Set(named.map(libraryOf))].filter(Boolean);
  return { named: libraries, used: [...libraries, ...bare] };
}

/** Calls and libraries that the unit gained or lost altogether. They are minor, unless they sum up what is not `told`. */
export function usageFacts({ before, after }: Versions, trees: Pair, told: Fact[]): Fact[] {
  const own = [before, after].map((unit) => (unit.form === "class" ? unit.name : (unit.owner ?? "")));
  const helpers = told.flatMap((fact) => (fact.type === "delegates" ? fact.names : []));
  const [oldCalls, newCalls] = trees.map((tree) => without(calledIn(tree), [...own, ...helpers, after.name])) as Pair<
    string[]
  >;
  const [olds, news] = [librariesIn(before, trees[0]), librariesIn(after, trees[1])];
  const isSummary = told.length === 0 || told.some(({ type }) => type === "rewrite");
  const notable = (names: string[], tree: Node): string[] => {
    const own = notableCallsIn(tree).filter((name) => names.includes(name));
    return isSummary && own.length > 0 ? own : names;
  };
  const fact = (role: "call" | "library", change: "gained" | "lost", names: string[]): Fact[] => {
    const minor = role === "library" || !isSummary;
    return names.length > 0 ? [{ type: "usage", role, change, names, ...(minor && { minor }) }] : [];
  };
  return [
    ...fact("call", "gained", notable(without(newCalls, oldCalls), trees[1])),
    ...fact("call", "lost", notable(without(oldCalls, newCalls), trees[0])),
    ...fact("library", "gained", without(news.named, olds.used)),
    ...fact("library", "lost", without(olds.named, news.used)),
  ];
}

/** Public code that this request removes and that the unit relied on: a feature that goes away. */
export function lostSupportFacts({ before: { file } }: Versions, trees: Pair, removed: Unit[]): Fact[] {
  if (removed.length === 0) return [];
  const [olds = [], news = []] = trees.map((tree) =>
    allOf(tree).flatMap((node) => (node.kind === "variable" || node.kind === "export" ? node.name : [])),
  );
  const lost = without(olds, news);
  const used = removed.filter(
    (unit) => lost.includes(unit.name) && unit.file.language === file.language && file.language.sees(file, unit),
  );
  return used.length > 0 ? [{ type: "lostSupport", names: used.map(({ name }) => name) }] : [];
}
