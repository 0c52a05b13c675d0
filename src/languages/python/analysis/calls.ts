import { type Call, formalsOf, functionsOfFile, keywordIn, type Signature, storedFormula } from "../../analysis.js";
import { oncePerFile, words } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { calleeName, dottedName, nodesOf, type Syntax } from "../../syntax.js";
import { importedName } from "../imports.js";
import { isMask, maskAt } from "./masks.js";
import { signatures } from "./signatures.js";

const LIBRARIES = words("pandas geopandas numpy scipy sklearn statsmodels patsy matplotlib pylab torch xgboost");
/** A notebook or a star import may hide where these come from. */
const ALIASES = new Map(
  Object.entries({ pd: "pandas", np: "numpy", sm: "statsmodels", smf: "statsmodels", stats: "scipy" }),
);
const FORMULA = /^[\w.()]+ *~ *[\w(]/;
const FORMULA_FIRST = formalsOf("formula:formula");
const OPEN = formalsOf('file:path mode="r"');

const usesPandas = oncePerFile((file) =>
  [...file.imports.values()].some(({ module }) => /^(geo)?pandas\b/.test(module)),
);
const usesPolars = oncePerFile((file) =>
  [...file.imports.values()].some(({ module }) => /^(polars|pyspark)\b/.test(module)),
);

/** `numpy.random.seed` for `np.random.seed`, or undefined for a method or a name that is not imported. */
export function fullName(callee: Syntax, file: ParsedFile): string | undefined {
  const [head = "", ...rest] = dottedName(callee)?.split(".") ?? [];
  const library = rest.length > 0 ? ALIASES.get(head) : undefined;
  return importedName(callee, file) ?? (library && [library, ...rest].join("."));
}

export function callAt(node: Syntax, _parent: Syntax | undefined, file: ParsedFile): Call | undefined {
  if (node.type === "index") return maskAt(node);
  if (node.type === "assign") return isFormula(node.children.at(-1)) ? storedFormula(node) : undefined;
  const [callee, ...given] = node.children;
  const written = calleeName(node);
  if (!callee || !written) return undefined;
  const parts = fullName(callee, file)?.split(".");
  const name = parts?.at(-1) ?? written;
  const method = !parts && callee.type === "member" ? callee.children[1] : undefined;
  const signature = method ? signatures.get(`.${name}`) : functionOf(name, parts?.[0], given, file);
  const formals = given[0]?.value === "" && isFormula(given[0].children[0]) ? FORMULA_FIRST : [];
  const call: Call = {
    ...(signature ?? { formals }),
    node,
    title: `${name}()`,
    span: { start: (method ?? node).start, end: node.end },
    callee: method ?? callee,
    given,
  };
  const unsure = method !== undefined && !isOfFrame(name, given, file);
  return { ...call, unsure, joins: call.topic === "join" ? joinOf(call, name, file) : undefined };
}

function isFormula(node: Syntax | undefined): boolean {
  return node?.type === "string" && FORMULA.test(node.value);
}

function functionOf(
  name: string,
  library: string | undefined,
  given: Syntax[],
  file: ParsedFile,
): Signature | undefined {
  if (library)
    return signatures.get(`${library}.${name}`) ?? (LIBRARIES.has(library) ? signatures.get(name) : undefined);
  if (functionsOfFile(file).has(name) || file.imports.has(name)) return undefined;
  if (name !== "open") return signatures.get(name);
  const mode = keywordIn(given, "mode") ?? (given[1]?.value === "" ? given[1].children[0] : undefined);
  if (mode && mode.type !== "string") return { formals: OPEN };
  return { topic: /[wax+]/.test(mode?.value ?? "") ? "write" : "read", formals: OPEN };
}

/** Strings, databases and others have methods of the same names. */
function isOfFrame(name: string, given: Syntax[], file: ParsedFile): boolean {
  const first = given[0]?.children[0];
  const keyed = given.some(({ value }) => /^(how|on|left_on|left_index|[lr]suffix)$/.test(value));
  if (name === "join") return keyed;
  if (name === "merge") return keyed || usesPandas(file);
  if (name === "filter") return usesPolars(file) && isMask(first);
  if (name === "group_by") return usesPolars(file);
  if (name === "interpolate") return usesPandas(file);
  if (name !== "query") return true;
  const text =
    first && /string$/.test(first.type)
      ? nodesOf(first)
          .map((part) => part.value)
          .join(" ")
      : "";
  return /[<>]|[=!]=| in /.test(text) && !/\b(select|insert|update|delete)\s/i.test(text);
}

function joinOf({ formals, given }: Call, name: string, file: ParsedFile): string | undefined {
  if (given.some(({ value }) => value.startsWith("*"))) return undefined;
  const positional = given[formals.findIndex((formal) => formal.name === "how")];
  const how = keywordIn(given, "how") ?? (positional?.value === "" ? positional.children[0] : undefined);
  if (how)
    return how.type === "string" && /^(left|right|inner|outer|full|cross|semi|anti)$/.test(how.value)
      ? how.value
      : undefined;
  if (name === "merge") return "inner";
  // pandas joins left by default, and polars inner.
  return usesPolars(file) ? undefined : "left";
}
