import { bracketsOf, type Key } from "../../../program/brackets.js";
import type { Role, Traits } from "../../../program/catalogue/traits.js";
import type { Assignment, Call } from "../../../program/tree.js";
import { spanOf, stringsOf } from "../../../program/walk.js";
import { nodesOfFile, oncePerFile } from "../../files.js";
import { assignedName, calleeName, type Syntax } from "../../syntax.js";
import { CALL_RULES, describedAs } from "./catalogue.js";
import { isCondition } from "./conditions.js";
import { lowered, type Scope } from "./lower.js";
import { writtenOf } from "./lower-calls.js";

const makesTable = (node: Syntax | undefined): boolean => describedAs(calleeName(node) ?? "")?.gives === "data.table";
const updates = (node: Syntax | undefined): boolean => node?.value === ":=" || calleeName(node) === ":=";

function usesTableSyntax(index: Syntax): boolean {
  return index.children
    .slice(1)
    .some(
      ({ value: keyword, children: [value] }) =>
        updates(value) || value?.value === ".N" || calleeName(value) === "." || /^(by|keyby|on)$/.test(keyword),
    );
}

/** The variables that hold a data.table, where `d[age > 18]` picks rows, and all the file's variables. */
const variablesOf = oncePerFile((file) => {
  const [tables, all] = [new Set<string>(), new Set<string | undefined>()];
  const isUsed = /data\.table|fread|setDT|:=|\.[NS]D?\b|\.\(|\b(by|on) *=/.test(file.source.text);
  const isTable = (node: Syntax | undefined): boolean =>
    node?.type === "index" ? node.children.length === 2 && isTable(node.children[0]) : tables.has(node?.value ?? "");
  for (const node of isUsed ? nodesOfFile(file) : []) {
    const [first, second] = node.children;
    const made = node.type === "assign" && (makesTable(second) || isTable(second));
    const converted = calleeName(node) === "setDT" ? second?.children[0] : undefined;
    const holder = made || (node.type === "index" && usesTableSyntax(node)) ? first : converted;
    if (holder?.type === "name") tables.add(holder.value);
    all.add(node.type === "parameter" ? node.value : node.type === "for_statement" ? first?.value : assignedName(node));
  }
  return { tables, all, isLoaded: /data\.table|fread|setDT/.test(file.source.text) };
});

function isDataTable(node: Syntax, { top: { file } }: Scope): boolean {
  const [object = node, rows] = node.children;
  const { tables, all, isLoaded } = variablesOf(file);
  const origin = object.type === "index" ? object.children[0] : object;
  if (usesTableSyntax(node) || (object.type === "index" && usesTableSyntax(object))) return true;
  if (makesTable(origin) || tables.has(origin?.value ?? "")) return true;
  // With data.table loaded, a name in the test that the file never defines is a column.
  let tested = rows?.children[0];
  if (!isLoaded || !isCondition(tested)) return false;
  while (tested?.type === "operator") tested = tested.children[0];
  return tested?.type === "name" && tested.shape !== object.shape && !all.has(tested.value);
}

/** `d[rows, columns]`, `d[["column"]]`, and data.table's `d[i, j, by]`. What is assigned to selects nothing. */
export function lowerBrackets(node: Syntax, scope: Scope, isTarget: boolean): Call {
  const [code = node, ...given] = node.children;
  const isTable = node.value === "[" && isDataTable(node, scope);
  const mayMask = isTable || (node.value === "[" && variablesOf(scope.top.file).isLoaded);
  const within = mayMask ? { ...scope, isMasked: true } : scope;
  const keyOf = (argument: Syntax): Key => {
    const value = argument.children[0] && lowered(argument.children[0], argument.value ? scope : within);
    return { ...writtenOf(argument, value), evaluation: isTable ? "masked" : mayMask ? "unknown" : "plain" };
  };
  const keys = given.map(keyOf);
  const object = code.type === "index" ? lowerBrackets(code, scope, isTarget) : lowered(code, scope);
  const make = (traits: Traits, own = keys): Call => bracketsOf(node, node.value, object, own, traits, CALL_RULES);
  const unnamed = keys.filter(({ keyword }) => !keyword);
  const [rows, columns] = unnamed;
  const give = (key: Key | undefined, role: Role): unknown => key && Object.assign(key, { role });
  const selects = (): boolean =>
    (rows?.syntax?.type === "name" && rows.syntax.value !== ".N") || isCondition(rows?.syntax);

  if (isTable) {
    for (const key of keys) if (/^(by|keyby)$/.test(key.keyword)) give(key, "groups");
    const on = keys.find(({ keyword }) => keyword === "on");
    if (on) {
      give(on, "keys");
      give(rows, "table");
      give(
        keys.find(({ keyword }) => keyword === "nomatch"),
        "how",
      );
      return { ...make({ does: "join", ...(updates(columns?.syntax) && { effect: "mutates" }) }), joins: joinOf(keys) };
    }
    if (columns?.syntax && updates(columns.syntax)) {
      const made = columnsSetBy(columns.syntax, keyOf);
      const others = keys.filter((key) => key !== columns);
      return made ? make({ table: "add", effect: "mutates" }, [...others, ...made]) : make({ effect: "mutates" });
    }
    if (selects() && !isTarget) give(rows, "rows");
    const call = make(columns?.value ? {} : { table: "first" });
    return { ...call, isDoubtful: !usesTableSyntax(node) && !isCondition(rows?.syntax) };
  }
  if (unnamed.length === 1 && stringsOf(rows?.value)) {
    give(rows, "columns");
    return make({ table: node.value === "[[" ? "pull" : "select" });
  }
  if (node.value === "[[" || unnamed.length !== 2) return make({});
  if (selects() && !isTarget) give(rows, "rows");
  const names = stringsOf(columns?.value);
  if (names) give(columns, "columns");
  return { ...make(columns?.value && !names ? {} : { table: "first" }), isDoubtful: !isCondition(rows?.syntax) };
}

/** The `a = 1` of `a := 1` and of `` `:=`(a = 1) ``. Undefined where the names are computed. */
function columnsSetBy(update: Syntax, keyOf: (argument: Syntax) => Key): Key[] | undefined {
  const [name, value] = update.children;
  const isSimple = update.type === "operator" && name && value && /^(name|string)$/.test(name.type);
  const given = isSimple
    ? [{ ...update, type: "argument", value: name.value, children: [value] }]
    : update.type === "call" && update.children.slice(1);
  return given
    ? given.map((argument) => ({ ...keyOf({ ...argument, value: "" }), keyword: argument.value, role: "new" }))
    : undefined;
}

function joinOf(keys: Key[]): string | undefined {
  if (keys.some(({ syntax }) => updates(syntax))) return "update";
  if (keys[0]?.syntax?.value === "!") return "anti";
  const unmatched = keys.find(({ keyword }) => keyword === "nomatch")?.syntax?.value ?? "NA";
  return unmatched === "NA" ? "right" : /^(NULL|0L?)$/.test(unmatched) ? "inner" : undefined;
}

/** `names(d)[names(d) == "old"] <- "new"`, as the assignment to `d` that it is. */
export function renamingIn(node: Syntax, scope: Scope): Pick<Assignment, "target" | "value"> | undefined {
  const [target, fresh] = node.children;
  const [names, key] = target?.type === "index" ? target.children : [];
  const table = /^(col)?names$/.test(calleeName(names) ?? "") ? names?.children[1]?.children[0] : undefined;
  const [left, old] = key?.children[0]?.value === "==" ? key.children[0].children : [];
  if (table?.type !== "name" || left?.shape !== names?.shape || old?.type !== "string" || fresh?.type !== "string")
    return undefined;
  const keyOf = (syntax: Syntax, role: Role): Key => ({
    ...spanOf(syntax),
    keyword: "",
    spreads: false,
    isSubject: false,
    value: lowered(syntax, scope),
    syntax,
    role,
  });
  const keys = [keyOf(old, "oldNames"), keyOf(fresh, "newNames")];
  const call = bracketsOf(node, "names<-", lowered(table, scope), keys, { table: "rename" }, CALL_RULES);
  return { target: lowered(table, scope), value: { ...call, own: spanOf(node) } };
}
