import type { ParsedFile } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import type { ImportUse, Spot } from "../../program/flow/findings.js";
import { flowOf } from "../../program/flow/index.js";
import { locate } from "../../program/paths.js";
import { statementsIn } from "../../program/program.js";
import { fileLike, filesMentioning, mayHide, modulePath, type Project, submoduleName } from "../../program/project.js";
import { allOfKind, argumentsIn, stringOf } from "../../program/walk.js";
import { without } from "../../sets.js";
import type { Run } from "../runs.js";
import { formerOf, type Scene } from "../scene.js";
import type { Breakage } from "./breakage.js";
import { mayBeSetIn } from "./elsewhere.js";

// What one file takes from another: the file itself, a name in it, or an input of an app.

function lostFile(path: string, spot: Spot, { changes, pairs, movedFiles }: Scene): Breakage {
  const movedTo =
    pairs.find(({ before }) => before?.path === path)?.after?.path ?? movedFiles.find(({ from }) => from === path)?.to;
  return {
    failure: { of: "file", name: path, movedTo },
    spots: [spot],
    causes: changes.filter(({ before }) => before?.file.path === path),
  };
}

function submoduleOf({ module, name }: ImportUse, file: ParsedFile, project: Project): string | undefined {
  return name && modulePath(submoduleName(module, name), file, project);
}

/** Whether a module has a name for those who import it. */
export function mayOffer(file: ParsedFile, name: string, project: Project): boolean {
  const { variables, hidesNames } = flowOf(file, project);
  return variables.has(name) || hidesNames || variables.has("__getattr__") || mayBeSetIn(file, name, project);
}

export function lostImports({ head: flow }: Run, scene: Scene): Breakage[] {
  const { base, head, pairs } = scene;
  const sourced = flow.runs.flatMap((run) => {
    const former = formerOf(run.file, scene) ?? run.file;
    const [old, current] = [locate(run.text, former.path, base), locate(run.text, run.file.path, head)];
    return run.isSure && old?.committed && !old.guessed && !current?.committed && !head.has(old.name)
      ? lostFile(old.name, run, scene)
      : [];
  });
  const imported = flow.imports.flatMap((use): Breakage[] => {
    const { file, module, name, isSure } = use;
    const former = formerOf(file, scene) ?? file;
    const [old, path] = [modulePath(module, former, base), modulePath(module, file, head)];
    if (!isSure || !old || old === former.path || submoduleOf(use, file, head)) return [];
    if (!path)
      return head.has(old) || head.pathsIn(old.replace(/(\/__init__)?\.py$/, "")).length > 0
        ? []
        : [lostFile(old, use, scene)];
    const inner = submoduleOf(use, former, base);
    const { before, after } =
      pairs.find((pair) => pair.after?.path === path && pair.after.language === file.language) ?? {};
    const home = after ?? (inner ? fileLike(file, path, head) : undefined);
    if (!name || !home || mayOffer(home, name, head)) return [];
    if (inner) return [lostFile(inner, use, scene)];
    const causes = before
      ? flowOf(before, base).definitions.filter((one) => one.name === name && one.scope === "")
      : [];
    return causes.length > 0 ? [{ failure: { of: "name", name, isDefinedLater: false }, spots: [use], causes }] : [];
  });
  return [...sourced, ...imported];
}

/** The ids that no widget has any more, and that a server still reads. */
export function lostInputs({ changes, compared, head }: Scene): Breakage[] {
  return changes.flatMap((change) => {
    const [olds = [], news = []] = [compared.get(change)?.before, compared.get(change)?.after].map((tree) =>
      allOfKind(tree, "call").flatMap((call) => argumentsIn(call, "id").flatMap(({ value }) => stringOf(value) ?? [])),
    );
    return without(olds, news).flatMap((name): Breakage[] => {
      const files = filesMentioning([name], head, (path) => !head.isTest(path));
      const isSpelt = files.some(({ units }) =>
        units.some(({ syntax }) => nodesOf(syntax).some(({ type, value }) => type === "string" && value === name)),
      );
      const spots = files.flatMap((file) =>
        statementsIn(file, head)
          .flatMap((statement) => allOfKind(statement, "member"))
          .flatMap((node) =>
            node.name === name && node.object.kind === "variable" && node.object.name === "input" ? { file, node } : [],
          ),
      );
      return isSpelt || spots.length === 0 || mayHide(name, head)
        ? []
        : [{ failure: { of: "input", name }, spots, causes: [change] }];
    });
  });
}
