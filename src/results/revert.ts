import { isUtf8 } from "node:buffer";
import { diffArrays } from "diff";
import type { UnitChange } from "../changes/index.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { documentOf, isJupyter } from "../languages/document.js";
import type { Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { namesBoundBy } from "../program/summary.js";
import { groupBy, without } from "../sets.js";

// Head, with some edits taken back.

/** A changed unit, or a whole file of data or parameters. */
export interface Edit {
  /** What `causes` calls it. */
  name: string;
  path: string;
  change?: UnitChange;
}

/** Stands between the cells of a notebook, on one of the two blank lines that it has there as a script. */
const CELL_END = "\0";

/** The edits that must go back along with this one: those that use a name which it adds, or took away one that it used. */
export function withDependents(edit: Edit, edits: Edit[]): Edit[] {
  const used = (unit: Unit | undefined): Set<string> =>
    new Set(unit && nodesOf(unit.syntax).flatMap(({ type, value }) => (type === "name" ? value : [])));
  const onlyIn = (unit: Unit | undefined, other: Unit | undefined, file = other?.file): string[] =>
    without(namesBoundBy(unit), [...namesBoundBy(other), ...(file?.units.flatMap(namesBoundBy) ?? [])]);
  const fileOf = (side: "before" | "after", path: string): Unit["file"] | undefined =>
    edits.find((one) => one.path === path && one.change?.[side])?.change?.[side]?.file;
  // A script that sets a variable of that name itself does not take it from another file.
  const takes = (user: Unit | undefined, name: string, maker: Unit | undefined): boolean =>
    user?.file === maker?.file ||
    maker?.form !== "statements" ||
    !user?.file.units.some((unit) => unit.form === "statements" && namesBoundBy(unit).includes(name));
  const group = new Set([edit]);
  for (const { change, path } of group) {
    if (!change || change.keys) continue;
    const [added, needed] = [onlyIn(change.after, change.before, fileOf("before", path)), used(change.before)];
    for (const other of edits) {
      if (!other.change || other.change.keys || group.has(other)) continue;
      const { before, after } = other.change;
      const uses = used(after);
      if (
        added.some((name) => uses.has(name) && takes(after, name, change.after)) ||
        onlyIn(before, after, fileOf("after", other.path)).some(
          (name) => needed.has(name) && takes(change.before, name, before),
        )
      )
        group.add(other);
    }
  }
  return [...group];
}

/** Its code differs only in names that the file no longer has, each for one that is new to it. */
export function onlyRenames({ change }: Edit): boolean {
  if (!change?.before || !change.after) return false;
  const [olds, news] = [nodesOf(change.before.syntax), nodesOf(change.after.syntax)];
  const [oldNames, newNames] = [change.before, change.after].map(
    ({ file }) => new Set(file.units.flatMap(namesBoundBy)),
  );
  const isOnlyIn = (name: string, own?: Set<string>, other?: Set<string>): boolean =>
    !!own?.has(name) && !other?.has(name);
  return (
    olds.length === news.length &&
    olds.every(({ type, value }, at) => {
      const now = news[at];
      if (now?.type !== type) return false;
      return (
        now.value === value ||
        (type === "name" && isOnlyIn(value, oldNames, newNames) && isOnlyIn(now.value, newNames, oldNames))
      );
    })
  );
}

function linesOf(path: string, content: Buffer | undefined): string[] {
  if (!content) return [];
  const text = content.toString(isUtf8(content) ? "utf8" : "latin1").replace(/^\uFEFF/, "");
  if (!isJupyter(path)) return text.split(/\r\n?|\n/);
  const { lines, chunks } = documentOf(path, text);
  for (const { endLine } of chunks) lines[endLine] = CELL_END;
  return lines;
}

function notebookOf(lines: string[], { file }: Unit): string {
  const cells = lines
    .join("\n")
    .split(CELL_END)
    .map((source) => ({ cell_type: "code", source: source.replace(/^\n+/, "") }));
  return JSON.stringify({ metadata: { kernelspec: { language: file.language.name } }, cells });
}

/** How many of head's lines come before what was this line of base. */
function placeIn(news: string[], olds: string[], line: number): number {
  let [old, current] = [0, 0];
  for (const { added, removed, count } of diffArrays(olds, news)) {
    if (!added && old + count >= line) return current + (removed ? 0 : line - 1 - old);
    if (!added) old += count;
    if (!removed) current += count;
  }
  return current;
}

/** What puts a removed unit back: between head's units, and in a chunk of its own if its own has gone. */
function restoring(
  unit: Unit,
  olds: string[],
  news: string[],
  headUnits: Unit[],
  headChunks: Unit["chunk"][],
): { start: number; end: number; lines: string[] } {
  let at = placeIn(news, olds, unit.startLine);
  const around = headUnits.find((one) => one.form === "function" && one.startLine <= at && at < one.endLine);
  at = around?.endLine ?? at;
  const lines = olds.slice(unit.startLine - 1, unit.endLine);
  const { form, startLine, endLine } = unit.chunk;
  const isInChunk = headChunks.some((chunk) => chunk.startLine - 1 <= at && at <= chunk.endLine);
  const [opening, closing] = form === "chunk" ? [olds[startLine - 2] ?? "", olds[endLine] ?? ""] : [CELL_END, CELL_END];
  return {
    start: at,
    end: at,
    lines: isInChunk || !/^(chunk|cell)$/.test(form) ? lines : [opening, ...lines, closing],
  };
}

export async function reverted(taken: Edit[], all: Edit[], base: Snapshot, head: Snapshot): Promise<Snapshot> {
  const entries = new Map(head.entries);
  const made = new Map<Entry, Buffer>();
  const fromBase = new Set<Entry>();
  const contentOf = async (snapshot: Snapshot, path: string): Promise<Buffer | undefined> => {
    const entry = snapshot.entries.get(path);
    const [content] = entry ? await snapshot.read([entry]) : [];
    return content instanceof Buffer ? content : undefined;
  };
  const touches = ({ path, change }: Edit): string[] => [...new Set([path, change?.before?.file.path ?? path])];
  for (const [path, edits] of groupBy(
    taken.flatMap((edit) => touches(edit).map((one) => ({ edit, path: one }))),
    (one) => one.path,
  )) {
    const old = base.entries.get(path);
    if (
      all.every((edit) => taken.includes(edit) || !touches(edit).includes(path)) &&
      (old || !edits[0]?.edit.change?.before)
    ) {
      if (old) fromBase.add(entries.set(path, old).get(path) as Entry);
      else entries.delete(path);
      continue;
    }
    const content = await contentOf(head, path);
    if (!content) continue;
    const news = linesOf(path, content);
    const changes = edits.flatMap(({ edit }) => edit.change ?? []);
    const file = all.find((one) => one.change?.after?.file.path === path)?.change?.after?.file;
    const splices: ReturnType<typeof restoring>[] = [];
    for (const { before, after } of changes) {
      const olds = before ? linesOf(before.file.path, await contentOf(base, before.file.path)) : [];
      if (after?.file.path === path)
        splices.push({
          start: after.startLine - 1,
          end: after.endLine,
          lines: before ? olds.slice(before.startLine - 1, before.endLine) : [],
        });
      else if (before && !after)
        splices.push(
          restoring(before, olds, news, file?.units ?? [], file?.chunks ?? documentOf(path, content.toString()).chunks),
        );
    }
    // From the end, so that the lines above keep their numbers. A unit inside another goes back with that one.
    const outer = splices.filter(
      (one) =>
        !splices.some(
          (other) => other !== one && other.start < one.start && one.end <= other.end && one.start < other.end,
        ),
    );
    for (const { start, end, lines } of outer.reverse().sort((a, b) => b.start - a.start || b.end - a.end))
      news.splice(start, end - start, ...lines);
    const text = Buffer.from(
      isJupyter(path) && changes[0] ? notebookOf(news, changes[0].unit) : news.join("\n"),
      isUtf8(content) ? "utf8" : "latin1",
    );
    const entry: Entry = { path, type: "file", size: text.length };
    made.set(entries.set(path, entry).get(path) as Entry, text);
  }
  return {
    entries,
    async read(wanted, once) {
      const sides = groupBy(
        wanted.filter((entry) => !made.has(entry)),
        (entry) => (fromBase.has(entry) ? base : head),
      );
      const read = new Map<Entry | undefined, Buffer | Error>(made);
      for (const [side, own] of sides)
        for (const [at, content] of (await side.read(own, once)).entries()) read.set(own[at], content);
      return wanted.map((entry) => read.get(entry) as Buffer | Error);
    },
  };
}
