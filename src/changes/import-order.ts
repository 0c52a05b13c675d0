import { statementsOf } from "../languages/files.js";
import type { ParsedFile } from "../languages/language.js";
import { calleeName, nodesOf, type Syntax } from "../languages/syntax.js";
import { namesOf, treeOf } from "../program/program.js";
import type { Project } from "../program/project.js";
import type { Node } from "../program/tree.js";
import { holds, subjectOf } from "../program/walk.js";
import { groupBy } from "../sets.js";
import { quote } from "./facts/quote.js";
import type { FilePair } from "./files.js";
import type { Finding, Scene } from "./scene.js";

// Where an import stands is no change, except where it decides what a library finds as it loads, or what a name means.

/** Comparing each import with each statement takes quadratic time. */
const MOST_IMPORTS = 100;

function isOfModule(node: Node | undefined): boolean {
  if (node?.kind === "member") return isOfModule(node.object);
  return node?.kind === "call" ? isOfModule(subjectOf(node)?.value) : node?.kind === "export";
}

/** `os.environ["A"] = "1"`, `sys.path.append(…)` or `Sys.setenv(…)`. */
function prepares(node: Node): boolean {
  if (node.kind === "assignment") return isOfModule(node.target);
  if (node.kind !== "call") return false;
  return node.entry?.isDescribed ? node.entry.effect === "configures" : isOfModule(node.callee) || isOfModule(node);
}

const importsIn = ({ language }: ParsedFile, statement: Syntax): string[] =>
  language.isDeclaration(statement)
    ? nodesOf(statement).flatMap((node) => language.importsOf(node).map(({ module }) => module))
    : [];

/** For each function that the file calls, the packages that are not known and may supply it, in their order. */
function suppliersIn(file: ParsedFile, project: Project, names: string[]): string[][] {
  const { originOf } = namesOf(file, project);
  return names.map((name) => {
    const origin = originOf(name, Number.POSITIVE_INFINITY, true);
    return origin && "unlisted" in origin ? origin.unlisted : [];
  });
}

function crossingsIn({ before, after }: Required<FilePair>, scene: Scene): Finding[] {
  const [olds, news] = [statementsOf(before), statementsOf(after)];
  const [places, twins] = [groupBy([...olds.entries()], ([, one]) => one.shape), groupBy(news, ({ shape }) => shape)];
  const kept = news.flatMap((syntax) => {
    const [place, rival] = places.get(syntax.shape) ?? [];
    return place && !rival && twins.get(syntax.shape)?.length === 1 ? { syntax, was: place[0] } : [];
  });
  if (kept.every(({ was }, at) => was > (kept[at - 1]?.was ?? -1))) return [];

  const lowered = (syntax: Syntax): Node => treeOf({ file: after, syntax }, scene.head);
  const calls = news
    .flatMap((one) => nodesOf(one))
    .filter(({ type, children }) => type === "call" && children[0]?.type === "name");
  const names = [...new Set(calls.flatMap((call) => calleeName(call) ?? []))];
  const [was, is] = [suppliersIn(before, scene.base, names), suppliersIn(after, scene.head, names)];
  const contested = new Set(
    was.flatMap((own, at) => (String(own) === String(is[at]) ? [] : [...own, ...(is[at] ?? [])])),
  );
  const isOpen = (module: string): boolean => after.imports.has(`* ${module}`);
  // Where imports name what they bind, nothing tells what a star brings.
  const mayMask = (module: string): boolean =>
    contested.has(module) || (isOpen(module) && !after.language.program.sharesWorkspace);

  const imports = kept.filter(({ syntax }) => importsIn(after, syntax).length > 0).slice(0, MOST_IMPORTS);
  for (const own of imports) {
    const isContested = importsIn(after, own.syntax).some(mayMask);
    const other = kept.find(({ syntax, was }) => {
      if (was < own.was === syntax.start < own.syntax.start) return false;
      const modules = importsIn(after, syntax);
      return modules.length > 0 ? isContested && modules.some(isOpen) : prepares(lowered(syntax));
    });
    const cause = [own, other].flatMap((one) =>
      scene.changes.filter((change) => one && change.after?.file === after && holds(change.after.syntax, one.syntax)),
    )[0];
    if (!other || !cause?.after) continue;
    const [code = "", past = ""] = [own, other].map(({ syntax }) => quote({ file: after }, lowered(syntax)));
    return [
      [cause, { type: "statementMoved", code, past: { code: past, isLater: other.syntax.start < own.syntax.start } }],
    ];
  }
  return [];
}

/** In each file, the first import that moved past code which may bear on it. */
export function movedImports(scene: Scene): Finding[] {
  const withBlocks = new Set(scene.changes.flatMap(({ after }) => (after?.form === "statements" ? after.file : [])));
  return scene.pairs.flatMap(({ before, after }) =>
    before && after && !after.host && withBlocks.has(after) ? crossingsIn({ before, after }, scene) : [],
  );
}
