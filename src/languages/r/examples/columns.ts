import { type ColumnUse, variablesIn, walk } from "../../examples.js";
import { argumentsOf, calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { isPipe } from "../normalise.js";
import { isBuiltIn, isJoin, isVerb } from "../program/catalogue.js";
import { pipedArguments } from "../program/pipes.js";

const MAKES_COLUMNS = /^(mutate|transmute|summari[sz]e|rename|select|group_by|count|transform)$/;

function stringsIn(node: Syntax | undefined): Syntax[] {
  if (node?.type === "string") return [node];
  return node && calleeName(node) === "c" ? argumentsOf(node).flatMap(({ value }) => stringsIn(value)) : [];
}

/** A verb's arguments: the tables that it works on, and the rest. */
function verbAt(call: Syntax, parent: Syntax | undefined): { tables: Syntax[]; rest: Syntax[] } | undefined {
  const name = calleeName(call) ?? "";
  if (!isVerb(name) && !/^(aggregate|nrow|na\.omit|complete\.cases)$/.test(name)) return undefined;
  const source = isPipe(parent) && parent?.children[0] !== call ? parent?.children[0] : undefined;
  const given = pipedArguments(call, source).filter(({ value }) => value?.value !== "~");
  const tables = given.slice(0, isJoin(name) ? 2 : 1).flatMap(({ value }) => value ?? []);
  return { tables, rest: call.children.slice(1).filter(({ children: [value] }) => value && !tables.includes(value)) };
}

export function tablesIn(root: Syntax): string[] {
  const tables: Syntax[] = [];
  walk(root, (node, [parent]) => {
    const [object, ...keys] = node.children;
    const isNamed = keys.some(({ children: [key] }) => key?.type === "string");
    const picks = node.type === "index" ? keys.length > 1 || isNamed : node.type === "member" && node.value === "$";
    tables.push(...(picks && object ? [object] : (verbAt(node, parent)?.tables ?? [])));
  });
  return [...new Set(tables.flatMap(({ type, value }) => (type === "name" && !value.startsWith(".") ? [value] : [])))];
}

export function columnsIn(root: Syntax, variables: ReadonlySet<string>): ColumnUse[] {
  const uses: ColumnUse[] = [];
  const made: { name: string; after: number }[] = [];
  const callees = new Set(nodesOf(root).flatMap(({ type, children }) => (type === "call" ? children.slice(0, 1) : [])));
  const bareIn = (node: Syntax): Syntax[] =>
    variablesIn(node).filter(
      (name) => !callees.has(name) && !variables.has(name.value) && !/^(\..*|_|T|F|pi)$/.test(name.value),
    );

  walk(root, (node, [parent]) => {
    const [object, ...keys] = node.children;
    const isTarget = parent?.type === "assign" && parent.children[0] === node;
    if (node.type === "index" || (node.type === "member" && node.value === "$")) {
      const named = node.type === "member" ? keys : keys.flatMap(({ children }) => stringsIn(children[0]));
      for (const { value: name } of named) {
        if (isTarget) made.push({ name, after: parent.end });
        else uses.push({ name, node, table: object?.value });
      }
      // As data.table reads them.
      for (const key of node.value === "[" ? keys : []) {
        const role = /by$/.test(key.value) ? "group" : undefined;
        const bare = bareIn(key).filter(({ value }) => !isBuiltIn(value));
        uses.push(...bare.map((name): ColumnUse => ({ name: name.value, node: name, table: object?.value, role })));
      }
    }
    const verb = verbAt(node, parent);
    const name = calleeName(node) ?? "";
    for (const argument of verb?.rest ?? []) {
      const table = verb?.tables[0]?.value;
      const groups = /^(group_by|count|add_count|distinct)$/.test(name) || /^(\.by|names_from)$/.test(argument.value);
      const role = isJoin(name) ? "join" : groups ? "group" : undefined;
      const strings = isJoin(name) && /^(by|by\.[xy]|)$/.test(argument.value) ? stringsIn(argument.children[0]) : [];
      const aliases =
        strings.length > 0 ? argumentsOf(argument.children[0] ?? argument).filter(({ keyword }) => keyword) : [];
      uses.push(
        ...[...bareIn(argument), ...strings].map((item): ColumnUse => ({ name: item.value, node: item, table, role })),
        ...aliases.map(({ keyword }): ColumnUse => ({ name: keyword, node: argument, table, role })),
      );
      if (MAKES_COLUMNS.test(name) && argument.value) made.push({ name: argument.value, after: argument.end });
      if (/_to$|^name$/.test(argument.value)) made.push({ name: argument.children[0]?.value ?? "", after: node.end });
    }
    if (verb && /^(count|add_count|tally)$/.test(name)) made.push({ name: "n", after: node.end });
  });
  return uses.filter(({ name, node }) => !made.some((column) => column.name === name && column.after <= node.start));
}
