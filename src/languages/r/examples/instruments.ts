import type { InstrumentRules, Wrap } from "../../examples.js";
import type { Span } from "../../parser.js";
import { calleeName, childrenOfType, type Syntax } from "../../syntax.js";
import { isPipe } from "../normalise.js";

const QUOTING = /^(quote|bquote|substitute|expression|exprs?|quos?|missing|select|rename|across|pivot_longer)$/;

function before({ start, end }: Span, code: string): Wrap {
  return { start, end, before: `{${code}; `, after: "}" };
}

function probed(node: Syntax, above: Syntax[]): Span | undefined {
  const [parent] = above;
  const isUnsafe = above.some((item, index) => {
    const isTarget = item.type === "assign" && item.children[0] === (above[index - 1] ?? node);
    return isTarget || item.value === "~" || item.type === "parameter" || QUOTING.test(calleeName(item) ?? "");
  });
  if (isUnsafe || !/^(call|operator|index)$/.test(node.type) || /^(~|:=|!!!?)$/.test(node.value)) return undefined;
  return parent && isPipe(parent) ? { start: parent.start, end: node.end } : node;
}

export const instruments: InstrumentRules = {
  // The arms of a `switch` are its named arguments.
  isPlace: (node, parent) =>
    parent.type === "block" ||
    (calleeName(parent) === "switch" && node.type === "argument" && node.value !== "" && node.children.length > 0),
  mark: (place, id) => before((place.type === "argument" && place.children[0]) || place, `.cg_mark(${id}L)`),
  probed,
  probe: ({ start, end }, id) => ({ start, end, before: `.cg_probe(${id}L, `, after: ")" }),
  breaker({ syntax }, id) {
    const first = childrenOfType(syntax, "block")[0]?.children[0];
    return first && before(first, `if (.cg_broken == ${id}) return(NULL)`);
  },
  standIn: ({ start, end }) => ({ start, end, before: '(if (exists(".cg_stand_in")) .cg_stand_in else ', after: ")" }),
  setStandIn: (table) => `assign(".cg_stand_in", ${table}, globalenv())`,
};
