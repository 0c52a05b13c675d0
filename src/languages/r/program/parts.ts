import type { Language } from "../../language.js";
import { argumentsOf, calleeName, dottedName, type Syntax } from "../../syntax.js";
import { describedAs } from "./catalogue.js";

const REACTIVE = /^(reactive|eventReactive|reactivePoll|reactiveFileReader)$/;
const OBSERVER = /^observe(Event)?$/;

function nameOf(node: Syntax): string | undefined {
  const [first, second] = node.children;
  const called = calleeName(node.type === "assign" ? second : node) ?? "";
  const given = argumentsOf(node)[0]?.value;
  if (node.type === "assign") {
    const isOutput = first?.type === "member" && first.children[0]?.value === "output" && second?.type !== "constant";
    return isOutput || REACTIVE.test(called) ? dottedName(first) : undefined;
  }
  if (OBSERVER.test(called)) return `${called}(${dottedName(given) ?? ""})`;
  return describedAs(called)?.effect === "declares" && given?.type === "name" ? given.value : undefined;
}

/** The targets of a plan, and the outputs, reactives and observers of a Shiny server. */
export const partsIn: Language["partsIn"] = ({ syntax, file }) => {
  const parts: ReturnType<Language["partsIn"]> = [];
  function visit(node: Syntax): void {
    const name = node === syntax ? undefined : nameOf(node);
    if (name) parts.push({ name, syntax: node });
    else for (const child of node.children) visit(child);
  }
  if (/tar_\w+\(|output\$\w+ *(<-|=) *[\w:]*render/.test(file.source.text)) visit(syntax);
  return parts;
};
