import { type Call, formalsOf, functionsOfFile, keywordIn, type Signature, storedFormula } from "../../analysis.js";
import type { ParsedFile } from "../../language.js";
import { calleeName, isLiteral, type Syntax } from "../../syntax.js";
import { resolve } from "../imports.js";
import { isPipe } from "../normalise.js";
import { bracketsAt } from "./brackets.js";
import { isCondition } from "./conditions.js";
import { signatures } from "./signatures.js";

/** Packages that give common names another meaning. */
const NAMESAKES = /^(stats::filter|signal::|raster::|terra::|config::|igraph::)/;
const FORMULA_FIRST = formalsOf("formula:formula");

export function callAt(node: Syntax, parent: Syntax | undefined, file: ParsedFile): Call | undefined {
  if (node.type === "index") return bracketsAt(node, file);
  if (node.type === "assign") return isFormula(node.children[1]) ? storedFormula(node) : undefined;
  const [callee, ...given] = node.children;
  const called = node.type === "call" && callee ? resolve(callee) : undefined;
  if (!called) return undefined;
  const { name, library } = called;
  const own = library
    ? NAMESAKES.test(`${library}::${name}`)
    : callee?.type !== "name" || functionsOfFile(file).has(name);
  const placeholder = given.some(({ children: [value] }) => value?.type === "name" && /^[._]$/.test(value.value));
  const piped = isPipe(parent) && parent?.children[0] !== node && !placeholder;
  const signature = (own ? undefined : signatures.get(name)) ?? unknown(name, given, piped);
  return {
    ...signature,
    node,
    title: `${name}()`,
    span: node,
    callee,
    given,
    piped,
    joins: signature.topic === "join" ? joinOf(name, given) : undefined,
    unsure: name === "filter" && !library && smooths(given, piped),
  };
}

function isFormula(node: Syntax | undefined): boolean {
  const [outcome] = node?.children ?? [];
  const twoSided = node?.type === "operator" && node.value === "~" && node.children.length === 2;
  return twoSided && outcome !== undefined && !isLiteral(outcome) && !isCondition(outcome);
}

/** In `case_when()` and in non-linear models, `+` adds numbers and not terms. */
function unknown(name: string, given: Syntax[], piped: boolean): Signature {
  const formulas = given.filter((argument) => argument.children[0]?.value === "~");
  const [first] = given;
  const leads = !piped && formulas.length === 1 && first?.value === "" && isFormula(first.children[0]);
  return { formals: leads && !/^(case_|g?nl)/.test(name) ? FORMULA_FIRST : [] };
}

/** Without dplyr, `filter()` takes a series and its weights. */
function smooths(given: Syntax[], piped: boolean): boolean {
  const values = given.slice(piped ? 0 : 1).map((argument) => argument.children[0]);
  const weighs = (value: Syntax | undefined): boolean => /^(c|rep)$/.test(calleeName(value) ?? "");
  return !values.some(isCondition) && (!piped || values.some(weighs));
}

function joinOf(name: string, given: Syntax[]): string | undefined {
  if (name !== "merge") return name.replace("_join", "");
  const keeps = (side: string): string => (keywordIn(given, side) ?? keywordIn(given, "all"))?.value ?? "F";
  const sides = [keeps("all.x"), keeps("all.y")];
  if (!sides.every((value) => /^(T|F|TRUE|FALSE)$/.test(value))) return undefined;
  return { FF: "inner", TF: "left", FT: "right", TT: "full" }[sides.map((value) => value[0]).join("")];
}
