import type { ParsedFile } from "../../languages/language.js";
import type { Span } from "../../languages/parser.js";
import type { Cell } from "../../program/flow/cells.js";
import { keyOf } from "../../program/flow/findings.js";
import type { Flow } from "../../program/flow/index.js";
import { shaper } from "../../program/shapes.js";
import type { Node } from "../../program/tree.js";
import { allOf, holds, rootOf, subjectOf } from "../../program/walk.js";
import { type Edit, leavesOf } from "../diff/edit.js";
import type { Compared } from "../equivalence.js";

/** A piece of code that changed: all that is `inside` it, and the code `around` it, the nearest first. */
export interface Seed {
  inside: Span[];
  around: Span[];
}

function seedOf(node: Node, around: Node[], isStep = false): Seed {
  // In `d <- mutate(d, …)` the table only passes through.
  const passing =
    node.kind === "assignment" && subjectOf(node.value) && rootOf(node.value)?.name === rootOf(node.target)?.name
      ? rootOf(node.value)
      : undefined;
  const before = isStep ? subjectOf(node) : undefined;
  return {
    inside: allOf(node, (part) => part !== before).filter(
      (part) =>
        part !== before && part !== passing && !(passing && part.end === passing.end && part.start === passing.start),
    ),
    around: [node, ...around],
  };
}

function parameterSeeds({ before, after }: Compared): Seed[] {
  if (before?.kind !== "function" || after?.kind !== "function") return [];
  const { shapeOf } = shaper();
  return after.parameters.flatMap((parameter, at): Seed[] => {
    const old = before.parameters[at];
    if (old?.name !== parameter.name) return [{ inside: [parameter], around: [parameter] }];
    const changed = shapeOf(old.default) === shapeOf(parameter.default) ? undefined : (parameter.default ?? parameter);
    return changed ? [{ inside: [changed], around: [changed] }] : [];
  });
}

/** Where a change starts in head, and in base where what it took away fed something that nothing in head does. */
export function seedsOf(trees: Compared, edits: Edit[], isWhole: boolean): { base: Seed[]; head: Seed[] } {
  const all = (tree: Node | undefined): Seed[] =>
    (tree?.kind === "block" ? tree.statements : tree ? [tree] : []).map((node) => seedOf(node, []));
  if (isWhole) return { base: all(trees.before), head: all(trees.after) };
  const seeds = { base: [] as Seed[], head: parameterSeeds(trees) };
  for (const edit of leavesOf(edits)) {
    const [olds, news] = [edit.within.map(([node]) => node), edit.within.map(([, node]) => node)];
    if (edit.type !== "node") {
      seeds.head.push({ inside: [], around: news });
      continue;
    }
    const { before, after, isStep } = edit;
    if (after) seeds.head.push(seedOf(after, news, isStep));
    else if (!isStep && news[0]?.kind !== "block") seeds.head.push({ inside: [], around: news });
    const isValue = before?.kind === "literal" && !/^(string|true|false)$/.test(before.type);
    if (before && !isValue && !olds.some((node) => node.kind === "argument" && node.role === "rows"))
      seeds.base.push(seedOf(before, olds, isStep));
  }
  return seeds;
}

export function cellsOf(seeds: Seed[], file: ParsedFile, flow: Flow): Cell[] {
  const sites = flow.sites.get(file);
  const wholes = flow.wholes.filter((whole) => whole.file === file);
  if (!sites) return [];
  return seeds.flatMap(({ inside, around }) => {
    const [nearest] = around;
    return [
      ...inside.flatMap((span) => sites.get(keyOf(span)) ?? []),
      ...(around.map((span) => sites.get(keyOf(span))).find(Boolean) ?? []),
      ...wholes.flatMap(({ node, cell }) => (nearest && (holds(node, nearest) || holds(nearest, node)) ? cell : [])),
    ];
  });
}
