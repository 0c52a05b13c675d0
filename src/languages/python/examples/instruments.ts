import type { InstrumentRules, Wrap } from "../../examples.js";
import type { Unit } from "../../language.js";
import { childrenOfType, nodesOf, type Syntax } from "../../syntax.js";

const PROBED = /^(call|operator|comparison_operator|index|conditional_expression|formatted_string|\w+_comprehension)$/;
const STATEMENT = /^(assign|return|raise|import|\w+_statement)$/;

function round({ start, end }: Syntax, id: number): Wrap {
  return { start, end, before: `(_cg_mark(${id}) or (`, after: "))" };
}

function mark(place: Syntax, id: number): Wrap | undefined {
  const isCompound = place.type === "definition" || childrenOfType(place, "block").length > 0;
  if (!isCompound) {
    const { start, end } = place;
    return STATEMENT.test(place.type) ? { start, end, before: `_cg_mark(${id}); `, after: "" } : round(place, id);
  }
  const head = place.children.filter(({ type }) => type !== "token");
  const tested = place.type === "for_statement" ? head[1] : head.find(({ role }) => role === "condition");
  if (tested) return round(tested, id);
  const first = nodesOf(place).find(({ type, children }) => type === "block" && children.length > 0)?.children[0];
  return first && mark(first, id);
}

function breaker({ syntax, file }: Unit, id: number): Wrap | undefined {
  const first = childrenOfType(syntax, "block")[0]?.children[0];
  if (!first) return undefined;
  const start = file.source.text.lastIndexOf("\n", first.start) + 1;
  const indent = file.source.text.slice(start, first.start).match(/^([ \t]+)\(*$/)?.[1];
  return indent ? { start, end: start, before: `${indent}if _cg_broken == ${id}: return\n`, after: "" } : undefined;
}

export const instruments: InstrumentRules = {
  isPlace: (node, parent) => parent.type === "block" || /^(elif|except|case)_clause$/.test(node.type),
  mark,
  probed(node, above) {
    const isUnsafe = [node, ...above].some((item, index) => {
      const parent = above[index];
      const isTarget = parent?.type === "assign" && parent.children[0] === item;
      return isTarget || /^(annotation|decorator|parameter|delete_statement|case_pattern)$/.test(item.type);
    });
    return PROBED.test(node.type) && !isUnsafe ? node : undefined;
  },
  probe: ({ start, end }, id) => ({ start, end, before: `_cg_probe(${id}, (`, after: "))" }),
  breaker,
  standIn: ({ start, end }) => ({
    start,
    end,
    before: '(__import__("copy").deepcopy(_cg_stand_in) if _cg_stand_in is not None else ',
    after: ")",
  }),
  setStandIn: (table) => `__import__("builtins")._cg_stand_in = ${table}`,
};
