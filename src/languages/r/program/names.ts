import type { Project } from "../../../program/project.js";
import type { Names, Origin } from "../../../program/rules.js";
import type { Call } from "../../../program/tree.js";
import { groupBy } from "../../../sets.js";
import { words } from "../../../text.js";
import { oncePerFile, statementsOf } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, type Syntax } from "../../syntax.js";
import { catalogue, DEFAULT_PACKAGES, describedAs } from "./catalogue.js";
import { lower } from "./lower.js";
import { namespaceAround } from "./packages.js";
import { ANY_PACKAGE, searchPathOf } from "./search-path.js";

/** What a name that is called means: a library's function, or the repository's own, with its code if that is at hand. */
export type Callee = Pick<Call, "entry" | "certainty"> & { definition?: Syntax };

/** What lowering asks about a file's top level. */
export interface TopLevel {
  file: ParsedFile;
  calleeOf(name: string, at: number): Callee;
  originOf: Names["originOf"];
  assigns(name: string): boolean;
}

/** What knitr, Shiny, Snakemake, magrittr, rlang and data.table put in scope. */
const SUPPLIED = words(
  "params snakemake input output session . .x .y .data .env .N .SD .I .GRP .BY .Generic .Random.seed",
);
/** The names that a scope binds, each with the values that it gives them. Functions in it are scopes of their own. */
export function bindingsIn(roots: Syntax[]): Map<string, Syntax[]> {
  const found: [string, Syntax][] = [];
  function visit(node: Syntax): void {
    const [first, value] = node.children;
    const name = node.type === "for_statement" ? first?.value : node.value === "<-" ? assignedName(node) : undefined;
    if (name) found.push([name, first?.type === "name" && node.type === "assign" && value ? lastValueOf(value) : node]);
    if (node.type !== "function") for (const child of node.children) visit(child);
  }
  for (const root of roots) visit(root);
  return new Map([...groupBy(found, ([name]) => name)].map(([name, pairs]) => [name, pairs.map(([, value]) => value)]));
}

function lastValueOf(node: Syntax): Syntax {
  return node.type === "assign" && node.children[1] ? lastValueOf(node.children[1]) : node;
}

/** R passes over other values when it looks for a function, so `c <- 3` does not hide `c()`. */
export function isFunction({ type, value }: Syntax): boolean {
  return type === "function" || (type === "member" && value.startsWith("::"));
}

const topBindingsOf = oncePerFile((file) => bindingsIn(statementsOf(file)));

export function namesIn(file: ParsedFile, project: Project): Names {
  const { packages, sourced } = searchPathOf(file, project);
  const namespace = namespaceAround(file.path, project);
  const imported = (namespace?.whole ?? []).map((name) => ({ name, at: -1 }));
  const searched = [...imported, ...packages].reverse();

  const answers = new Map<string, ReturnType<typeof searchAnew>>();

  /** The package that supplies a name, and the unlisted ones that are searched before it. */
  function search(name: string, at: number): ReturnType<typeof searchAnew> {
    const key = `${searched.findIndex((one) => one.at < at)} ${name}`;
    const answer = answers.get(key) ?? searchAnew(name, at);
    answers.set(key, answer);
    return answer;
  }

  function searchAnew(name: string, at: number): { library: string | undefined; unlisted: string[] } {
    const chosen = namespace?.imports.get(name);
    if (chosen) return { library: chosen, unlisted: [] };
    const unlisted: string[] = [];
    for (const { name: library } of searched.filter((one) => one.at < at)) {
      if (library !== ANY_PACKAGE && catalogue.library(library).exports(name)) return { library, unlisted };
      if (!catalogue.library(library).listing()) unlisted.push(library);
    }
    return { library: DEFAULT_PACKAGES.find((library) => catalogue.library(library).exports(name)), unlisted };
  }

  function siblingWith(name: string, at: number, isCalled: boolean): string | undefined {
    const home = namespace?.homes.get(name)?.at(-1);
    if (!home || home === file.path) return undefined;
    // As in one file, `data <- read.csv(path)` does not hide `data()`.
    return isCalled && !namespace?.functions.has(name) && search(name, at).library ? undefined : home;
  }

  function originOf(name: string, at: number, isCalled: boolean): Origin | undefined {
    const path = siblingWith(name, at, isCalled);
    if (path) return { from: "sibling", path };
    if (SUPPLIED.has(name) || (!isCalled && namespace?.hasData(name))) return { from: "outside" };
    const { library, unlisted } = search(name, at);
    if (library) return { from: "library", library, isAttached: !DEFAULT_PACKAGES.includes(library), unlisted };
    return unlisted.length > 0 ? { from: "unknown", unlisted } : undefined;
  }

  function calleeOf(name: string, at: number): Callee {
    const own = [...sourced.filter((one) => one.at < at).map((one) => one.file), file].flatMap((home) =>
      (topBindingsOf(home).get(name) ?? []).filter((value) => isFunction(value) && (home !== file || value.end <= at)),
    );
    const [prefix, alias] = own.at(-1)?.type === "member" ? (own.at(-1)?.children ?? []) : [];
    if (prefix && alias) return { entry: catalogue.library(prefix.value).entry(alias.value), certainty: "sure" };
    if (own.length > 0 || siblingWith(name, at, true))
      return { entry: undefined, certainty: "sure", definition: own.at(-1) };
    const { library, unlisted } = search(name, at);
    const entry = library ? catalogue.library(library).entry(name) : undefined;
    if (entry) return { entry, certainty: unlisted.length > 0 ? "unknown package" : "sure" };
    return {
      entry: topBindingsOf(file).has(name) && !describedAs(name)?.does ? undefined : describedAs(name),
      certainty: "guess",
    };
  }

  const assigns = (name: string): boolean =>
    [file, ...sourced.map((one) => one.file)].some((home) => topBindingsOf(home).has(name));
  const top: TopLevel = { file, calleeOf, originOf, assigns };
  function meaningOf(name: string): ReturnType<Names["meaningOf"]> {
    const { entry, certainty } = calleeOf(name, Number.POSITIVE_INFINITY);
    if (certainty === "guess") return undefined;
    return entry ? { library: entry.library, name: entry.name, isSure: certainty === "sure" } : "own";
  }
  return { originOf, meaningOf, lower: (code, options = {}) => lower(code, top, options) };
}
