import type { ProbeKind } from "../../languages/analysis.js";
import type { Names } from "../../program/rules.js";
import type { Argument, Call, Lambda, Node } from "../../program/tree.js";
import { allOfKind, argumentsIn, subjectOf } from "../../program/walk.js";
import { tableBehind } from "../picks.js";

// Which calls are worth a probe, and where one would alter what the code does.

/** Whether any probe may go in, or only one around a fit, since a table's library may read or translate the code. */
export type Room = "any" | "fits";

const NAME = /^\p{L}[\p{L}\d_.]*$/u;
const DROPS_ROWS = /^(rows|first|distinct|join)$/;

export function isRowStep(call: Call | undefined): boolean {
  if (!call?.entry) return false;
  if (call.style === "brackets")
    return argumentsIn(call, "rows", "byRows", "table").length > 0 || call.entry.does === "filter";
  return DROPS_ROWS.test(call.entry.table ?? "") || /^(filter|join)$/.test(call.entry.does ?? "");
}

/** Rows that are picked by a comparison, from a vector too. */
function isSubset(call: Call): boolean {
  const key = call.style === "brackets" ? call.arguments[1]?.value : undefined;
  return isRowStep(call) || (key?.kind === "operation" && /^([<>=!]=|[<>&|]|%in%)$/.test(key.operator));
}

/** What it says goes to standard error, unless a log takes it. A logger is often made where it cannot be followed. */
export function isMessage(call: Call | undefined): boolean {
  if (!call) return false;
  const isLogged = call.style === "method" && /^(info|warning|error)$/.test(call.name) && call.arguments.length > 1;
  const isStream = (node: Node | undefined): boolean =>
    node?.kind === "export"
      ? /\bstderr\b/.test(`${node.module} ${node.name}`)
      : node?.kind === "call" && node.name === "stderr";
  const namesStream = [call.callee, ...call.arguments.map(({ value }) => value)].some(isStream);
  return call.entry?.says === "message" || (isLogged && !call.entry) || namesStream;
}

export function kindOf(call: Call, room: Room): ProbeKind | undefined {
  const { does, effect, isScore } = call.entry ?? {};
  if (isScore) return "metric";
  if (does === "model" || does === "test") return effect === "learns" ? "fit" : "value";
  if (room === "fits") return undefined;
  if (effect === "prints" || isMessage(call)) return "prints";
  return isSubset(call) && effect !== "mutates" ? "subset" : undefined;
}

export function roomIn({ evaluation, verbatim, isSubject }: Argument, call: Call, room: Room): Room | undefined {
  if (isSubject) return room;
  if (evaluation === "quoted" || verbatim !== undefined) return undefined;
  if (evaluation === "label") return call.entry?.does === "test" ? room : undefined;
  return evaluation === "masked" || evaluation === "unknown" ? "fits" : room;
}

export const variableIn = (node: Node | undefined): string | undefined =>
  node?.kind === "variable" && NAME.test(node.name) ? node.name : undefined;

/** Its passes are only numbered, and may be very many. */
const isRange = (node: Node | undefined): boolean =>
  node?.kind === "operation"
    ? node.operator === ":"
    : node?.kind === "call" && /^(a?range|seq(_\w+)?)$/.test(node.name);

/** The variable whose value names each pass of a loop over outcomes, groups or models. */
export function counterOf(variable: Node | undefined, over: Node | undefined, body: Node): string | undefined {
  if (isRange(over) || allOfKind(body, "assignment").some(({ how }) => how === "remove")) return undefined;
  const at = over?.kind === "call" && over.name === "enumerate" ? 1 : 0;
  const first = variable?.kind === "collection" ? variable.items[at] : variable;
  if (first?.kind === "collection") return variableIn(first.items[0]);
  return first?.kind === "parameter" ? NAME.exec(first.name)?.[0] : variableIn(first);
}

/** A function that is handed to `lapply()` or `map()` is the body of a loop. */
export function mappedCounterOf({ parameters, body }: Lambda, { name, arguments: [over] }: Call): string | undefined {
  return /^([lsv]apply|map|walk)(_\w+)?$/.test(name) ? counterOf(parameters[0], over?.value, body) : undefined;
}

export function inputOf(call: Call, kind: ProbeKind): string | undefined {
  if (kind === "subset") return variableIn(call.style === "brackets" ? tableBehind(call) : subjectOf(call)?.value);
  // The object of `model.fit(X, y)` is no data.
  const given = call.arguments.filter(({ isSubject }) => !isSubject || call.style !== "method");
  const data = given.find(({ role }) => role === "sample" || role === "data");
  return variableIn(data?.value ?? (kind === "value" ? subjectOf(call) : given[0])?.value);
}

/** A call whose value may be a table or a model, for all that the catalogue says. */
export function mayGiveResult(node: Node, isHot: boolean, names: Names): boolean {
  if (node.kind !== "call") return node.kind === "operation" && node.definition !== undefined && !isHot;
  if (!node.entry) return !isHot || (node.style === "function" && names.meaningOf(node.name) !== "own");
  if (node.style === "brackets") return !isHot && node.entry.effect !== "mutates";
  return node.entry.table !== undefined
    ? !/^(plot|layer|itself)$/.test(node.entry.table)
    : !isHot || !node.entry.isPure;
}

/** A chain that starts in brackets has a step whose span takes in only one of them. */
export function isBalanced(code: string): boolean {
  let depth = 0;
  for (const [mark] of code.matchAll(
    /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`|#.*|[()]/g,
  )) {
    depth += Number(mark === "(") - Number(mark === ")");
    if (depth < 0) return false;
  }
  return depth === 0;
}
