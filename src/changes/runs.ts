import { onlyDeclares } from "../languages/blocks.js";
import { languageOf } from "../languages/index.js";
import type { ParsedFile } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import type { FlowOptions } from "../program/flow/context.js";
import { type Flow, flowOf } from "../program/flow/index.js";
import { namesBoundBy } from "../program/summary.js";
import { allOfKind } from "../program/walk.js";
import { groupBy, without } from "../sets.js";
import type { StillDone } from "./facts/body.js";
import type { Match } from "./match.js";
import { linkedTo, runnersOf, takersOf } from "./reach.js";
import { formerOf, type Scene } from "./scene.js";

/** One entry point, followed in head, and in base if that is asked for. */
export interface Run {
  head: Flow;
  base(): Flow;
}

/** It imports, attaches or runs something else than before. */
function changesImports({ before, after }: Match): boolean {
  return [before, after].some(
    (unit) =>
      unit &&
      (onlyDeclares(unit) || (unit.form === "statements" && /library|require|import|source/.test(unit.syntax.shape))),
  );
}

/** The entry points at which the change could make something fail: its own files, and those that take from them. */
export function runsOf(scene: Scene): Run[] {
  const { changes, pairs, head, base, compared } = scene;
  const entries = new Set<ParsedFile>();
  const suspects = new Set<string>();
  const reimported = new Set<string>();
  const touchesTables = (change: Match): boolean =>
    [compared.get(change)?.before, compared.get(change)?.after].some((tree) =>
      allOfKind(tree, "call").some(({ entry }) => /^(add|only|select|drop|rename|summarise)$/.test(entry?.table ?? "")),
    );
  const byFile = groupBy(
    changes.flatMap((change) =>
      [change.before, change.after].flatMap((unit) => (unit ? { change, file: unit.file.host ?? unit.file } : [])),
    ),
    ({ file }) => file,
  );
  for (const { before, after } of pairs) {
    const own = [
      ...new Set([before, after].flatMap((file) => (file && byFile.get(file)) ?? []).map(({ change }) => change)),
    ];
    const home = after ?? before;
    if (own.length === 0 || !home) continue;
    const kept = own.flatMap((change) =>
      change.after?.file === after && change.after?.chunk.runs ? namesBoundBy(change.after) : [],
    );
    const lost = without(
      own.flatMap((change) => (change.before?.file === before ? namesBoundBy(change.before) : [])),
      kept,
    );
    const isGone = before !== undefined && !head.has(before.path);
    if (own.some(changesImports)) reimported.add(home.path);
    const handedOn = own.filter(touchesTables).flatMap((change) => namesBoundBy(change.after));
    const takers = [
      ...lost.flatMap((name) => takersOf(name, before ?? home, head)),
      ...handedOn.flatMap((name) =>
        takersOf(name, home, head, (path) => !head.isTest(path) && !home.language.program.isInPackage(path, head)),
      ),
    ];
    const linked = isGone ? linkedTo(before, head).flatMap(head.filesAt) : [];
    for (const name of lost) suspects.add(name);
    for (const file of [...(after ? [after] : []), ...takers, ...linked, ...runnersOf(home, head)]) entries.add(file);
  }
  for (const { from } of scene.movedFiles) {
    for (const words of languageOf(from)?.program.mentionsOf(from) ?? [])
      for (const file of head.mentioning(words).flatMap(head.filesAt)) entries.add(file);
  }

  const changedPaths = new Set(pairs.flatMap(({ before, after }) => [before?.path, after?.path]));
  const changedLines = groupBy(
    changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()),
    ({ file }) => file,
  );
  const options: FlowOptions = {
    enters: (path) => changedPaths.has(path),
    inspects({ file, node }, { files: [entry] }) {
      if (file !== entry) return false;
      const isChanged = changedLines
        .get(file)
        ?.some(({ syntax }) => syntax.start < node.end && node.start < syntax.end);
      return (
        isChanged ||
        reimported.has(file.path) ||
        (suspects.size > 0 && nodesOf(node.written).some(({ value }) => suspects.has(value)))
      );
    },
  };
  return [...entries].map((entry) => {
    let former: Flow | undefined;
    return {
      head: flowOf(entry, head, options),
      base() {
        // A new file is followed among the old ones.
        former ??= flowOf(formerOf(entry, scene) ?? entry, base, options);
        return former;
      },
    };
  });
}

/** A file that one version reads or writes in this unit, the other may in a helper. */
export function stillDoneIn({ unit }: Match, runs: Run[]): StillDone {
  return (call, isAdded) => {
    const run = /^(read|write|figure)$/.test(call.entry?.does ?? "")
      ? runs.find(({ head }) => head.entry.path === unit.file.path)
      : undefined;
    if (!run) return false;
    const [own, other] = isAdded ? [run.head, run.base()] : [run.base(), run.head];
    const texts = own.accesses.filter(
      ({ node }) => node.written === call.written || (node.start === call.start && node.end === call.end),
    );
    return (
      texts.length > 0 &&
      texts.every(({ text, effect }) =>
        other.accesses.some((access) => access.effect === effect && access.text === text),
      )
    );
  };
}
