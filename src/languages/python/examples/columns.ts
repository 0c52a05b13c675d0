import { words } from "../../../text.js";
import { type ColumnUse, walk } from "../../examples.js";
import { argumentsOf, calleeName, rootOf, type Syntax } from "../../syntax.js";

/** Methods of a data frame whose strings are the names of its columns. */
const NAMING = words(`groupby sort_values dropna drop_duplicates duplicated merge set_index pivot pivot_table melt drop
  value_counts nlargest nsmallest explode`);
const KEYWORDS = /^(|by|subset|on|left_on|right_on|keys|index|columns|values|id_vars|value_vars)$/;
/** Methods whose dictionaries have columns for keys. */
const KEYED = words("rename fillna astype agg");
const OWN = words("loc iloc at iat columns index shape size values empty dtypes ndim T str dt cat");
const ONLY_TABLES = words("groupby merge assign query loc columns pivot_table melt iterrows itertuples set_index");

function stringsIn(node: Syntax | undefined): Syntax[] {
  if (node?.type === "string") return [node];
  return node && /^(list|tuple)$/.test(node.type) ? node.children.flatMap(stringsIn) : [];
}

function keysOf(index: Syntax): Syntax[] {
  const isLoc = index.children[0]?.children[1]?.value === "loc";
  return index.children.slice(isLoc ? 2 : 1).flatMap(({ children }) => stringsIn(children[0]));
}

export function tablesIn(root: Syntax): string[] {
  const tables = new Set<string>();
  walk(root, (node) => {
    const [object, member] = node.children;
    const name = member?.value ?? "";
    const used =
      node.type === "index"
        ? keysOf(node).length > 0
        : node.type === "member" && (ONLY_TABLES.has(name) || NAMING.has(name));
    const start = rootOf(object);
    if (used && start?.type === "name") tables.add(start.value);
    // As in `df[df.age > 18]`.
    const masked =
      node.type === "index" && object?.type === "name" && member?.shape.includes(`(member 1:.${object.shape}`);
    if (masked) tables.add(object.value);
    for (const { value } of /^(merge|join)$/.test(calleeName(node) ?? "") ? argumentsOf(node).slice(0, 2) : []) {
      if (value?.type === "name") tables.add(value.value);
    }
  });
  return [...tables];
}

export function columnsIn(root: Syntax): ColumnUse[] {
  const tables = tablesIn(root);
  const uses: ColumnUse[] = [];
  const made: { name: string; after: number }[] = [];
  walk(root, (node, [parent]) => {
    const [object, member] = node.children;
    const table = rootOf(object)?.value;
    if (node.type === "index") {
      const isTarget = parent?.type === "assign" && parent.value === "=" && parent.children[0] === node;
      for (const { value: name } of keysOf(node)) {
        if (isTarget) made.push({ name, after: parent.end });
        else uses.push({ name, node, table });
      }
    } else if (node.type === "member" && object?.type === "name" && tables.includes(object.value) && member) {
      const isCalled = parent?.type === "call" && parent.children[0] === node;
      if (!isCalled && !OWN.has(member.value)) uses.push({ name: member.value, node, table });
    }
    const method = calleeName(node) ?? "";
    for (const { keyword, value } of method ? argumentsOf(node) : []) {
      if (!value) continue;
      const role = method === "merge" ? "join" : /^(groupby|pivot|value_counts)/.test(method) ? "group" : undefined;
      const named = NAMING.has(method) && KEYWORDS.test(keyword) ? stringsIn(value) : [];
      if (keyword && /^(agg|assign)$/.test(method)) made.push({ name: keyword, after: value.end });
      if (method === "agg" && value.type === "tuple") named.push(...stringsIn(value.children[0]));
      for (const pair of KEYED.has(method) && value.type === "dictionary" ? value.children : []) {
        named.push(...stringsIn(pair.children[0]));
        if (method === "rename") made.push({ name: pair.children.at(-1)?.value ?? "", after: pair.end });
      }
      uses.push(...named.map((item): ColumnUse => ({ name: item.value, node: item, table, role })));
      if (method !== "query" || value.type !== "string") continue;
      for (const [name] of value.value.replace(/'[^']*'|"[^"]*"/g, "").matchAll(/(?<![@\w.])[a-z_]\w*/gi)) {
        if (!/^(and|or|not|in|True|False)$/.test(name)) uses.push({ name, node: value, table });
      }
    }
  });
  return uses.filter(({ name, node }) => !made.some((column) => column.name === name && column.after <= node.end));
}
