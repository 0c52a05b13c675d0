import type { Unit } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import { shaper } from "../../program/shapes.js";
import type { Call, Node } from "../../program/tree.js";
import { allOf, allOfKind, rootOf, subjectOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Edit, Pair, Replacement } from "../diff/edit.js";
import { chainOf, editsIn, jobOf } from "../diff/index.js";
import { calleeFacts, likelyText, slotFacts } from "./arguments.js";
import { callsIn, keyArgumentOf, type Located, leftIn, type Told, tellCalls } from "./calls.js";
import { crossedBy } from "./crossing.js";
import { isOnlyNamed } from "./entries.js";
import { expressionFacts } from "./expressions.js";
import type { Fact } from "./fact.js";
import { isDiscarded, isOnTheSide, isTakenAway } from "./idioms.js";
import { inOrder, kindOf } from "./kinds.js";
import { bodiesOf, contrast, ownSpan, QUOTE_LENGTH, textOf, titleOf, type Versions } from "./quote.js";
import { importFacts, isStatementEdit, statementFacts } from "./statements.js";

/** With more edits than this to a body, a list of them says less than the calls that came and went. */
const MOST_EDITS = 10;
/** Edits to so few statements are no rewrite, however many they are. */
const FEW_STATEMENTS = 3;

/** Whether the other version of the program still reads or writes what this call does, as through a helper. */
export type StillDone = (call: Call, isAdded: boolean) => boolean;

/** Tells what the calls' roles can, and gives the edits that are left. */
function tellRoles(versions: Versions, edits: Edit[], told: Told): Replacement[] {
  // A call that is quoted whole shows the edits to its arguments too.
  const quoted = new Set<Node>(
    edits.flatMap((edit) => (edit.type === "callee" && !calleeFacts(edit) ? edit.calls[1] : [])),
  );
  const isInside = ({ type, within }: Edit): boolean =>
    type === "slot" &&
    quoted.has(within[0]?.[1] as Node) &&
    !within.some(([, node]) => node.kind === "call" && node.entry?.does);
  return edits
    .filter((edit) => !isInside(edit))
    .flatMap((edit): Replacement[] => {
      if (edit.type === "node" && edit.swapsArms && edit.before?.kind === "branch" && edit.after?.kind === "branch") {
        const { shapeOf } = shaper();
        const [old, current] = [edit.before.condition, edit.after.condition];
        const [before, after] = contrast([textOf(versions.before, old), textOf(versions.after, current)]);
        told.facts.push({
          type: "armsSwapped",
          before: shapeOf(old) === shapeOf(current) ? after : before,
          after,
          of: edit.swapsArms,
        });
        return [];
      }
      if (edit.type === "node") {
        const facts =
          edit.before?.kind === "imports" && edit.after?.kind === "imports" ? importFacts(edit.before, edit.after) : [];
        told.facts.push(...facts);
        return facts.length > 0 ? [] : [edit];
      }
      if (edit.type === "slot" && isOnlyNamed(edit.calls)) {
        told.facts.push({ type: "respelt", how: "names", callee: titleOf(edit.calls[1]) });
        return [];
      }
      const facts = edit.type === "slot" ? slotFacts(versions, edit) : calleeFacts(edit);
      if (!facts && edit.type === "slot") return tellRoles(versions, edit.inner, told);
      if (!facts)
        return [
          { type: "node", before: edit.calls[0], after: edit.calls[1], within: edit.within.slice(1), isStep: false },
        ];
      told.facts.push(...facts);
      for (const node of edit.type === "slot"
        ? [...edit.before, ...edit.after].flatMap((argument) => allOf(argument))
        : edit.calls)
        told.covered.add(node);
      return [];
    });
}

/** The other version has the path, the condition or the formula as often: in a helper, say. */
function livesOn(call: Call, own: Unit, other: Unit): boolean {
  // A function may be called by its name in a string.
  if (nodesOf(other.syntax).some(({ type, value }) => type === "string" && value === call.name)) return true;
  const key = keyArgumentOf(call)?.value;
  const text = key && own.file.source.text.slice(key.start, key.end);
  if (!text || key.kind === "variable") return false;
  const [here = 0, there = 0] = [own, other].map(({ file }) => file.source.text.split(text).length);
  return there >= here;
}

/** Tells the calls in the code that came or went, and gives the edits of which there is more to say. */
function tellLooseCalls(versions: Versions, edits: Replacement[], told: Told, stillDone: StillDone): Replacement[] {
  const { stepShapeOf, shapeOf } = shaper();
  const holderOf = ({ within }: Replacement, side: 0 | 1): Located["assignment"] =>
    within
      .map((pair) => pair[side])
      .find((node) => node.kind === "assignment" || node.kind === "block") as Located["assignment"];
  const assigned = (edit: Replacement, side: 0 | 1): Located["assignment"] =>
    holderOf(edit, side)?.kind === "assignment" ? holderOf(edit, side) : undefined;
  const callsOf = (edit: Replacement, root: Node | undefined, side: 0 | 1): Located[] =>
    isDiscarded(root, edit.within[0]?.[side])
      ? []
      : callsIn(root, edit.isStep, assigned(edit, side), isOnTheSide(edit.within.map((pair) => pair[side])));
  const loose = edits.map((edit) => ({
    edit,
    gone: callsOf(edit, edit.before, 0),
    come: callsOf(edit, edit.after, 1),
  }));
  const identityOf = ({ call }: Located): string => stepShapeOf(call, subjectOf(call));
  const waiting = groupBy(loose.flatMap(({ come }) => come).reverse(), identityOf);
  const taken = new Set<Node>();
  const settled = new Set<Replacement>();
  for (const { edit, gone } of loose) {
    for (const old of gone) {
      const current = waiting.get(identityOf(old))?.pop();
      if (!current) continue;
      taken.add(old.call).add(current.call);
      const arrival = edits.find(({ before, after, isStep }) => isStep && !before && after === current.call);
      if (!arrival || edit.after || edit.before !== old.call || !edit.isStep) continue;
      const [before = null, after = null] = [old, current].map(({ assignment }) => rootOf(assignment?.target)?.name);
      const stepText = (step: Node): string => shorten(textOf(versions.after, ownSpan(step as Call)), QUOTE_LENGTH);
      const chains = (arrival.within[0] ?? []).map((node): Node[] => chainOf(node).steps) as Pair<Node[]>;
      const past = crossedBy(
        [old.call, current.call],
        chains,
        (step) => stepShapeOf(step as Call, subjectOf(step)),
        stepText,
      );
      told.facts.push({ type: "stepMoved", code: stepText(current.call), before, after, ...(past && { past }) });
      settled.add(edit).add(arrival);
    }
  }

  const open = (calls: Located[]): Located[] => calls.filter(({ call }) => !taken.has(call) && !told.covered.has(call));
  const isMaskedByVariable = (unit: Unit, { call }: Located): boolean =>
    call.isDoubtful === true && /[<>=!&|~]/.test(likelyText(unit, keyArgumentOf(call)?.value));
  const [wasMasked, isMasked] = [
    loose.some(({ gone }) => gone.some((one) => isMaskedByVariable(versions.before, one))),
    loose.some(({ come }) => come.some((one) => isMaskedByVariable(versions.after, one))),
  ];
  const isLeftOut = ({ call }: Located, { within }: Replacement, side: 0 | 1): boolean =>
    jobOf(call) === "filter" &&
    isTakenAway(
      call,
      within.map((pair) => pair[side]),
    );
  const rest: Replacement[] = [];
  for (const { edit, gone, come } of loose.filter((one) => !settled.has(one.edit))) {
    // Where one call went and one with the same job came, they are versions of each other.
    const candidates = groupBy(open(come), ({ call }) => jobOf(call));
    for (const [job, [old, ...others]] of groupBy(open(gone), ({ call }) => jobOf(call))) {
      const [current, ...rivals] = candidates.get(job) ?? [];
      if (
        !job ||
        job === "plot" ||
        !old ||
        !current ||
        others.length + rivals.length > 0 ||
        (old.call.isDoubtful && current.call.isDoubtful) ||
        isLeftOut(old, edit, 0) ||
        isLeftOut(current, edit, 1)
      )
        continue;
      rest.push(...tellRoles(versions, editsIn(old.call, current.call, { asCalls: true }), told));
      for (const { call } of [old, current])
        for (const node of allOf(call, (part) => part !== subjectOf(call))) told.covered.add(node);
    }
    const isNews =
      (own: Unit, other: Unit, isAdded: boolean) =>
      ({ call }: Located): boolean =>
        !((isAdded ? wasMasked : isMasked) && jobOf(call) === "filter") &&
        !livesOn(call, own, other) &&
        !stillDone(call, isAdded);
    const lost = tellCalls(versions.before, open(gone).filter(isNews(versions.before, versions.after, false)), false);
    const gained = tellCalls(versions.after, open(come).filter(isNews(versions.after, versions.before, true)), true);
    const leftOf = (root: Node | undefined, own: Told): string[] =>
      leftIn(root, new Set([...told.covered, ...own.covered]), edit.isStep).map((node) =>
        node.kind === "call" ? node.name : node.kind === "literal" ? shapeOf(node) : node.kind,
      );
    const [olds, news] = [leftOf(edit.before, lost), leftOf(edit.after, gained)];
    // Unknown code that takes a call's place may do the same job.
    const sure = [
      ...(news.every((word) => olds.includes(word)) ? [lost] : []),
      ...(olds.every((word) => news.includes(word)) ? [gained] : []),
    ];
    for (const side of sure) {
      told.facts.push(...side.facts);
      for (const node of side.covered) told.covered.add(node);
    }
    const isTouched = [edit.before, edit.after].some((root) =>
      allOf(root, (node) => !(edit.isStep && node === subjectOf(root))).some((node) => told.covered.has(node)),
    );
    const variablesIn = (root: Node | undefined): string =>
      allOfKind(root, "variable")
        .filter((node) => !told.covered.has(node))
        .map(({ name }) => name)
        .join();
    const keepsVariables =
      !edit.before || !edit.after || edit.isStep || variablesIn(edit.before) === variablesIn(edit.after);
    const nothing: Told = { facts: [], covered: new Set() };
    if (!isTouched || !keepsVariables || String(leftOf(edit.before, nothing)) !== String(leftOf(edit.after, nothing)))
      rest.push(edit);
  }
  return rest;
}

export function bodyFacts(versions: Versions, trees: Pair, edits: Edit[], stillDone: StillDone): Told {
  const told: Told = { facts: [], covered: new Set() };
  const rest = tellLooseCalls(versions, tellRoles(versions, edits, told), told, stillDone);
  const details = inOrder([
    ...told.facts,
    ...statementFacts(versions, rest.filter(isStatementEdit), told.covered),
    ...expressionFacts(
      versions,
      rest.filter((edit) => !isStatementEdit(edit)),
      told.covered,
    ),
  ]);
  const [gone = 0, come = 0] = (["before", "after"] as const).map(
    (side) => rest.filter((edit) => isStatementEdit(edit) && edit[side]).length,
  );
  const isRestructured = gone > 1 && come > 1 && details.length > FEW_STATEMENTS + 1;
  const rewrite = (details.length > MOST_EDITS || isRestructured) && rewriteFact(trees, isRestructured ? 0.75 : 0.6);
  if (!rewrite) return { ...told, facts: details };
  return {
    ...told,
    facts: [rewrite, ...details.map((fact): Fact => (kindOf(fact) === "analysis" ? fact : { ...fact, minor: true }))],
  };
}

/** Many edits to a body that mostly stayed are still worth listing. */
function rewriteFact(trees: Pair, mostKept: number): Fact | undefined {
  const { shapeOf } = shaper();
  const isSimple = (node: Node): boolean => bodiesOf(node).length === 0 && allOfKind(node, "block").length === 0;
  const [olds = [], news = []] = trees.map((tree) =>
    allOfKind(tree, "block").flatMap(({ statements }) => statements.filter(isSimple).map(shapeOf)),
  );
  const known = new Set(olds);
  const kept = news.filter((shape) => known.has(shape)).length;
  if (olds.length < FEW_STATEMENTS || kept > mostKept * Math.max(olds.length, news.length)) return undefined;
  return { type: "rewrite", statements: olds.length, kept, fresh: news.length - kept };
}
