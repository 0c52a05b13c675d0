import { posix } from "node:path";
import { locate, UNKNOWN } from "../../../program/paths.js";
import { fileLike, type Project } from "../../../program/project.js";
import { runningNodes } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { argumentsOf, calleeName, nodesOf, type Syntax } from "../../syntax.js";
import { importsOf } from "../imports.js";
import { catalogue, describedAs } from "./catalogue.js";

/** What a script puts within reach as it runs, each from an offset on. */
export interface SearchPath {
  /** In the order in which they are attached. */
  packages: { name: string; at: number }[];
  sourced: { file: ParsedFile; at: number }[];
}

/** It stands for the packages that only a run would show. */
export const ANY_PACKAGE = "";
const ATTACHERS = /^(library|require)$/;

function stringsIn(root: Syntax | undefined): string[] {
  return root ? nodesOf(root).flatMap(({ type, value }) => (type === "string" ? [value] : [])) : [];
}

function packagesAttachedBy(call: Syntax): string[] {
  const name = calleeName(call) ?? "";
  const given = argumentsOf(call);
  const handsOn = given.some(({ value }) => value?.type === "name" && ATTACHERS.test(value.value));
  if (handsOn || /^conflicts?_prefer/.test(name)) return [ANY_PACKAGE];
  if (describedAs(name)?.effect !== "attaches") return [];
  if (name === "tar_option_set") return stringsIn(given.find(({ keyword }) => keyword === "packages")?.value);
  const named = importsOf(call).map(({ module }) => module);
  const isPartial = given.some(({ keyword }) => /^(exclude|include\.only|char)$/.test(keyword));
  return isPartial || named.length === 0 ? [ANY_PACKAGE] : named;
}

/** Undefined if they cannot be told without a run. */
function pathsRunBy(call: Syntax, { path }: ParsedFile, project: Project): string[] | undefined {
  const first = argumentsOf(call)[0]?.value;
  const text = first?.type === "string" ? first.value : [UNKNOWN, ...stringsIn(first)].join("/");
  const inFolder = project.pathsIn(posix.join(posix.dirname(path), first ? text : "R"));
  if (inFolder.length > 0) return inFolder.filter((other) => /\.r$/i.test(other));
  const location = locate(text, path, project);
  return location?.committed ? [location.name] : undefined;
}

export function searchPathOf(script: ParsedFile, project: Project): SearchPath {
  const found: SearchPath = { packages: [], sourced: [] };
  const seen = new Set([script.path]);
  function attach(name: string, at: number): void {
    if (name !== ANY_PACKAGE && found.packages.some((other) => other.name === name)) return;
    const place = found.packages.push({ name, at }) - 1;
    const brought = catalogue.library(name).listing()?.attaches ?? [];
    for (const other of brought) attach(other, at);
    // It is attached after the packages that it depends on.
    found.packages.push(...found.packages.splice(place, 1));
  }
  function run(path: string, at: number): void {
    if (seen.has(path)) return;
    seen.add(path);
    const file = fileLike(script, path, project);
    if (!file) attach(ANY_PACKAGE, at);
    else {
      found.sourced.push({ file, at });
      visit(file, at);
    }
  }
  function visit(file: ParsedFile, from?: number): void {
    if (!/library|require|source|p_load|tar_option|conflict/.test(file.source.text)) return;
    for (const node of runningNodes(file)) {
      if (node.type !== "call") continue;
      const at = from ?? node.start;
      for (const name of packagesAttachedBy(node)) attach(name, at);
      if (describedAs(calleeName(node) ?? "")?.effect !== "runs") continue;
      const paths = pathsRunBy(node, file, project);
      if (!paths) attach(ANY_PACKAGE, at);
      for (const path of paths ?? []) run(path, at);
    }
  }
  for (const folder of new Set([".", posix.dirname(script.path)])) {
    const profile = project.textOf(posix.join(folder, ".Rprofile")) ?? "";
    if (/^[^#\n]*\b(library|require|source)\((?!"renv\/)/m.test(profile)) attach(ANY_PACKAGE, -1);
  }
  for (const interlude of script.interludes) {
    const location = "child" in interlude && locate(interlude.child, script.path, project);
    if (location) run(location.name, script.source.lineStarts[interlude.line - 1] ?? 0);
  }
  visit(script);
  return found;
}
