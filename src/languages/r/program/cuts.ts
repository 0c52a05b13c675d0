import type { Cut } from "../../../program/rules.js";
import { oncePerFile, runningNodes } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { lineAt } from "../../source.js";
import { argumentsOf, assignedName, calleeName, type Syntax } from "../../syntax.js";
import { isPipe } from "../normalise.js";
import { isBuiltIn, isJoin, isVerb } from "./catalogue.js";
import { isLayer, isSum, linksOf } from "./pipes.js";

const functionsIn = oncePerFile(
  ({ units }) => new Set(units.flatMap(({ form, name }) => (form === "function" ? name : []))),
);

/** The names that the file sets, or treats as a table: `x$a`, `x[1]`, `x %>% f()`. */
const variablesIn = oncePerFile((file) => {
  const nameIn = (node: Syntax): string | undefined => {
    if (isPipe(node) || /^(member|index|for_statement)$/.test(node.type)) return node.children[0]?.value;
    return node.type === "parameter" ? node.value : assignedName(node);
  };
  return new Set(runningNodes(file).map(nameIn));
});

export function cutsIn(file: ParsedFile, before: ParsedFile | undefined): Cut[] {
  const joined = new Set(
    (before ? runningNodes(before) : [])
      .filter(isPipe)
      .flatMap(({ children }) => children.slice(1).map((link, index) => pairOf(children[index], link))),
  );
  const sequences = [
    ...file.chunks.flatMap((chunk) => (chunk.runs ? [chunk.statements] : [])),
    ...runningNodes(file)
      .filter((node) => node.type === "block")
      .map((block) => block.children),
  ];
  return sequences.flatMap((statements) =>
    statements.flatMap((second, index) => {
      const first = statements[index - 1];
      return (first && cutBetween(first, second, file, joined)) ?? [];
    }),
  );
}

function pairOf(left: Syntax | undefined, right: Syntax): string {
  return `${left && linksOf(left).at(-1)?.shape}${right.shape}`;
}

function cutBetween(first: Syntax, second: Syntax, file: ParsedFile, joined: Set<string>): Cut | undefined {
  const value = first.type === "assign" ? first.children[1] : first;
  const [orphan] = linksOf(second);
  const name = calleeName(orphan);
  if (!value || !orphan || !name) return undefined;
  const links = linksOf(value);
  const isOwn = functionsIn(file).has(name);
  if (isLayer(orphan) && !isOwn) {
    const plots = links.some((link) => calleeName(link) === "ggplot") || (isSum(value) && links.some(isLayer));
    return plots ? { first, orphan, name, what: "plot" } : undefined;
  }
  const continues = /^(call|name|index|member)$/.test(links.at(-1)?.type ?? "");
  const isCut =
    joined.has(pairOf(value, orphan)) ||
    (continues && isVerb(name) && !isOwn && lacksTable(orphan, file, indentOf(second, file) > indentOf(first, file)));
  return isCut ? { first, orphan, name, what: "pipeline" } : undefined;
}

function indentOf(statement: Syntax, { source }: ParsedFile): number {
  return source.lines[lineAt(source, statement.start) - 1]?.search(/\S/) ?? 0;
}

function lacksTable(call: Syntax, file: ParsedFile, indented: boolean): boolean {
  const name = calleeName(call) ?? "";
  const given = argumentsOf(call);
  const tables = given.filter(({ keyword }) => /^(|\.?data|\.?tbl|df|x|y)$/.test(keyword));
  if (given.some(({ value }) => value?.value === "...")) return false;
  if (isJoin(name)) return tables.length < 2;
  const first = tables[0]?.value;
  if (name === "ggplot") return calleeName(first) === "aes" && tables.length === 1 && !tables[0]?.keyword;
  if (!first) return indented || given.length === 0 || /^(mutate|summari[sz]e|transmute|rename)$/.test(name);
  if (first.type === "operator") return /^([<>]=?|[=!]=|%in%|[&|!])$/.test(first.value) && name === "filter";
  // A name that the file never sets may be a package's data, so the layout must show the intent.
  const column = first.type === "name" && !variablesIn(file).has(first.value) && !isBuiltIn(first.value);
  return (column && indented) || calleeName(first) === "desc";
}
