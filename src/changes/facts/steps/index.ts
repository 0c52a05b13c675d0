import type { ParsedFile, Unit } from "../../../languages/language.js";
import { statementsIn, treeOf } from "../../../program/program.js";
import type { Node } from "../../../program/tree.js";
import { allOf, allOfKind, holds, rootOf } from "../../../program/walk.js";
import { groupBy } from "../../../sets.js";
import type { Pair } from "../../diff/edit.js";
import type { Compared } from "../../equivalence.js";
import type { FilePair } from "../../files.js";
import type { Match } from "../../match.js";
import type { Scene } from "../../scene.js";
import type { Fact } from "../fact.js";
import { heldAgainstSteps } from "./overlaps.js";
import { workReader } from "./parts.js";
import { pruned } from "./prune.js";
import { type Regrouped, regroupingsOf } from "./regroup.js";
import { withRewrites } from "./rewrites.js";
import { type Code, stepsIn } from "./tables.js";
import type { Version } from "./version.js";

// Comparing two trees pairs one call with one call. Here a change is seen among all the steps of its function or script.

export interface AmongSteps {
  /** The steps that it splits or merges, or between which it moves something. */
  facts: Fact[];
  /** One of its trees, without what these facts tell. */
  rest(tree: Node, side: 0 | 1): Node;
  /** Its other facts, with no claim that another step makes false. */
  held(facts: Fact[]): Fact[];
}

interface Scope {
  versions(): Pair<Version>;
  regroupings(): Regrouped[];
}

function once<T>(compute: () => T): () => T {
  let known: [T] | undefined;
  return () => {
    known ??= [compute()];
    return known[0];
  };
}

function scopeOf(files: Pair<ParsedFile>, codeOf: (side: 0 | 1) => Omit<Code, "file">): Scope {
  const versions = once(() => {
    const codes = [codeOf(0), codeOf(1)];
    const names = codes.map(
      ({ statements }) => new Set(statements.flatMap((one) => allOfKind(one, "variable")).map(({ name }) => name)),
    );
    return codes.map((code, side): Version => {
      const file = files[side] as ParsedFile;
      const isPassing = (name: string): boolean => !names[1 - side]?.has(name);
      return { file, statements: code.statements, isPassing, steps: stepsIn({ ...code, file }, isPassing) };
    }) as Pair<Version>;
  });
  return { versions, regroupings: once(() => regroupingsOf(versions())) };
}

const isInScript = ({ form, whole, isNamed, chunk, file }: Unit): boolean =>
  form === "statements" && !whole && !isNamed && chunk.runs && !file.host;

const bodyOf = (tree: Node): Node[] =>
  tree.kind === "block" ? tree.statements : "body" in tree ? tree.body.statements : [tree];

function hasWork(unit: Unit | undefined, tree: Node | undefined): boolean {
  const source = unit?.file.source.text ?? "";
  return allOf(tree).some(
    (node) =>
      /^(call|assignment|branch|other)$/.test(node.kind) &&
      workReader(rootOf(node.kind === "assignment" ? node.target : node)?.name, source)(node),
  );
}

const ALONE: AmongSteps = { facts: [], rest: (tree) => tree, held: (facts) => facts };

export function stepsFinder(scene: Scene): (match: Match, trees: Compared) => AmongSteps {
  const projects = [scene.base, scene.head] as const;
  const pairOf = new Map(scene.pairs.flatMap((pair) => [pair.before, pair.after].map((file) => [file, pair] as const)));
  const scripts = new Map<FilePair, Scope>();

  const changed = once(() => groupBy(scene.changes, ({ unit }) => unit.name));

  /** A function of the same file, or one that the request changes too. */
  function helperFinder(file: ParsedFile, side: 0 | 1): Code["helperOf"] {
    const known = new Map<string, ReturnType<Code["helperOf"]>>();
    function find(name: string): ReturnType<Code["helperOf"]> {
      const others = (changed().get(name) ?? []).flatMap(({ before, after }) => (side ? after : before) ?? []);
      const unit = [...file.units, ...others].find(
        (one) => one.form === "function" && one.name === name && one.file.language === file.language,
      );
      const tree = unit && treeOf(unit, projects[side]);
      return unit && tree?.kind === "function" ? { file: unit.file, tree } : undefined;
    }
    return (name) => (known.has(name) ? known : known.set(name, find(name))).get(name);
  }

  function scopeFor({ before, after, unit }: Match, trees: Compared): Scope | undefined {
    const pair = pairOf.get(unit.file);
    const isOfPair = [before, after].every((one) => !one || (isInScript(one) && pairOf.get(one.file) === pair));
    const files = (isOfPair ? [pair?.before, pair?.after] : [before?.file, after?.file]) as Pair<ParsedFile>;
    if (!files.every(Boolean)) return undefined;
    if (!pair || !isOfPair) {
      const own = [trees.before, trees.after] as Pair;
      return scopeOf(files, (side) => ({ statements: bodyOf(own[side]), helperOf: helperFinder(files[side], side) }));
    }
    if (!scripts.has(pair))
      scripts.set(
        pair,
        scopeOf(files, (side) => ({
          statements: statementsIn(files[side], projects[side]),
          helperOf: helperFinder(files[side], side),
        })),
      );
    return scripts.get(pair);
  }

  return (match, trees) => {
    const scope = trees.likeness === "different" ? scopeFor(match, trees) : undefined;
    if (!scope) return ALONE;
    const units: Pair<Unit | undefined> = [match.before, match.after];
    const isOwn = ({ steps }: Regrouped): boolean =>
      units.some((unit, side) => unit && steps[side]?.some(({ node }) => holds(unit.syntax, node)));
    const mayRegroup = hasWork(match.before, trees.before) || hasWork(match.after, trees.after);
    const own = mayRegroup ? scope.regroupings().filter(isOwn) : [];
    const shifts = own
      .flatMap(({ shifts }) => shifts)
      .flatMap(({ fact, step }) => (match.after && holds(match.after.syntax, step.node) ? fact : []));
    return {
      facts: [...heldAgainstSteps(shifts, units, scope.versions), ...own.map(({ fact }) => fact)],
      rest: (tree, side) =>
        own.reduce((left, { told }) => pruned(left, told[side], scope.versions()[side].isPassing), tree),
      held(facts) {
        const [before, after] = units;
        const told = before && after ? withRewrites(facts, [before, after], scope.versions) : facts;
        return heldAgainstSteps(told, units, scope.versions);
      },
    };
  };
}
