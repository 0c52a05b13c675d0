import type { Formal } from "../../../program/binder.js";
import { bracketsOf, type Key } from "../../../program/brackets.js";
import { boundCall, type Written } from "../../../program/calls.js";
import type { Entry } from "../../../program/catalogue/entry.js";
import type { Traits } from "../../../program/catalogue/traits.js";
import type { Call, Node } from "../../../program/tree.js";
import { allOf, spanOf, stringOf, stringsOf, valueIn } from "../../../program/walk.js";
import { calleeName, childrenOfType, type Syntax } from "../../syntax.js";
import { isSnakefile } from "../snakefile.js";
import { CALL_RULES, catalogue, functionAt, methodOf, methodsNamed } from "./catalogue.js";
import { classOf } from "./classes.js";
import { lowered, type Scope } from "./lower.js";
import { binderOf, expressionOf } from "./lower-expressions.js";

type Meaning = Pick<Call, "entry" | "certainty"> & { formals?: Formal[] };

const FORMULA = /^[\w.()]+ *~ *[\w(]/;
const SQL = /\b(select|insert|update|delete)\s/i;
const NOTHING_KNOWN: Meaning = { entry: undefined, certainty: "sure" };

function writtenOf(argument: Syntax, scope: Scope): Written {
  const [syntax] = argument.children;
  const spreads = argument.value.startsWith("*");
  const value = syntax && lowered(syntax, scope);
  const starred: Node | undefined =
    value && spreads ? { kind: "other", ...spanOf(argument), label: argument.value, parts: [value] } : value;
  return {
    ...spanOf(argument),
    keyword: spreads ? "" : argument.value,
    spreads,
    isSubject: false,
    value: starred,
    syntax,
  };
}

function functionMeant(callee: Node, code: Syntax, scope: Scope): Meaning {
  const { top } = scope;
  if (callee.kind === "export") {
    if (top.isOwnModule(callee.module)) return NOTHING_KNOWN;
    const isImported = callee.through && binderOf({ ...code, value: callee.through.name }, scope);
    return { entry: functionAt(`${callee.module}.${callee.name}`), certainty: isImported ? "sure" : "guess" };
  }
  if (callee.kind !== "variable" || callee.isLocal || top.binders.has(callee.name)) return NOTHING_KNOWN;
  const homes = [...(isSnakefile(top.file.path) ? ["snakemake"] : []), "builtins"].map(catalogue.library);
  const home = homes.find((library) => library.exports(callee.name));
  if (home) return { entry: home.entry(callee.name), certainty: top.starred.length > 0 ? "unknown package" : "sure" };
  const starred = top.starred.map((module) => functionAt(`${module}.${callee.name}`)).find(({ isListed }) => isListed);
  const usual = callee.name === "Path" ? functionAt("pathlib.Path") : undefined;
  return { entry: starred ?? usual, certainty: "guess" };
}

function methodMeant(object: Node, name: string, given: Written[], scope: Scope, isConfirmed: boolean): Meaning {
  const kind = classOf(object, scope);
  if (kind) return { entry: methodOf(kind, name), certainty: "sure" };
  if (object.kind === "literal" || object.kind === "template") return NOTHING_KNOWN;
  const text = allOf(given[0]?.value)
    .flatMap((node) => stringOf(node) ?? [])
    .join(" ");
  if (name === "query" && (SQL.test(text) || !/[<>]|[=!]=| in /.test(text))) return NOTHING_KNOWN;
  const { libraries } = scope.top;
  const [entry, ...rivals] = methodsNamed(
    name,
    isConfirmed ? undefined : given.map(({ keyword }) => keyword),
    libraries,
  );
  // An array has such methods too, with other defaults.
  const isOnlyOne =
    entry &&
    rivals.length === 0 &&
    libraries.has(entry.library) &&
    !catalogue.library("numpy").exports(`ndarray#${name}`);
  if (isOnlyOne) return { entry, certainty: "unknown package" };
  // `skipna` and `dropna` are pandas' alone.
  const isOwn = (formal: Formal): boolean => formal.role === "missing" || name === "merge";
  return {
    entry,
    certainty: "guess",
    formals: entry?.formals?.map((formal) => (isOwn(formal) ? formal : { ...formal, default: undefined })),
  };
}

export function lowerCall(node: Syntax, scope: Scope, isConfirmed = false): Node {
  const [code = node] = node.children;
  const callee = lowered(code, scope);
  const given = childrenOfType(node, "argument").map((argument) => writtenOf(argument, scope));
  const object = callee.kind === "member" ? callee.object : undefined;
  const name = calleeName(node) ?? "";
  const formatted = name === "format" && object && templateOf(node, object, given);
  if (formatted) return formatted;

  const meaning = object ? methodMeant(object, name, given, scope, isConfirmed) : functionMeant(callee, code, scope);
  const entry = meaning.entry && withMode(meaning.entry, given);
  const own = entry ? undefined : scope.options.formalsOf?.(callee);
  const subject = object && {
    ...spanOf(object),
    keyword: "",
    spreads: false,
    isSubject: true,
    value: object,
    syntax: undefined,
  };
  const call = boundCall(
    {
      ...spanOf(node),
      style: object ? "method" : "function",
      callee: object ? undefined : callee,
      name,
      entry,
      certainty: meaning.certainty,
      own: { start: object ? (code.children[1]?.start ?? node.start) : node.start, end: node.end },
      pipe: undefined,
      written: node,
    },
    subject ? [subject, ...given] : given,
    own ?? meaning.formals ?? entry?.formals,
    CALL_RULES,
  );
  const first = call.arguments.find(({ isSubject }) => !isSubject);
  if (first && !first.role && !first.keyword && FORMULA.test(stringOf(first.value) ?? "")) first.role = "formula";
  if (object && !entry && !isConfirmed) call.confirmed = () => lowerCall(node, scope, true) as Call;
  return entry?.does === "join" ? { ...call, joins: joinOf(call) } : call;
}

/** `open()` reads or writes, as its mode says. */
function withMode(entry: Entry, given: Written[]): Entry {
  if (!entry.args?.includes(":mode")) return entry;
  const place = entry.args.startsWith("self") ? 0 : 1;
  const mode = (given.find(({ keyword }) => keyword === "mode") ?? given.filter(({ keyword }) => !keyword)[place])
    ?.value;
  const text = mode ? stringOf(mode) : "r";
  return { ...entry, does: text === undefined ? undefined : /[wax+]/.test(text) ? "write" : "read" };
}

function joinOf(call: Call): string | undefined {
  const formal = call.signature?.formals.find(({ role }) => role === "how");
  const usual = formal && call.signature?.binding.isAbsent(formal) ? formal.default?.slice(1, -1) : undefined;
  const how = stringOf(valueIn(call, "how")) ?? usual;
  return /^(left|right|inner|outer|full|cross|semi|anti)$/.test(how ?? "") ? how : undefined;
}

/** `"{}-{:.2f}".format(a, b)`, as the f-string that means the same. */
function templateOf(node: Syntax, object: Node, given: Written[]): Node | undefined {
  const pieces = stringOf(object)?.split(/\{([:!][^{}]*|)\}/);
  const isSimple =
    pieces?.length === 2 * given.length + 1 && given.every(({ keyword, spreads }) => !keyword && !spreads);
  if (!isSimple || given.length === 0 || pieces.some((piece) => /[{}]/.test(piece))) return undefined;
  const parts = pieces.flatMap((piece, at): Node[] => {
    const value = given[(at - 1) / 2]?.value;
    if (value) return [{ kind: "other", ...spanOf(value), label: piece, parts: [value] }];
    return piece ? [{ kind: "literal", ...spanOf(object), type: "string", value: piece }] : [];
  });
  return { kind: "template", ...spanOf(node), parts };
}

function isMask(node: Node | undefined): boolean {
  if (node?.kind === "call")
    return node.entry?.gives === "condition" || /^(startswith|endswith|duplicated)$/.test(node.name);
  if (node?.kind !== "operation") return false;
  return /^[&|~]$/.test(node.operator)
    ? node.operands.some(isMask)
    : /^([<>]=?|[=!]=)/.test(node.operator) && !/^(<<|>>)$/.test(node.operator);
}

/** `df.age` or `df["age"]`. Without one, the mask may pick the cells of an array. */
function readsColumnOf(table: Syntax, mask: Node | undefined): boolean {
  const isTable = (node: Node | undefined): boolean => node?.kind === "variable" && node.name === table.value;
  return allOf(mask).some((node) => {
    if (node.kind === "member") return node.mayBeColumn && (isTable(node.object) || table.type !== "name");
    if (node.kind !== "call" || node.style !== "brackets") return false;
    return (
      node.entry?.table === "pull" ||
      (isTable(node.arguments[0]?.value) && node.arguments[1]?.value?.kind === "variable")
    );
  });
}

/** `df["a"]`, `df[["a", "b"]]`, `df[mask]` and `df.loc[mask, columns]`. */
export function lowerBrackets(node: Syntax, scope: Scope, isTarget: boolean): Call {
  const [written = node, ...given] = node.children;
  const attribute = written.type === "member" ? written.children[1]?.value : undefined;
  const isLocated = attribute === "loc";
  const code = (isLocated && written.children[0]) || written;
  const object = expressionOf(code, scope, isTarget && code.type !== "name");
  const keys: Key[] = given.map((argument) => writtenOf(argument, scope));
  const make = (traits: Traits): Call =>
    bracketsOf(node, `${isLocated ? "loc" : ""}[${node.value}`, object, keys, traits, CALL_RULES);
  const [rows, columns] = keys;
  if (!rows || attribute === "columns" || keys.length > (isLocated ? 2 : 1)) return make({});
  if (!isLocated && rows.value && rows.syntax?.type !== "tuple" && stringsOf(rows.value)?.length) {
    rows.role = "columns";
    return make({ table: rows.value.kind === "literal" ? "pull" : "select" });
  }
  const hasNames = stringsOf(columns?.value) !== undefined;
  if (columns && hasNames) columns.role = "columns";
  const masks = isMask(rows.value);
  const mayMask = masks || rows.syntax?.type === "name" || rows.syntax?.value === "~";
  if (mayMask && !isTarget) rows.role = "rows";
  // A bare name may as well hold the name of a column.
  const picksRows = isLocated ? !columns || hasNames : masks || rows.syntax?.type === "slice";
  return {
    ...make(picksRows ? { table: "first" } : {}),
    isDoubtful: !masks || !(isLocated || readsColumnOf(code, rows.value)),
  };
}
