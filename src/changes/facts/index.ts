import type { Unit } from "../../languages/language.js";
import type { Node } from "../../program/tree.js";
import { without } from "../../sets.js";
import type { Edit } from "../diff/edit.js";
import { editsIn } from "../diff/index.js";
import type { Compared } from "../equivalence.js";
import type { Match } from "../match.js";
import { rename } from "../meaning.js";
import { bodyFacts, type StillDone } from "./body.js";
import { callsIn, tellCalls } from "./calls.js";
import type { Fact } from "./fact.js";
import { heldAgainst } from "./held.js";
import { delegationOf, type Helper } from "./helpers.js";
import type { Hosting } from "./hosts.js";
import { inOrder } from "./kinds.js";
import { annotationFacts, renamedParameters, signatureFacts, takeAnnotations } from "./signature.js";
import type { AmongSteps } from "./steps/index.js";
import { lostSupportFacts, usageFacts } from "./usage.js";
import { additionFacts, removalFacts } from "./whole.js";

export interface Surroundings {
  /** The public code that the same request removes. */
  removed: Unit[];
  helpers: Helper[];
  stillDone: StillDone;
  stepsOf(match: Match, trees: Compared): AmongSteps;
  hosting: Hosting;
}

/** What a change does to its own unit, and the edits that this comes from. */
export function factsOf(
  match: Match,
  compared: Compared,
  { removed, helpers, stillDone, stepsOf, hosting }: Surroundings,
): { facts: Fact[]; edits: Edit[] } {
  const { status, before, after } = match;
  const { before: old, after: current, likeness } = compared;
  if (after && hosting.takeover) {
    const { before, trees } = hosting.takeover;
    const steps = stepsOf({ ...match, before }, { ...compared, before: trees[0], after: trees[1] });
    const edits = editsIn(steps.rest(trees[0], 0), steps.rest(trees[1], 1));
    const { facts } = bodyFacts({ before, after }, trees, edits, stillDone);
    return {
      facts: [...hosting.facts, ...heldAgainst([...steps.facts, ...steps.held(facts)], before.file, after.file)],
      edits,
    };
  }
  const steps = stepsOf(match, compared);
  const respelt: Fact[] = compared.renames.map(([from, to]) => ({
    type: "respelt",
    how: "variable",
    before: from,
    after: to,
  }));
  const reworded: Fact[] = respelt.length > 0 ? respelt : [{ type: "respelt", how: "otherwise" }];
  const rest = (tree: Node, side: 0 | 1): Node => steps.rest(hosting.rest(tree, side), side);
  const moves = [...hosting.facts, ...steps.facts];
  if (!before || !after || !old || !current) {
    if (likeness !== "different") return { facts: reworded, edits: [] };
    const own =
      after && current
        ? additionFacts(after, hosting.rest(current, 1))
        : before && old
          ? removalFacts(before, rest(old, 0))
          : [];
    // A split tells where a new block's condition came from, and a block that only moved has nothing left to quote.
    const isNews = (fact: Fact): boolean =>
      moves.length === 0 ||
      !(
        fact.type === "overlap" ||
        (fact.type === "presence" && fact.code.length === 0) ||
        (fact.type === "takes" && fact.parameters.length === 0)
      );
    return { facts: [...moves, ...steps.held(own).filter(isNews)], edits: [] };
  }
  const facts: Fact[] = [];
  const [olds = [], news = []] = [before, after].map(({ name, aliases = [] }) => [name, ...aliases]);
  if (olds.length + news.length > 2 && olds.some((name) => news.includes(name))) {
    for (const subject of without(olds, news)) facts.push({ type: "alias", subject, isAdded: false });
    for (const subject of without(news, olds)) facts.push({ type: "alias", subject, isAdded: true });
    // The tree holds the other names as decorators.
    for (const tree of [old, current]) if (tree.kind === "function") tree.decorators = [];
  } else if (before.name !== after.name && (after.form !== "statements" || after.isNamed))
    facts.push({ type: "renamed", before: before.name });
  if (before.file.path !== after.file.path) facts.push({ type: "moved", before: before.file.path });
  else if (status === "moved" && likeness === "different") facts.push({ type: "moved", before: null });
  if (match.isSwapped) facts.push({ type: "swapped", subject: after.name });
  if (before.chunk.runs !== after.chunk.runs) {
    const { runs } = after.chunk;
    return {
      facts: [
        ...facts,
        { type: "runs", isAdded: runs },
        ...tellCalls(runs ? after : before, callsIn(runs ? current : old), runs).facts,
      ],
      edits: [],
    };
  }
  if (likeness === "same") return { facts: [...facts, ...reworded], edits: [] };
  if (status !== "modified") return { facts: likeness === "reworded" ? [...facts, ...reworded] : facts, edits: [] };

  const versions = { before, after };
  facts.push(...annotationFacts(versions, [takeAnnotations(old), takeAnnotations(current)], current));
  if (old.kind === "function" && current.kind === "function") {
    const renames = renamedParameters([old, current]);
    rename([old.body], renames);
    facts.push(...signatureFacts(versions, [old, current], renames));
  }
  const edits = editsIn(old, current);
  if (likeness === "reworded") return { facts: [...facts, ...reworded], edits };
  const untold = moves.length > 0 ? editsIn(rest(old, 0), rest(current, 1)) : edits;
  const delegation = delegationOf(after, [old, current], untold, helpers);
  const body = bodyFacts(versions, [old, current], delegation.rest, stillDone);
  facts.push(...lostSupportFacts(versions, [old, current], removed), ...delegation.facts);
  const told = [...facts, ...moves, ...steps.held(body.facts), ...respelt];
  const isUntold = told.length === 0 && before.syntax.shape !== after.syntax.shape;
  return { facts: inOrder([...(isUntold ? reworded : told), ...usageFacts(versions, [old, current], told)]), edits };
}
