import type { Span } from "../languages/parser.js";
import type { Syntax } from "../languages/syntax.js";
import { bind, type Formal } from "./binder.js";
import { formalsFrom } from "./catalogue/generated.js";
import type { Catalogue } from "./catalogue/index.js";
import { type Evaluation, ROLES, type Role } from "./catalogue/traits.js";
import type { Argument, Call, Lambda, Literal, Node } from "./tree.js";

/** An argument before it is bound. */
export interface Written extends Span {
  keyword: string;
  spreads: boolean;
  isSubject: boolean;
  value: Node | undefined;
  syntax: Syntax | undefined;
}

export interface CallRules {
  catalogue: Catalogue;
  /** A keyword may be the start of a formal's name. */
  abbreviates: boolean;
  /** A function gets its arguments' code, and evaluates it as it likes. */
  isLazy: boolean;
}

/** With no keyword, such an argument's code becomes the name of a column. A formula's always names its terms. */
const NAMING: ReadonlySet<Role | undefined> = new Set<Role>(["new", "named", "groups", "mapped"]);

/** As the catalogue spells a default. */
export function spellingOf({ type, value }: Literal): string {
  return type === "string" ? `"${value}"` : value;
}

function isSameValue(value: Node | undefined, fallback: string | undefined): boolean {
  if (!value || fallback === undefined) return false;
  // A family is given as its function, with or without a call.
  if (value.kind === "call")
    return value.arguments.length === 0 && value.entry !== undefined && value.name === fallback;
  if (value.kind === "variable") return !value.isLocal && value.name === fallback;
  if (value.kind !== "literal") return false;
  if (value.type !== "number") return spellingOf(value) === fallback;
  const [given, usual] = [value.value, fallback].map((text) => text.replace(/L$/, "")) as [string, string];
  // To Python, `1` and `1.0` can be a count and a share.
  return Number(given) === Number(usual) && /[.e]/.test(given) === /[.e]/.test(usual);
}

function evaluationOf(formal: Formal | undefined, role: Role | undefined): Evaluation {
  if (role && (formal?.role || role === "groups")) return ROLES[role];
  return formal && !formal.isCaptured ? "plain" : "unknown";
}

/**
 * Binds what is written to the formals, if they are known. A method's object is bound to none. `lower` gives the
 * value of an argument that has none yet.
 */
export function boundCall(
  call: Omit<Call, "kind" | "arguments" | "signature">,
  written: Written[],
  formals: Formal[] | undefined,
  rules: CallRules,
  lower?: (argument: Argument, written: Written) => Node | undefined,
): Call {
  const skipped = call.style === "function" ? 0 : 1;
  const binding = formals && bind(written.slice(skipped), formals, rules);
  // What the dots may pass as well would clash with a default that is spelt out.
  const hasDefaults = binding?.misfit?.problem !== "twice" && !written.some(({ spreads }) => spreads);
  const given = written.map((one, at): Argument => {
    const { start, end, keyword, spreads, isSubject, syntax } = one;
    const formal = binding?.formals[at - skipped];
    const role =
      at < skipped ? (call.entry?.args?.startsWith("self:path") ? "path" : "data") : roleOf(formal, keyword, rules);
    const evaluation = rules.isLazy && at >= skipped ? evaluationOf(formal, role) : "plain";
    const argument: Argument = {
      kind: "argument",
      start,
      end,
      keyword,
      spreads,
      value: undefined,
      formal,
      role,
      evaluation,
      isSubject,
      isDefault: false,
      verbatim: undefined,
    };
    const value = usualSpelling(one.value ?? lower?.(argument, one), call.entry?.synonyms);
    const isNaming =
      role === "formula" ? value?.kind === "operation" : NAMING.has(role) && (!keyword || role === "mapped");
    argument.value = value;
    argument.isDefault = hasDefaults && formal?.takes === "one" && isSameValue(value, formal.default);
    if (rules.isLazy && isNaming && value?.kind !== "literal") argument.verbatim = `${isSubject}${syntax?.shape}`;
    return argument;
  });
  return { kind: "call", ...call, arguments: given, signature: formals && binding && { formals, binding } };
}

function roleOf(formal: Formal | undefined, keyword: string, { catalogue }: CallRules): Role | undefined {
  const usual = keyword ? catalogue.roleOfKeyword(keyword) : undefined;
  // A new column may have any name, such as `path` or `seed`.
  if (/^(new|named)$/.test(formal?.role ?? "") && usual !== "groups" && usual !== "missing") return formal?.role;
  return formal?.takes === "one" && formal.role !== "unknown" ? (formal.role ?? usual) : (usual ?? formal?.role);
}

function usualSpelling(value: Node | undefined, synonyms: Record<string, string> | undefined): Node | undefined {
  const isSynonym = value?.kind === "literal" && synonyms && Object.hasOwn(synonyms, value.value);
  return isSynonym ? { ...value, value: synonyms[value.value] ?? value.value } : value;
}

/** Of a function of the repository. `captures` names the parameters whose code it may read. */
export function formalsOf({ parameters }: Lambda, captures: (name: string) => boolean = () => false): Formal[] {
  return formalsFrom(
    parameters.map(({ name, default: value }) => {
      const fallback = value && `=${value.kind === "literal" ? spellingOf(value) : ""}`;
      return `${captures(name) ? "'" : ""}${name}${fallback ?? ""}`;
    }),
  );
}
