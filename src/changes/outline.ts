import type { Unit } from "../languages/language.js";
import type { Assignment, Call, Node } from "../program/tree.js";
import {
  allOf,
  allOfKind,
  argumentsIn,
  rootOf,
  runsAtOnce,
  stringOf,
  subjectOf,
  variablesSetBy,
} from "../program/walk.js";
import { distinct } from "../sets.js";
import { sentencesOf, shorten } from "../text.js";
import { isFit } from "./facts/calls.js";
import { effectOf } from "./facts/effects.js";
import type { Effect } from "./facts/fact.js";
import { bodiesOf, headOf, ownSpan, pathOf, quote, textOf, valuesOf } from "./facts/quote.js";
import { notableCallsIn } from "./facts/usage.js";
import { NO_DESCRIPTION } from "./remarks.js";

/** One thing that some code does, in the order in which it runs. */
export type Deed =
  | { does: "reads" | "writes" | "fits" | "tests" | "calls" | "shows" | "returns" | "yields"; code: string }
  | { does: "filters" | "groups" | "joins" | "raises"; code: string }
  | { does: "sets" | "sets column"; subject: string; code: string }
  | { does: "builds"; subject: string; from: string[]; by?: string[]; isReturned?: boolean }
  | { does: "plots"; code: string[]; from: string | undefined }
  | { does: "defines"; names: string[]; bases?: string[] }
  | { does: "acts"; effect: Effect };

/** Code as it stands, for telling what is new. */
export interface Outline {
  /** The first sentence of its own documentation. */
  purpose: string | undefined;
  /** That is a plain comment, which may as well be a note. */
  isComment?: boolean;
  deeds: Deed[];
}

/** A body of so few simple statements is told by each of them. */
const FEW_STATEMENTS = 2;
const LENGTH = { code: 100, purpose: 160, heading: 80 };

function brief(unit: Unit, node: Node): string {
  const isLongFunction = node.kind === "function" && textOf(unit, node).length > LENGTH.code;
  return shorten(isLongFunction ? `${headOf(unit, node)} …` : quote(unit, node), LENGTH.code);
}

const isEffect = ({ does }: Deed): boolean => /^(reads|writes|fits|tests|plots)$/.test(does);

/** The variable that a chain starts from, unless the table is put together from several. */
function tableOf(node: Node | undefined): string | undefined {
  const subject = subjectOf(node);
  if (node?.kind !== "call") return rootOf(node)?.name;
  return subject?.isSubject || subject?.role === "data" ? tableOf(subject.value) : undefined;
}

function callDeeds(unit: Unit, call: Call): Deed[] {
  const values = (...roles: Parameters<typeof argumentsIn>[1][]): string =>
    shorten(valuesOf(unit, argumentsIn(call, ...roles)), LENGTH.code);
  const deed = (does: Extract<Deed, { code: string; subject?: never }>["does"], code: string): Deed[] =>
    code ? [{ does, code } as Deed] : [];
  const { does, table } = call.entry ?? {};
  if (call.isDoubtful) return [];
  if (does === "read") return deed("reads", pathOf(unit, call));
  if (does === "write" || does === "figure") return deed("writes", pathOf(unit, call));
  if (does === "join") return deed("joins", values("table"));
  if (does === "test") return deed("tests", shorten(textOf(unit, ownSpan(call)), LENGTH.code));
  if (does === "model") return isFit(call) ? deed("fits", brief(unit, call)) : [];
  if (does === "plot") {
    const mapped = allOfKind(argumentsIn(call, "aesthetics")[0], "call").slice(0, 1);
    const axes = [...mapped.flatMap((one) => one.arguments), ...argumentsIn(call, "label", "order")];
    const code = axes.slice(0, 2).flatMap(({ value }) => (value ? shorten(textOf(unit, value), 30) : []));
    return [{ does: "plots", code, from: tableOf(subjectOf(call)?.value) }];
  }
  const columns = /^(add|only|summarise)$/.test(table ?? "") ? argumentsIn(call, "new") : [];
  return [
    ...deed("filters", values("rows")),
    ...deed("groups", values("groups")),
    ...columns.flatMap(({ keyword, value }): Deed[] =>
      keyword && value ? [{ does: "sets column", subject: keyword, code: brief(unit, value) }] : [],
    ),
  ];
}

/** `d$x <- …` and `d["x"] = …`, where `d` is no object of the code's own. */
function columnDeed(unit: Unit, { target, value, how }: Assignment): Deed[] {
  const isPicked = target.kind === "call" && target.entry?.table === "pull";
  const name = isPicked ? stringOf(target.arguments[1]?.value) : target.kind === "member" && target.operator === "$";
  return name && value && how === "set"
    ? [{ does: "sets", subject: brief(unit, target), code: brief(unit, value) }]
    : [];
}

/** What the calls in some code do, as it runs. */
function workIn(unit: Unit, node: Node): Deed[] {
  const steps = allOf(node, (part) => part === node || runsAtOnce(part)).sort((a, b) => a.end - b.end);
  const deeds = steps.flatMap((part) =>
    part.kind === "call" ? callDeeds(unit, part) : part.kind === "assignment" ? columnDeed(unit, part) : [],
  );
  // A step in a loop or a branch is not what the code does as a whole.
  return bodiesOf(node).length > 0 ? deeds.filter(isEffect) : deeds;
}

export function statementDeed(unit: Unit, statement: Node): Deed | undefined {
  if (statement.kind === "exit" && statement.value && statement.how !== "break" && statement.how !== "continue")
    return { does: `${statement.how}s`, code: brief(unit, statement.value) };
  if (statement.kind === "assignment" && statement.value && statement.how === "set")
    return { does: "sets", subject: brief(unit, statement.target), code: brief(unit, statement.value) };
  if (statement.kind === "call" && statement.style !== "brackets")
    return { does: "calls", code: brief(unit, statement) };
  const isValue = /^(variable|member|call|operation)$/.test(statement.kind);
  return isValue ? { does: "shows", code: brief(unit, statement) } : undefined;
}

/** The last variables that the statements make, with what came from outside that they are made of. */
function buildsIn(statements: Node[], isOutside: (name: string) => boolean): Extract<Deed, { does: "builds" }>[] {
  const sources = new Map<string, Set<string>>();
  const used = new Set<string>();
  const all = statements.flatMap((statement) => allOf(statement, runsAtOnce));
  for (const node of all) {
    // A method that is called for its effect, such as `append()`, builds its object.
    const [targets, from] =
      node.kind === "assignment"
        ? [[...variablesSetBy(node.target), rootOf(node.target)], node.value]
        : node.kind === "loop"
          ? [variablesSetBy(node.variable), node.head]
          : node.kind === "call" && node.entry?.effect === "mutates"
            ? [[rootOf(node)], node]
            : [[]];
    const names = allOfKind(from, "variable").map(({ name }) => name);
    const roots = names.flatMap((name) => [...(sources.get(name) ?? (isOutside(name) ? [name] : []))]);
    for (const name of new Set(targets.flatMap((target) => target?.name ?? []))) {
      for (const other of names) if (other !== name) used.add(other);
      if (node.kind === "loop") used.add(name);
      const isWhole = node.kind === "loop" || (node.kind === "assignment" && variablesSetBy(node.target).length > 0);
      const earlier = isWhole ? [] : (sources.get(name) ?? [name]);
      sources.set(name, new Set([...earlier, ...roots]));
    }
  }
  const last = [...sources].filter(([name]) => !used.has(name));
  return last.map(([subject, from]) => ({ does: "builds", subject, from: [...from] }));
}

/** The result is only the rows that this filter keeps. */
function isFilterIn(filter: Deed, result: Deed): boolean {
  if (filter.does !== "filters" || result.does !== "returns") return false;
  return /^[\w.]+\[(, ?)?\]$/.test(result.code.replace(filter.code, ""));
}

function deedsIn(unit: Unit, statements: Node[], isOutside: (name: string) => boolean): Deed[] {
  const work = statements.flatMap((statement) => workIn(unit, statement));
  const isSimple = (statement: Node): boolean =>
    bodiesOf(statement).length === 0 && !allOf(statement).some(({ kind }) => kind === "block");
  const each = statements.map((statement) => (isSimple(statement) ? statementDeed(unit, statement) : undefined));
  const isBrief = statements.length <= FEW_STATEMENTS && (unit.form === "statements" || !unit.documentation);
  const effects = isBrief ? statements.map((statement) => effectOf(unit, statement)) : [];
  const isTelling = ({ does }: Effect): boolean => /^(tests|loops|tries|computes|pipes|updates)$/.test(does);
  const isShort = (statement: Node): boolean => textOf(unit, statement).length <= LENGTH.code;
  const isBlock = unit.form === "statements";
  if (isBlock && effects.length > 0 && statements.every(isShort) && !work.some(isEffect) && !each.includes(undefined))
    return each as Deed[];
  if (effects.some(isTelling) && (work.length === 0 || (isBlock && effects.length === 1 && !work.some(isEffect))))
    return effects.map((effect) => ({ does: "acts", effect }));
  if (work.length === 0 && statements.length <= FEW_STATEMENTS && !each.includes(undefined)) return each as Deed[];
  const exits = statements.flatMap((statement) => allOfKind(statement, "exit", runsAtOnce));
  const results = exits.filter(({ how, value }) => value?.kind !== "branch" && (how === "return" || how === "yield"));
  const returned = distinct(
    results.flatMap((exit) => statementDeed(unit, exit) ?? []),
    (deed) => JSON.stringify(deed),
  );
  const built = buildsIn(statements, isOutside);
  const result = built.find(
    (deed) => returned.length === 1 && returned.some((one) => "code" in one && one.code === deed.subject),
  );
  const isLong = statements.length > FEW_STATEMENTS * 2;
  const by = statements.filter(({ kind }) => kind === "assignment").flatMap(notableCallsIn);
  // What a function refuses comes first in it.
  const checks = statements
    .map((statement) => effectOf(unit, statement))
    .filter((effect) => effect.does === "tests" && effect.body[0]?.does === "raises" && effect.otherwise.length === 0)
    .slice(0, FEW_STATEMENTS);
  const isCheck = unit.form === "function" && work.length === 0 && checks.length > 0 && by.length === 0;
  if (isCheck && statements.length <= FEW_STATEMENTS * 2)
    return statements.map((statement) => ({ does: "acts", effect: effectOf(unit, statement) }));
  const [main] = built;
  if (main && work.length === 0 && built.length === 1) main.by = [...new Set(by)];
  const deeds =
    unit.form !== "function"
      ? [
          ...(isLong && work.some(isEffect) && built.length > 2 ? [] : built),
          ...(isLong ? work.filter(isEffect) : work),
        ]
      : !result
        ? [...work, ...returned.filter((deed) => returned.length > 1 || !work.some((one) => isFilterIn(one, deed)))]
        : work.length > 0
          ? work
          : [{ ...result, by: [...new Set(by)], isReturned: true }];
  return deeds.length > 0 ? deeds : each.flatMap((deed) => deed ?? []).slice(0, FEW_STATEMENTS);
}

export function hasPlainComment({ documentation }: Unit): boolean {
  return /^\s*#/.test(documentation) && !/^\s*#+'/m.test(documentation);
}

export function purposeOf({ form, documentation, file }: Unit): string | undefined {
  // A comment with a ruler heads a section of the file.
  const isOwn = form !== "statements" && !/^#(?!').*[-=#]{4}/m.test(documentation);
  const [first] = isOwn ? sentencesOf(file.language.summarise(documentation)) : [];
  return first && first.length <= LENGTH.purpose ? first.replace(/`|\*(?=\w)|(?<=\w)\*/g, "") : undefined;
}

/** The comment over a block, if it reads as a heading. */
export function headingOf({ form, documentation, file }: Unit): string | undefined {
  const [first = ""] = form === "statements" ? sentencesOf(file.language.summarise(documentation)) : [];
  const words = first.replace(/[-=#\s.:]+$/, "");
  const isProse = words.split(" ").length > 1 && !/[`=([]/.test(words) && !NO_DESCRIPTION.test(words);
  return isProse && words.length <= LENGTH.heading ? words : undefined;
}

/** The variables that a file assigns at its top level. Any other name in a script may as well be a column. */
function variablesOf({ file }: Unit): Set<string> {
  const statements = file.units.flatMap(({ form, syntax }) => (form === "statements" ? syntax.children : []));
  return new Set(statements.flatMap(({ type, children: [target] }) => (type === "assign" && target?.value) || []));
}

export function outlineOf(unit: Unit, tree: Node): Outline {
  const purpose = purposeOf(unit);
  if (tree.kind === "class") {
    const bases = tree.bases.map((base) => quote(unit, base)).filter((text) => !text.includes("="));
    return { purpose, deeds: [{ does: "defines", names: [unit.name], bases }] };
  }
  if (tree.kind !== "function") return { purpose, deeds: outlineOfAll([unit], () => tree).deeds };
  const parameters = new Set(tree.parameters.map(({ name }) => name.replaceAll("*", "")));
  const statements = tree.body.statements.filter(({ kind }) => kind !== "imports");
  return {
    purpose,
    isComment: hasPlainComment(unit),
    deeds: deedsIn(unit, statements, (name) => parameters.has(name) && name !== "self"),
  };
}

/** For all the units of a file or a cell. */
export function outlineOfAll(units: Unit[], treeOf: (unit: Unit) => Node | undefined): Outline {
  const [blocks, defined] = [true, false].map((isBlock) =>
    units.filter(({ form, owner }) => !owner && (form === "statements") === isBlock),
  ) as [Unit[], Unit[]];
  const statements = blocks
    .flatMap((block) => treeOf(block) ?? [])
    .flatMap((tree) => (tree.kind === "block" ? tree.statements : [tree]))
    .filter(
      (statement) =>
        statement.kind !== "imports" && !(statement.kind === "call" && statement.entry?.effect === "attaches"),
    );
  const [first] = blocks;
  const variables = first && variablesOf(first);
  const names = [...new Set(defined.map(({ name, form }) => (form === "function" ? `${name}()` : name)))];
  return {
    purpose: undefined,
    deeds: [
      ...(names.length > 0 ? [{ does: "defines", names } as const] : []),
      ...(first && variables ? deedsIn(first, statements, (name) => variables.has(name)) : []),
    ],
  };
}
