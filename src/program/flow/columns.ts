import type { Span } from "../../languages/parser.js";
import type { Role } from "../catalogue/traits.js";
import { UNKNOWN } from "../paths.js";
import type { Argument, Node } from "../tree.js";
import { itemsOf, stringOf } from "../walk.js";
import { type Cell, cellOf, cellOfAll } from "./cells.js";
import { type Context, isSureOf } from "./context.js";
import { evaluate } from "./expressions.js";
import { tableOf, type Value } from "./values.js";
import { lookUp, readMasked, whole } from "./variables.js";

interface Manner {
  isBare?: boolean;
  /** A variable has the name too. */
  isVariable?: boolean;
  /** It is picked with `$` or `[[`, which give nothing for a column that is absent. */
  isLenient?: boolean;
  /** It may name a level of the index as well. */
  mayBeIndex?: boolean;
  role?: Role;
}

/** Reads one column, and notes what would happen without it. */
export function useColumn(of: Value, name: string, node: Span, context: Context, manner: Manner = {}): Value {
  const table = tableOf(of);
  const { columns, gone, closedBy, isStrict } = table;
  // A join gives such names to the columns that both sides have.
  const known = columns.get(name) ?? columns.get(name.replace(/[._][xy]$/, ""));
  const loss = known ? undefined : (gone.get(name) ?? closedBy);
  // On a plain data frame, `d$age` finds `age_years`.
  const isPartial = manner.isLenient && !isStrict && [...columns.keys()].some((other) => other.startsWith(name));
  const mayBeIndex = manner.mayBeIndex && !table.keys && !gone.has(name);
  const isSure = isSureOf(name, context) && !context.tested.includes(UNKNOWN) && (known || !(isPartial || mayBeIndex));
  if (!manner.isVariable) {
    context.pass.columns.push({
      file: context.file,
      node,
      name,
      making: known?.making,
      loss,
      sources: known ? undefined : table.sources,
      ifAbsent: !isSure ? "may mean else" : manner.isLenient && context.needs !== "rows" ? "goes on" : "fails",
      isBare: manner.isBare ?? false,
      isKnown: known !== undefined,
      role: manner.role,
      input: table.input,
    });
  }
  const stands = known?.cell ?? (isPartial || loss ? of.cell : table.rest);
  return {
    ...known,
    cell: cellOf(stands, table.rows, table.groups, context.own),
    identity: undefined,
    columnName: name,
  };
}

/** One column of a selection. */
export interface Pick {
  name: string;
  /** The name that it gets. */
  keyword: string;
  isNegated: boolean;
  isBare: boolean;
  node: Span;
}

function textsOf({ text, items }: Value): string[] | undefined {
  const texts = items ? items.map((item) => item.text) : [text];
  return texts.every((one): one is string => one !== undefined && !one.includes(UNKNOWN) && !/^-?[\d.]+L?$/.test(one))
    ? texts
    : undefined;
}

/** The columns that some arguments name, or undefined if only a run would show them, and what decides that. */
export function selectionOf(given: Argument[], of: Value, context: Context): { picks: Pick[] | undefined; cell: Cell } {
  const cells: Cell[] = [];
  function picksIn(node: Node | undefined, keyword: string, isNegated: boolean, isMasked: boolean): Pick[] | undefined {
    if (!node) return [];
    if (node.kind === "argument") return picksIn(node.value, node.keyword, isNegated, isMasked);
    if (node.kind === "operation" && /^[-!]$/.test(node.operator) && node.operands.length === 1) {
      return picksIn(node.operands[0], keyword, !isNegated, isMasked);
    }
    const items = itemsOf(node)?.map((item) => picksIn(item, "", isNegated, isMasked));
    if (items) return items.every((item) => item !== undefined) ? items.flat() : undefined;
    const isBare = isMasked && node.kind === "variable" && !node.name.startsWith(".");
    if (isBare && (tableOf(of).columns.has(node.name) || !lookUp(node.name, context)))
      return [{ name: node.name, keyword, isNegated, isBare, node }];
    const literal = stringOf(node);
    if (literal !== undefined) return [{ name: literal, keyword, isNegated, isBare: false, node }];
    const value = evaluate(node, { ...context, mask: of, isMasked, isSure: context.isSure && !isMasked });
    cells.push(whole(value, context));
    return isBare ? undefined : textsOf(value)?.map((name) => ({ name, keyword, isNegated, isBare: false, node }));
  }
  const all = given.map(({ value, keyword, evaluation, formal }) =>
    picksIn(value, formal?.takes === "one" ? "" : keyword, false, evaluation === "masked"),
  );
  return { picks: all.every((picks) => picks !== undefined) ? all.flat() : undefined, cell: cellOfAll(cells) };
}

const WORD = /(?<![\w@.])[A-Za-z_][\w.]*(?![\w.]| *(\(|=(?!=)))/g;
const NO_COLUMN =
  /^(and|or|not|in|is|null|like|between|true|false|none|index|inf|treatment|sum|poly|diff|helmert|np\..*)$/i;

/** Reads the columns that a formula or a query names, in a string or as code, and the variables that it does. */
export function useTerms(terms: Value, of: Value, node: Span, context: Context): Cell {
  const within = { ...context, mask: of, isMasked: true };
  if (terms.terms)
    return cellOfAll([
      tableOf(of).rows,
      ...terms.terms.map(({ file, node: name, isSure }) =>
        whole(readMasked(name, { ...within, file, isSure: isSure && context.isSure }), context),
      ),
    ]);
  const { text = UNKNOWN } = terms;
  const isFormula = text.includes("~");
  if ((terms.isVague ?? true) || /`|Q\(|~ *\.|\+ *\./.test(text)) return of.cell;
  const bare = text.replace(/(["']).*?\1/g, "");
  const variables = [...bare.matchAll(/@(\w+)/g)].map(([, name = ""]) =>
    evaluate(
      { kind: "variable", start: node.start, end: node.end, name, isLocal: false },
      { ...context, isMasked: false },
    ),
  );
  const columns = (bare.match(WORD) ?? [])
    .filter((name) => !NO_COLUMN.test(name))
    .flatMap((name) => {
      const variable = isFormula && !tableOf(of).columns.has(name) ? lookUp(name, context) : undefined;
      const isSure = context.isSure && !name.includes(".");
      return [
        useColumn(
          of,
          name.replace(/\.(str|dt|is\w+|not\w+)\b.*/, ""),
          node,
          { ...context, isSure },
          { mayBeIndex: !isFormula, isVariable: variable !== undefined },
        ),
        variable ?? [],
      ].flat();
    });
  // In `a.isin(b)`, `a` is a column too.
  const owners = [...bare.matchAll(/\b(\w+)(?:\.\w+)+\(/g)].map(([, name = ""]) =>
    useColumn(of, name, node, { ...context, isSure: false }),
  );
  return cellOfAll([tableOf(of).rows, ...[...variables, ...columns, ...owners].map((value) => whole(value, context))]);
}
