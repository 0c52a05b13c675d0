import { code } from "../../../text.js";
import { argument, argumentsOf, type Cut, oncePerFile, runningNodes } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, calleeName, type Syntax } from "../../syntax.js";
import { rootOf } from "./actions.js";
import { FRAME_METHODS, isBuiltIn } from "./names.js";

const LAYER = /^((geom|stat|scale|facet|coord|theme)_\w+|theme|labs|[xy]lab|ggtitle)$/;

/** The calls of `a.b().c()`, in the order that they run. */
function callsOf(node: Syntax | undefined): Syntax[] {
  if (!node || !/^(member|index|call)$/.test(node.type)) return [];
  return [...callsOf(node.children[0]), ...(node.type === "call" ? [node] : [])];
}

/** A call without what it is called on. */
function keyOf(call: Syntax | undefined): string {
  return [calleeName(call), ...(call?.children.slice(1) ?? []).map(({ shape }) => shape)].join();
}

/** Each two calls that are links of one chain. */
const joinedIn = oncePerFile((file) => {
  const calls = runningNodes(file).filter((node) => node.type === "call" && objectOf(node)?.type === "call");
  return new Set(calls.map((call) => keyOf(objectOf(call)) + keyOf(call)));
});

function objectOf(call: Syntax): Syntax | undefined {
  return call.children[0]?.children[0];
}

const definedIn = oncePerFile(
  (file) =>
    new Set(
      runningNodes(file).map((node) => (/^(definition|parameter)$/.test(node.type) ? node.value : assignedName(node))),
    ),
);

export function cutsIn(file: ParsedFile, before: ParsedFile | undefined): Cut[] {
  const isUndefined = (name: string): boolean =>
    !definedIn(file).has(name) && !file.imports.has(name) && !isBuiltIn(name);
  const blocks = runningNodes(file).filter((node) => node.type === "block");
  const sequences = [
    ...file.chunks.flatMap(({ runs, statements, form }) => (runs ? [{ statements, shows: form !== "script" }] : [])),
    ...blocks.map((block) => ({ statements: block.children, shows: false })),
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
        !definedIn(file).has(name) &&
        termsOf(value).some((term) => calleeName(term) === "ggplot")
      ) {
        return cut(`The plot is cut short: no ${code("+")} joins it to`);
      }
      if (value.type !== "call") return [];
      const wasJoined = (): boolean => before !== undefined && joinedIn(before).has(keyOf(value) + keyOf(orphan));
      if (orphan.children[0]?.type === "name") {
        return wasJoined() && isUndefined(name) ? cut("The method chain is cut before") : [];
      }
      const dropped =
        rootOf(second)?.value === assignedName(first) &&
        !(shows && index === statements.length - 1) &&
        callsOf(second).every(
          (call) => FRAME_METHODS.has(calleeName(call) ?? "") && !argument(argumentsOf(call), "inplace"),
        );
      return dropped && wasJoined() ? cut("The method chain is cut, and nothing keeps the result of") : [];
    }),
  );
}

function termsOf(node: Syntax): Syntax[] {
  return node.type === "operator" && node.value === "+" ? node.children.flatMap(termsOf) : [node];
}
