import type { Cut } from "../../../program/rules.js";
import { oncePerFile, runningNodes } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { argumentsOf, assignedName, calleeName, rootOf, type Syntax } from "../../syntax.js";
import { catalogue } from "./catalogue.js";

/** It gives a new table, and leaves the one that it is called on as it was. */
function makesTable(call: Syntax): boolean {
  const { table, gives } = catalogue.library("pandas").entry(`DataFrame#${calleeName(call)}`);
  return (
    (table !== undefined || gives === "DataFrame") && !argumentsOf(call).some(({ keyword }) => keyword === "inplace")
  );
}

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
    !definedIn(file).has(name) && !file.imports.has(name) && !catalogue.library("builtins").exports(name);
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
      const cut = (what: Cut["what"]): Cut[] => [{ first, orphan, name, what }];
      if (
        LAYER.test(name) &&
        name !== "theme_set" &&
        !definedIn(file).has(name) &&
        termsOf(value).some((term) => calleeName(term) === "ggplot")
      ) {
        return cut("layer");
      }
      if (value.type !== "call") return [];
      const wasJoined = (): boolean => before !== undefined && joinedIn(before).has(keyOf(value) + keyOf(orphan));
      if (orphan.children[0]?.type === "name") {
        return wasJoined() && isUndefined(name) ? cut("chain") : [];
      }
      const dropped =
        rootOf(second)?.value === assignedName(first) &&
        !(shows && index === statements.length - 1) &&
        callsOf(second).every(makesTable);
      return dropped && wasJoined() ? cut("result") : [];
    }),
  );
}

function termsOf(node: Syntax): Syntax[] {
  return node.type === "operator" && node.value === "+" ? node.children.flatMap(termsOf) : [node];
}
