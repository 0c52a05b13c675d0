import { code } from "../../../text.js";
import { argument, argumentsOf, type Cut, oncePerFile } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { rootOf } from "./actions.js";
import { FRAME_METHODS, isBuiltIn } from "./names.js";

const LAYER = /^((geom|stat|scale|facet|coord|theme)_\w+|theme|labs|[xy]lab|ggtitle)$/;

const nodesIn = oncePerFile((file) =>
  file.chunks.flatMap((chunk) => (chunk.runs ? chunk.statements : [])).flatMap((statement) => nodesOf(statement)),
);

/** The calls of `a.b().c()`, in the order that they run. */
function callsOf(node: Syntax | undefined): Syntax[] {
  if (!node || !/^(member|index|call)$/.test(node.type)) return [];
  return [...callsOf(node.children[0]), ...(node.type === "call" ? [node] : [])];
}

/** A call without what it is called on. */
function keyOf(call: Syntax | undefined): string {
  return [calleeName(call), ...(call?.children.slice(1) ?? []).map(({ shape }) => shape)].join();
}

export function cutsIn(file: ParsedFile, before: ParsedFile | undefined): Cut[] {
  const joined = new Set(
    (before ? nodesIn(before) : []).flatMap((node) => {
      const object = node.type === "call" ? node.children[0]?.children[0] : undefined;
      return object?.type === "call" ? [keyOf(object) + keyOf(node)] : [];
    }),
  );
  const defined = new Set(
    nodesIn(file).map((node) => (/^(definition|parameter)$/.test(node.type) ? node.value : assignedName(node))),
  );
  const isUndefined = (name: string): boolean => !defined.has(name) && !file.imports.has(name) && !isBuiltIn(name);
  const sequences = [
    ...file.chunks.flatMap(({ runs, statements, form }) => (runs ? [{ statements, shows: form !== "script" }] : [])),
    ...nodesIn(file).flatMap((node) => (node.type === "block" ? [{ statements: node.children, shows: false }] : [])),
  ];
  return sequences.flatMap(({ statements, shows }) =>
    statements.flatMap((second, index): Cut[] => {
      const first = statements[index - 1];
      const value = first?.type === "assign" ? first.children.at(-1) : first;
      if (!first || !value) return [];
      const [orphan] = callsOf(termsOf(second)[0]);
      const name = calleeName(orphan);
      if (!orphan || !name) return [];
      const cut = (problem: string): Cut[] => [{ first, orphan, name, problem }];
      if (
        LAYER.test(name) &&
        name !== "theme_set" &&
        !defined.has(name) &&
        termsOf(value).some((term) => calleeName(term) === "ggplot")
      ) {
        return cut(`The plot is cut short: no ${code("+")} joins it to`);
      }
      if (!joined.has(keyOf(value) + keyOf(orphan))) return [];
      if (orphan.children[0]?.type === "name") return isUndefined(name) ? cut("The method chain is cut before") : [];
      const dropped =
        rootOf(second)?.value === assignedName(first) &&
        !(shows && index === statements.length - 1) &&
        callsOf(second).every(
          (call) => FRAME_METHODS.has(calleeName(call) ?? "") && !argument(argumentsOf(call), "inplace"),
        );
      return dropped ? cut("The method chain is cut, and nothing keeps the result of") : [];
    }),
  );
}

function termsOf(node: Syntax): Syntax[] {
  return node.type === "operator" && node.value === "+" ? node.children.flatMap(termsOf) : [node];
}
