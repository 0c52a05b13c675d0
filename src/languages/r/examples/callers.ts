import { posix } from "node:path";
import { fileLike, filesMentioning, type Project } from "../../../program/project.js";
import { distinct } from "../../../sets.js";
import { type Lent, namesIn } from "../../examples.js";
import { runningNodes, statementsOf } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { argumentsOf, assignedName, calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { importsOf } from "../imports.js";
import { catalogue, isBuiltIn } from "../program/catalogue.js";
import { searchPathOf } from "../program/search-path.js";

// R's scripts share one workspace, so a file of helpers seldom attaches what it uses: whoever sources it does.

const MOST = { callers: 12, siblings: 12 };
const PACKAGE_NAME = /^[A-Za-z][A-Za-z\d.]*$/;
const ATTACHERS = /^(library|require|p_load|shelf)$/;

function stringsIn(root: Syntax): string[] {
  return nodesOf(root).flatMap(({ type, value }) => (type === "string" ? [value] : []));
}

function functionsIn({ units }: ParsedFile): string[] {
  return units.flatMap(({ form, owner, name }) => (form === "function" ? (owner ?? name) : []));
}

/** With the functions that are handed to `lapply()` and its like. */
function calledIn(file: ParsedFile): string[] {
  return runningNodes(file).flatMap((node) => {
    const [callee] = node.children;
    if (node.type !== "call" || callee?.type !== "name") return [];
    const handed = /apply$|^map/.test(callee.value) ? argumentsOf(node)[1]?.value : undefined;
    return handed?.type === "name" ? [callee.value, handed.value] : [callee.value];
  });
}

/** As in `lapply(list.files("R", full.names = TRUE), source)`. */
function sourcesFolderOf(file: ParsedFile, caller: ParsedFile): boolean {
  const folder = posix.dirname(file.path);
  const names = new Set(runningNodes(caller).flatMap(({ type, value }) => (type === "name" ? [value] : [])));
  const lists = ["list.files", "dir", "dir_ls", "Sys.glob"].some((name) => names.has(name));
  const steps = statementsOf(caller).flatMap((statement) => stringsIn(statement).flatMap((text) => text.split("/")));
  return ((lists && names.has("source")) || names.has("tar_source")) && steps.includes(posix.basename(folder));
}

/** Shiny runs `global.R` before the rest of an app, and sources the app's `R/`. */
function appsOf(file: ParsedFile, project: Project): ParsedFile[] {
  const folder = posix.dirname(file.path);
  const paths =
    posix.basename(folder) === "R"
      ? ["global.R", "app.R", "ui.R", "server.R"].map((name) => posix.join(folder, "..", name))
      : /^(ui|server)\.R$/.test(posix.basename(file.path))
        ? [posix.join(folder, "global.R")]
        : [];
  return paths.flatMap((path) => fileLike(file, path, project) ?? []);
}

/** The scripts that run this one. If none is known to, those that call its functions must have run it somehow. */
function callersOf(file: ParsedFile, project: Project): ParsedFile[] {
  const mentioning = (words: string[]): ParsedFile[] =>
    [...new Set(words.flatMap((word) => filesMentioning([word], project)))].filter(
      ({ path, language }) => path !== file.path && language === file.language,
    );
  const runners = mentioning([posix.basename(file.path), "tar_source", "list.files", "dir_ls", "Sys.glob"]).filter(
    (other) =>
      sourcesFolderOf(file, other) || searchPathOf(other, project).sourced.some((one) => one.file.path === file.path),
  );
  const own = functionsIn(file);
  const calls = (other: ParsedFile): boolean =>
    calledIn(other).some((name) => own.includes(name) && !functionsIn(other).includes(name));
  const known = [...runners, ...appsOf(file, project)];
  const rank = (other: ParsedFile): number => 2 * Number(project.isTest(other.path)) + Number(!calls(other));
  const isKnown = known.some(({ path }) => !project.isTest(path));
  return (isKnown ? known : [...known, ...mentioning(own).filter(calls)]).sort((a, b) => rank(a) - rank(b));
}

/** Those that are named as text: in a vector that a loop attaches, or in a target's `packages`. */
function listedIn(file: ParsedFile): string[] {
  const statements = statementsOf(file);
  const attaches = (statement: Syntax): boolean =>
    nodesOf(statement).some(({ type, value }) => type === "name" && ATTACHERS.test(value));
  const loaders = statements.filter(attaches).flatMap((statement) => assignedName(statement) ?? []);
  const lists = [
    ...statements.filter(
      (statement) =>
        (attaches(statement) && nodesOf(statement).every((node) => importsOf(node).length === 0)) ||
        loaders.includes(calleeName(statement) ?? ""),
    ),
    ...runningNodes(file)
      .filter((node) => calleeName(node)?.startsWith("tar_"))
      .flatMap((call) => argumentsOf(call).flatMap(({ keyword, value }) => (keyword === "packages" && value) || [])),
  ];
  const variables = lists.flatMap(namesIn);
  const assigned = statements.filter((statement) => variables.includes(assignedName(statement) ?? ""));
  return [...assigned, ...lists].flatMap(stringsIn);
}

/** In the order in which they are attached. */
function packagesOf(script: ParsedFile, project: Project): string[] {
  const { packages, sourced } = searchPathOf(script, project);
  const profile = [".", posix.dirname(script.path)].map((folder) => project.textOf(posix.join(folder, ".Rprofile")));
  const atStart = profile.join("\n").matchAll(/^[^#\n]*\b(?:library|require)\(["']?([\w.]+)/gm);
  const listed = [...sourced.map(({ file }) => file), script].flatMap(listedIn);
  const more = [...[...atStart].map(([, name = ""]) => name), ...listed]
    .filter((name) => PACKAGE_NAME.test(name))
    .flatMap((name) => [...(catalogue.library(name).listing()?.attaches ?? []), name]);
  const named = packages.map(({ name }) => name).filter((name) => PACKAGE_NAME.test(name));
  return [...new Set([...more.filter((name) => !named.includes(name)), ...named])];
}

/** The other files of helpers that define what these call, and what those call in turn. */
function siblingsOf(own: ParsedFile[], others: ParsedFile[]): ParsedFile[] {
  const found = [...own];
  for (const script of found) {
    for (const name of new Set(calledIn(script))) {
      const defines = (file: ParsedFile): boolean => functionsIn(file).includes(name);
      const home = found.some(defines) ? undefined : others.find(defines);
      if (home && found.length < own.length + MOST.siblings) found.push(home);
    }
  }
  return found.slice(own.length).reverse();
}

/** Those that the scripts use. A package that the catalogue does not list may hold whatever no other does. */
function neededBy(scripts: ParsedFile[], packages: string[]): string[] {
  const nodes = scripts.flatMap(runningNodes);
  const attached = nodes.flatMap((node) => (ATTACHERS.test(calleeName(node) ?? "") ? importsOf(node) : []));
  const own = attached.flatMap(({ module }) => (PACKAGE_NAME.test(module) ? module : []));
  const brought = own.flatMap((name) => [name, ...(catalogue.library(name).listing()?.attaches ?? [])]);
  const operators = scripts.flatMap(({ source }) => source.text.match(/%[^%\s"']*%|:=/g) ?? []);
  const used = [...new Set([...nodes.flatMap(({ type, value }) => (type === "name" ? [value] : [])), ...operators])];
  const defined = new Set(nodes.map((node) => (node.type === "parameter" ? node.value : assignedName(node))));
  const hasUnknown = [...new Set([...scripts.flatMap(calledIn), ...operators])].some(
    (name) =>
      !defined.has(name) &&
      !isBuiltIn(name) &&
      ![...packages, ...brought].some((other) => catalogue.library(other).exports(name)),
  );
  return packages.filter((name) => {
    const library = catalogue.library(name);
    const isUsed = used.some((word) => library.exports(word)) || (hasUnknown && !library.listing());
    return isUsed && !brought.includes(name);
  });
}

export function lentTo(file: ParsedFile, own: ParsedFile[], project: Project): Lent {
  const chain = [file];
  for (const script of chain) {
    if (chain.length > MOST.callers) break;
    chain.push(...callersOf(script, project).filter((caller) => !chain.some(({ path }) => path === caller.path)));
  }
  const callers = chain.slice(1, MOST.callers + 1);
  const isFolderRun = appsOf(file, project).length > 0 || callers.some((caller) => sourcesFolderOf(file, caller));
  const scripts = siblingsOf(own, [
    ...callers.flatMap((caller) => searchPathOf(caller, project).sourced.map((one) => one.file)),
    ...(isFolderRun ? project.pathsIn(posix.dirname(file.path)) : []).flatMap(
      (path) => fileLike(file, path, project) ?? [],
    ),
    ...callers.filter(({ path }) => !project.isTest(path)),
  ]);
  // What is attached last masks the rest, so the nearest caller's packages go there.
  const nearestFirst = [file, ...callers].flatMap((script) => packagesOf(script, project).reverse());
  const packages = distinct(nearestFirst, String).reverse();
  return { scripts, imports: neededBy([...scripts, ...own], packages).map((name) => `library(${name})`) };
}
