import { posix } from "node:path";
import { type Access, type Connections, connectionsIn } from "../program/connections.js";
import { isSameFile, type Location, UNKNOWN } from "../program/paths.js";
import type { Project } from "../program/project.js";
import type { Feed } from "../render/guide/content.js";
import { groupBy } from "../sets.js";
import type { Source } from "./sources.js";

interface Writer {
  path: string;
  access: Access & { location: Location };
}

export function connectionsOf(sources: Source[], project: Project): Map<string, Connections> {
  return new Map(
    sources.map(({ path, files }) => {
      const all = files.map((file) => connectionsIn(file, project));
      const sorted = (names: string[]): string[] => [...new Set(names)].sort();
      const [uses, packages] = [sorted(all.flatMap((own) => own.uses)), sorted(all.flatMap((own) => own.packages))];
      return [path, { accesses: all.flatMap(({ accesses }) => accesses), uses, packages }];
    }),
  );
}

/**
 * As the code spells it, so that it is the same whether or not the file exists. What would tell of someone's machine
 * or hold a key is left off. Null if too little is known.
 */
export function nameOf({ text, location }: Access): string | null {
  if (/^\w{2,}:\/\//.test(text)) return text.replace(/(?<=:\/\/)[^/]*@/, "").replace(/[?#].*/s, "");
  if (!location && !/\.\w+$/.test(text)) return null;
  const path = posix.normalize(text.replaceAll("\\", "/")).replace(/\*+/g, UNKNOWN);
  return /^([/~]|\w:)/.test(path) ? `…/${posix.basename(path)}` : path.replace(/^(\*\/)+/, "");
}

/** Whether a name with unknown parts, as a loop makes, can be this one. */
function canBe(pattern: string, path: string): boolean {
  const [first = "", ...rest] = pattern.split(UNKNOWN);
  const last = rest.pop();
  if (last === undefined || !path.startsWith(first) || !path.endsWith(last)) return false;
  let position = first.length;
  for (const piece of rest) {
    position = path.indexOf(piece, position) + piece.length;
    if (position < first.length + piece.length) return false;
  }
  return position <= path.length - last.length && posix.dirname(pattern) === posix.dirname(path);
}

function mayMeet(a: Location, b: Location): boolean {
  return (
    isSameFile(a, b) || a.candidates.some((one) => b.candidates.some((other) => canBe(one, other) || canBe(other, one)))
  );
}

/** Scripts that run come before functions that might, and many a folder has a `data.csv` of its own. */
function likeliest(writers: Writer[], reader: string): Writer[] {
  const preferring = (some: Writer[], test: (writer: Writer) => boolean): Writer[] =>
    some.some(test) ? some.filter(test) : some;
  const isNeighbour = ({ path }: Writer): boolean => posix.dirname(path) === posix.dirname(reader);
  return preferring(
    preferring(writers, ({ access }) => access.runs),
    isNeighbour,
  );
}

export function feedsAmong(connections: Map<string, Connections>): Feed[] {
  const writers = [...connections].flatMap(([path, { accesses }]) =>
    accesses.flatMap(({ location, ...access }): Writer[] =>
      location && access.effect !== "read" ? [{ path, access: { ...access, location } }] : [],
    ),
  );
  return [...connections].flatMap(([to, { accesses, uses }]) => {
    const data = accesses.flatMap((read, index) => {
      const { effect, location } = read;
      const isOwn = accesses.slice(0, index).some((earlier) => earlier.effect !== "read" && earlier.text === read.text);
      if (effect !== "read" || !location || isOwn) return [];
      const found = writers.filter(({ path, access }) => path !== to && mayMeet(access.location, location));
      return likeliest(found, to).map(({ path }) => ({ from: path, name: nameOf(read) ?? "" }));
    });
    return [
      ...[...groupBy(data, ({ from }) => from)].map(([from, own]) => ({
        from,
        to,
        through: [...new Set(own.map(({ name }) => name))],
      })),
      ...uses.filter((from) => connections.has(from)).map((from) => ({ from, to, through: [] })),
    ];
  });
}
