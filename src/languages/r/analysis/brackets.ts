import { type Call, formalsOf, keywordIn, nodesOfFile } from "../../analysis.js";
import { oncePerFile } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, calleeName, type Syntax } from "../../syntax.js";
import { isCondition } from "./conditions.js";

const MAKES_TABLE = /^(fread|data\.table|as\.data\.table|setDT)$/;
const SELECTION = formalsOf("i:rows j by:groups * keyby:groups");
const OTHER = formalsOf("* by:groups keyby:groups");
const JOIN = formalsOf("i:table j * on:keys nomatch:how by");

function usesTableSyntax(index: Syntax): boolean {
  return index.children.slice(1).some(({ value: keyword, children: [value] }) => {
    const special = value?.value === ":=" || value?.value === ".N" || /^(\.|:=)$/.test(calleeName(value) ?? "");
    return special || /^(by|keyby|on)$/.test(keyword);
  });
}

/** The variables that hold a data.table, where `d[age > 18]` picks rows and not the items of a vector. */
const tablesOf = oncePerFile((file) => {
  const tables = new Set<string>();
  const isTable = (node: Syntax | undefined): boolean =>
    node?.type === "index" ? node.children.length === 2 && isTable(node.children[0]) : tables.has(node?.value ?? "");
  for (const node of nodesOfFile(file)) {
    const [first, second] = node.children;
    const made = node.type === "assign" && (MAKES_TABLE.test(calleeName(second) ?? "") || isTable(second));
    const converted = calleeName(node) === "setDT" ? second?.children[0] : undefined;
    const holder = made || (node.type === "index" && usesTableSyntax(node)) ? first : converted;
    if (holder?.type === "name") tables.add(holder.value);
  }
  return tables;
});

const variablesOf = oncePerFile(
  (file) =>
    new Set(
      nodesOfFile(file).flatMap((node) => {
        if (node.type === "for_statement") return node.children[0]?.value ?? [];
        return node.type === "parameter" ? node.value : (assignedName(node) ?? []);
      }),
    ),
);

/** With data.table loaded, a name in the test that the file never defines is a column. */
function testsColumn(object: Syntax, rows: Syntax | undefined, file: ParsedFile): boolean {
  if (!file.imports.has("* data.table") || !isCondition(rows)) return false;
  let tested = rows;
  while (tested?.type === "operator") tested = tested.children[0];
  return tested?.type === "name" && tested.shape !== object.shape && !variablesOf(file).has(tested.value);
}

/** `d[rows, columns]`, and data.table's `d[i, j, by]`. */
export function bracketsAt(node: Syntax, file: ParsedFile): Call | undefined {
  const [object, ...given] = node.children;
  if (!object || node.value !== "[") return undefined;
  const unnamed = given.filter((argument) => argument.value === "");
  const [rows, columns] = unnamed.map((argument) => argument.children[0]);
  const special = usesTableSyntax(node);
  const origin = object.type === "index" ? object.children[0] : object;
  const chained = object.type === "index" && usesTableSyntax(object);
  const isTable =
    special || chained || MAKES_TABLE.test(calleeName(origin) ?? "") || tablesOf(file).has(origin?.value ?? "");
  if (!isTable && !testsColumn(object, rows, file) && unnamed.length !== 2) return undefined;

  const call = { node, title: "[", span: node, callee: undefined, given };
  const updates = columns?.value === ":=" || calleeName(columns) === ":=";
  if (keywordIn(given, "on")) {
    return { ...call, topic: "join", formals: JOIN, joins: updates ? "update" : joinOf(rows, given) };
  }
  const selects = !updates && (!rows || rows.type === "name" || isCondition(rows));
  return { ...call, formals: selects ? SELECTION : OTHER, unsure: !special && !isCondition(rows) };
}

function joinOf(table: Syntax | undefined, given: Syntax[]): string | undefined {
  if (table?.value === "!") return "anti";
  const unmatched = keywordIn(given, "nomatch")?.value ?? "NA";
  if (unmatched === "NA") return "right";
  return /^(NULL|0L?)$/.test(unmatched) ? "inner" : undefined;
}
