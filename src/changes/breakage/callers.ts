import type { ParsedFile, Unit } from "../../languages/language.js";
import { assignedName, nodesOf, parametersOf } from "../../languages/syntax.js";
import { type Binding, bind } from "../../program/binder.js";
import { treeOf } from "../../program/program.js";
import { filesMentioning } from "../../program/project.js";
import type { Call, Lambda } from "../../program/tree.js";
import { allOfKind } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { type CallSite, callsTo, definitionOf } from "../definitions.js";
import type { CallProblem, Doubt } from "../facts/fact.js";
import type { Match } from "../match.js";
import { type Finding, placeOf, type Scene } from "../scene.js";

type Target = Match & { before: Unit; after: Unit };

/** The function gets a fact for each caller that it breaks, and a caller that changed too gets one of its own. */
export function blameCalls(
  target: Match,
  broken: { site: CallSite; problem: CallProblem; doubt?: Doubt }[],
  scene: Scene,
): Finding[] {
  return broken.flatMap(({ site: { unit, call }, problem, doubt }): Finding[] => {
    const spot = { file: unit.file, node: call.own };
    const caller = scene.changeAt(spot);
    const who = { caller: unit.name, isFunction: unit.form === "function", path: unit.file.path };
    const own: Finding[] =
      caller && caller !== target
        ? [[caller, { type: "brokenCall", callee: target.before?.name ?? "", problem, doubt }]]
        : [];
    return [...own, [target, { type: "breaksCaller", ...who, problem, doubt, places: [placeOf(spot)] }]];
  });
}

/** Undefined where the call or the function hides its arguments. */
function bindingOf(
  call: Call,
  { file, tree, isMethod }: { file: ParsedFile; tree: Lambda; isMethod: boolean },
): Binding | undefined {
  const rules = file.language.program;
  const formals = rules.formalsOf(tree, isMethod);
  const given = call.arguments.slice(call.style === "function" ? 0 : 1);
  if (!formals || given.some(({ spreads }) => spreads)) return undefined;
  const binding = bind(given, formals, rules);
  const { misfit } = binding;
  if (misfit?.problem !== "missing") return binding;
  const names = misfit.names.filter((name) => rules.needs(tree, name));
  return { ...binding, misfit: names.length > 0 ? { ...misfit, names } : undefined };
}

function mayBreakCalls(match: Match): match is Target {
  const { before, after } = match;
  const signature = (unit: Unit): string =>
    JSON.stringify(parametersOf(unit.syntax).map((parameter) => [parameter.name, !parameter.default]));
  return before?.form === "function" && after?.name === before.name && signature(before) !== signature(after);
}

/** It has more optional parameters at the end, none of which an abbreviated name in R could also mean. */
function onlyGains({ before, after }: Target): boolean {
  const [olds, news] = [parametersOf(before.syntax), parametersOf(after.syntax)];
  const isKept = olds.every((old, at) => news[at]?.name === old.name && (news[at].default || !old.default));
  const isApart = (name: string): boolean => !olds.some((old) => old.name.startsWith(name.slice(0, 2)));
  return isKept && news.slice(olds.length).every((added) => added.default && isApart(added.name));
}

/** Something else in head bears the name, so a call may mean that. */
function isAmbiguous({ after }: Target, files: ParsedFile[]): boolean {
  const defines = (unit: Unit): boolean =>
    unit.form === "statements"
      ? nodesOf(unit.syntax).some((node) => assignedName(node) === after.name)
      : unit.name === after.name && unit.id !== after.id;
  return files.some((file) => file.language === after.file.language && file.units.some(defines));
}

const shapesIn = new WeakMap<Unit, Set<string>>();

function makesCall(unit: Unit | undefined, call: Call): boolean {
  if (!unit) return false;
  const shapes =
    shapesIn.get(unit) ?? new Set(nodesOf(unit.syntax).flatMap(({ type, shape }) => (type === "block" ? [] : shape)));
  shapesIn.set(unit, shapes);
  return shapes.has(call.written.shape);
}

/** The calls in head that worked with a function as it was, and no longer do. */
export function brokenCalls(all: Match[], scene: Scene): Finding[] {
  const { head, base } = scene;
  const changed = new Map(all.map((match) => [match.after?.id, match]));
  const changedPaths = new Set(scene.pairs.map(({ after }) => after?.path));
  return scene.changes.filter(mayBreakCalls).flatMap((target) => {
    const { before, after } = target;
    const name = before.file.language.calledAs(before);
    // Only a new call can fail where the function takes all that it took.
    const where = onlyGains(target) ? (path: string) => changedPaths.has(path) : undefined;
    const files = filesMentioning(before.owner ? [name, before.owner.split(".").at(-1) ?? ""] : [name], head, where);
    const [old, current] = [treeOf(before, base), treeOf(after, head)];
    if (old.kind !== "function" || current.kind !== "function" || isAmbiguous(target, files)) return [];
    const isMethod = after.owner !== undefined;
    const broken = callsTo(after, files, head).flatMap((site) => {
      const caller = changed.get(site.unit.id);
      const isNew = caller !== undefined && !makesCall(caller.before, site.call);
      const [was, is] = [old, current].map((tree) => bindingOf(site.call, { file: after.file, tree, isMethod }));
      // A new test may call it wrongly on purpose.
      if (!was || !is || (isNew && head.isTest(site.unit.file.path)) || (was.misfit && !isNew)) return [];
      if (is.misfit || isNew) return is.misfit ? { site, problem: is.misfit } : [];
      const names = current.parameters.map((parameter) => parameter.name);
      const at = was.formals.findIndex(
        (formal, place) =>
          formal?.takes === "one" &&
          is.formals[place]?.takes === "one" &&
          formal.name !== is.formals[place].name &&
          names.includes(formal.name),
      );
      const [from, to] = [was.formals[at]?.name, is.formals[at]?.name];
      return from && to ? { site, problem: { problem: "shifted", from, to } as const } : [];
    });
    return blameCalls(target, broken, scene);
  });
}

/** The calls that the change itself edited so that they no longer fit a function which it left alone. */
export function misfitCalls({ changes, compared, head, changeAt }: Scene): Finding[] {
  const resigned = new Set(changes.filter(mayBreakCalls).map(({ after }) => after.file.language.calledAs(after)));
  return changes.flatMap((change) => {
    const { before, after } = change;
    const trees = compared.get(change);
    const olds = groupBy(allOfKind(trees?.before, "call"), ({ name }) => name);
    const isGuarded = (node: { kind: string; runs?: string; evaluation?: string }): boolean =>
      node.runs === "tried" || node.evaluation === "tested" || node.evaluation === "quoted";
    return allOfKind(trees?.after, "call", (node) => !isGuarded(node)).flatMap((call): Finding[] => {
      const { callee, entry, name } = call;
      const earlier = olds.get(name) ?? [];
      if (
        !after?.chunk.runs ||
        after.chunk.isTolerant ||
        earlier.length === 0 ||
        resigned.has(name) ||
        makesCall(before, call)
      )
        return [];
      const isNamed = (callee?.kind === "variable" && !callee.isLocal) || callee?.kind === "export";
      const definition = !entry && isNamed ? definitionOf(callee, after.file, head) : undefined;
      // A library's optional parameters come and go with its versions, and R's may never be used.
      const isChecked = entry?.isListed && call.certainty === "sure" && !after.file.language.program.isLazy;
      const misfitOf = (one: Call): CallProblem | undefined =>
        (definition ? bindingOf(one, definition) : isChecked ? one.signature?.binding : undefined)?.misfit;
      const problem = misfitOf(call);
      const spot = { file: after.file, node: call.own };
      if (
        !problem ||
        (!definition && problem.problem !== "missing") ||
        earlier.some(misfitOf) ||
        changeAt(spot) !== change
      )
        return [];
      return [[change, { type: "brokenCall", callee: name, problem, places: [placeOf(spot)] }]];
    });
  });
}
