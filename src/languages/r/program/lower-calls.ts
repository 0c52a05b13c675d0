import type { Formal } from "../../../program/binder.js";
import { boundCall, type Written } from "../../../program/calls.js";
import type { Entry } from "../../../program/catalogue/entry.js";
import type { Call, Node } from "../../../program/tree.js";
import { isLiteralOf, spanOf, stringOf } from "../../../program/walk.js";
import { words } from "../../../text.js";
import { calleeName, childrenOfType, nodesOf, type Syntax } from "../../syntax.js";
import { CALL_RULES, catalogue, describedAs } from "./catalogue.js";
import { isCondition, isFormula } from "./conditions.js";
import { lowered, offsetOf, type Scope, variableOf } from "./lower.js";
import { type Callee, isFunction } from "./names.js";
import { templateOf } from "./templates.js";

/** What a pipe hands on. */
interface Piped {
  value: Node;
  syntax: Syntax;
  pipe: Call["pipe"];
}

const QUOTERS = words("substitute match.call enquo enquos enexpr enexprs ensym ensyms ...");
const quoting = new WeakMap<Syntax, boolean>();

/** Whether a function may read its arguments' code. `{{ x }}` is a block in a block. */
export function mayQuote(definition: Syntax): boolean {
  const quotes = ({ type, value, children }: Syntax): boolean =>
    QUOTERS.has(value) || (type === "block" && children[0]?.type === "block") || children.some(quotes);
  if (!quoting.has(definition)) quoting.set(definition, quotes(definition));
  return quoting.get(definition) === true;
}

export function lowerPipe(node: Syntax, scope: Scope): Node {
  const [first = node, ...links] = node.children;
  const source = lowered(first, scope);
  let value = source;
  for (const [at, link] of links.entries()) {
    const span = { start: node.start, end: link.end };
    const pipe = node.value === "|>" ? undefined : variableOf(link, scope, node.value);
    if (link.type !== "call" || node.value === "%T>%") {
      value = {
        kind: "operation",
        ...span,
        operator: node.value,
        operands: [value, lowered(link, { ...scope, isMasked: true })],
        definition: pipe,
      };
    } else value = { ...lowerCall(link, { value, syntax: node.children[at] ?? node, pipe }, scope), ...span };
  }
  if (node.value !== "%<>%") return value;
  return { kind: "assignment", ...spanOf(node), target: source, value, how: "set", isOuter: false };
}

const reads = new WeakMap<Syntax, Set<string>>();

/** The names that stand in some code other than as what is called. */
function readIn(code: Syntax): Set<string> {
  const known = reads.get(code);
  if (known) return known;
  const nodes = nodesOf(code);
  const callees = new Set(nodes.flatMap(({ type, children }) => (type === "call" ? children.slice(0, 1) : [])));
  const names = new Set(nodes.flatMap((node) => (node.type === "name" && !callees.has(node) ? node.value : [])));
  reads.set(code, names);
  return names;
}

/** A parameter such as `sd` or `data` hides the function of its name only if the body does nothing but call it. */
function isHidden(name: string, { functions }: Scope): Syntax | undefined {
  for (const { code, bindings } of functions) {
    const values = bindings.get(name) ?? [];
    const definition = values.findLast(isFunction);
    if (definition || values.length === 0) {
      if (definition) return definition;
      continue;
    }
    const isOnlyCalled = !readIn(code).has(name);
    if (isOnlyCalled || !describedAs(name)) return values[0];
  }
  return undefined;
}

function calleeOf(call: Syntax, scope: Scope): Callee {
  const [callee] = call.children;
  const [prefix, name] = callee?.type === "member" && callee.value.startsWith("::") ? callee.children : [];
  if (prefix && name) return { entry: catalogue.library(prefix.value).entry(name.value), certainty: "sure" };
  if (callee?.type !== "name") return { entry: undefined, certainty: "sure" };
  const local = isHidden(callee.value, scope);
  if (local) return { entry: undefined, certainty: "sure", definition: local.type === "function" ? local : undefined };
  const found = scope.top.calleeOf(callee.value, offsetOf(call, scope));
  // `stats::filter()` takes no condition, so whatever runs this file must attach dplyr.
  const isMisread = found.entry?.library === "stats" && callee.value === "filter" && !smooths(call);
  return isMisread ? { entry: describedAs("filter"), certainty: "guess" } : found;
}

function smooths(call: Syntax): boolean {
  const values = call.children.slice(1).map((argument) => argument.children[0]);
  return (
    !values.some(isCondition) &&
    values.some((value) => /^(c|rep)$/.test(calleeName(value) ?? "") || value?.type === "number")
  );
}

export function writtenOf(argument: Syntax, value: Node | undefined): Written {
  const [syntax] = argument.children;
  const splices = syntax?.value === "!" && syntax.children[0]?.children[0]?.value === "!";
  const spreads = (syntax?.type === "name" && syntax.value === "...") || splices;
  return {
    start: argument.start,
    end: argument.end,
    keyword: argument.value,
    spreads,
    isSubject: false,
    value,
    syntax,
  };
}

const FORMULA_FIRST: Formal[] = [
  {
    name: "formula",
    takes: "one",
    byPosition: true,
    byName: true,
    isRequired: false,
    default: undefined,
    role: "formula",
  },
  {
    name: "...",
    takes: "all",
    byPosition: true,
    byName: true,
    isRequired: false,
    default: undefined,
    isCaptured: true,
  },
];

function formalsFor(entry: Entry | undefined, name: string, given: Written[]): Formal[] | undefined {
  const [first] = given;
  const leads = isFormula(first?.syntax) && /^(formula|x|)$/.test(first?.keyword ?? "");
  const hasFormula = leads || given.some(({ keyword }) => keyword === "formula");
  if (entry?.isDescribed) return (hasFormula && entry.formulaFormals) || entry.formals;
  // In a non-linear model, `+` adds numbers and not terms.
  const isModel = leads && given.filter(({ syntax }) => syntax?.value === "~").length === 1 && !/^g?nl/.test(name);
  if (!isModel) return entry?.formals;
  return (
    entry?.formals?.map((formal, at) =>
      at === 0 && formal.takes === "one" ? { ...formal, role: "formula" } : formal,
    ) ?? FORMULA_FIRST
  );
}

export function lowerCall(node: Syntax, piped: Piped | undefined, scope: Scope): Call {
  const [code = node] = node.children;
  const { entry, certainty, definition } = calleeOf(node, scope);
  const name = calleeName(node) ?? "";
  const callee = code.type === "name" ? variableOf(code, scope) : lowered(code, scope);
  const written = childrenOfType(node, "argument").map((argument) => writtenOf(argument, undefined));
  if (piped) {
    const slot = written.find(({ syntax }) => syntax?.type === "name" && /^[._]$/.test(syntax.value));
    const subject = {
      ...spanOf(piped.value),
      spreads: false,
      isSubject: true,
      value: piped.value,
      syntax: piped.syntax,
    };
    if (slot) Object.assign(slot, subject);
    else written.unshift({ ...subject, keyword: "" });
  }
  const formals = (entry ? undefined : scope.options.formalsOf?.(callee)) ?? formalsFor(entry, name, written);
  const common = {
    ...spanOf(node),
    style: "function",
    callee,
    name,
    entry,
    certainty,
    own: spanOf(node),
    pipe: piped?.pipe,
    written: node,
  } as const;
  // What an argument's names mean depends on the formal that takes it, so the arguments are bound first.
  const isPlain = definition !== undefined && !mayQuote(definition);
  const call = boundCall(
    common,
    written,
    formals,
    isPlain ? { ...CALL_RULES, isLazy: false } : CALL_RULES,
    (argument, { syntax }) => {
      if (!syntax) return undefined;
      const isOwn = !argument.keyword || argument.formal?.takes === "one";
      if (argument.role === "template" && syntax.type === "string" && isOwn) return templateOf(syntax, scope);
      const isOption = argument.keyword !== "" && argument.evaluation !== "masked" && syntax.type === "name";
      const isMasked = !isOption && (scope.isMasked || /^(masked|unknown|quoted)$/.test(argument.evaluation));
      return lowered(syntax, isMasked === scope.isMasked ? scope : { ...scope, isMasked });
    },
  );
  return entry?.does === "join" ? { ...call, joins: entry.how ?? mergeTypeOf(call) } : call;
}

function mergeTypeOf({ arguments: given }: Call): string | undefined {
  const option = (name: string): Node | undefined => given.find(({ formal }) => formal?.name === name)?.value;
  const keeps = ["all.x", "all.y"].map((side) => option(side) ?? option("all"));
  if (keeps.some((value) => value && (value.kind !== "literal" || stringOf(value) !== undefined))) return undefined;
  const [left, right] = keeps.map((value) => isLiteralOf(value, "true"));
  return left ? (right ? "full" : "left") : right ? "right" : "inner";
}
