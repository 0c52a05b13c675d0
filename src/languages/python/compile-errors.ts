// What Python's compiler refuses, though it fits the grammar.

import { type RawNode, rawField } from "../parser.js";

/** What the code around a statement lets it do. */
interface Within {
  mayReturn: boolean;
  mayBreak: boolean;
}

function repeated(names: (RawNode | undefined)[], text: string): RawNode | undefined {
  const seen = new Set<string>();
  return names.find((name) => name && seen.size === seen.add(text.slice(name.start, name.end)).size);
}

function misplacedArgument({ children }: RawNode, text: string): RawNode | undefined {
  const given = children.filter(({ named }) => named);
  const keywords = given.findIndex(({ type }) => type === "keyword_argument" || type === "dictionary_splat");
  if (keywords < 0) return undefined;
  const later = given.slice(keywords);
  return (
    later.find(({ type }) => !/^(keyword_argument|dictionary_splat|list_splat)$/.test(type)) ??
    repeated(
      later.map((one) => (one.type === "keyword_argument" ? rawField(one, "name") : undefined)),
      text,
    )
  );
}

function misplacedParameter({ children }: RawNode, text: string): RawNode | undefined {
  const all = children.filter(({ named }) => named);
  const nameOf = (node: RawNode): RawNode | undefined =>
    node.type === "identifier" ? node : node.children.filter(({ named }) => named).map(nameOf)[0];
  const star = all.findIndex(({ start }) => text[start] === "*");
  const positional = (star < 0 ? all : all.slice(0, star)).filter(({ type }) => type !== "positional_separator");
  const hasDefault = ({ type }: RawNode): boolean => type.endsWith("default_parameter");
  const optional = positional.findIndex(hasDefault);
  return (
    (optional < 0 ? undefined : positional.slice(optional).find((one) => !hasDefault(one))) ??
    repeated(all.map(nameOf), text)
  );
}

/** The offset of the first such error. */
export function compileError(
  node: RawNode,
  text: string,
  within: Within = { mayReturn: false, mayBreak: false },
): number | undefined {
  const { type, children } = node;
  if (children.length === 0) return undefined;
  if (type === "return_statement" && !within.mayReturn) return node.start;
  if ((type === "break_statement" || type === "continue_statement") && !within.mayBreak) return node.start;
  const isParameters = type === "parameters" || type === "lambda_parameters";
  const fault =
    type === "argument_list"
      ? misplacedArgument(node, text)
      : isParameters
        ? misplacedParameter(node, text)
        : undefined;
  if (fault) return fault.start;
  for (let at = 0; at < children.length; at++) {
    const child = children[at] as RawNode;
    const error = compileError(child, text, child.field === "body" ? withinBodyOf(node, within) : within);
    if (error !== undefined) return error;
  }
  return undefined;
}

function withinBodyOf({ type }: RawNode, outer: Within): Within {
  if (type === "function_definition" || type === "class_definition")
    return { mayReturn: type === "function_definition", mayBreak: false };
  // A rule of Snakemake is read as a `with`, and its `run:` is a function.
  if (type === "with_statement") return { ...outer, mayReturn: true };
  return type === "for_statement" || type === "while_statement" ? { ...outer, mayBreak: true } : outer;
}
