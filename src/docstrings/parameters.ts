import { type Doc, type DocEntry, type DocName, type Fault, nameRemoval } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { nodesOf, parametersOf } from "../languages/syntax.js";
import { without } from "../sets.js";
import { code } from "../text.js";

interface Mention {
  entry: DocEntry;
  old: DocName;
}

export function parameterNames(unit: Unit | undefined): string[] {
  return unit ? parametersOf(unit.syntax).map(({ name }) => name.replace(/^\*+(?=.)/, "")) : [];
}

/** As a name, a string or a keyword. */
export function isInBody(name: string, { syntax }: Unit): boolean {
  return syntax.children.slice(-1).some((body) => nodesOf(body).some(({ value }) => value === name));
}

/** Each name that `after` lacks, with the new one that stands after the same neighbour. */
export function renamesBetween(before: string[], after: string[]): Map<string, string> {
  const gapsOf = (names: string[], others: string[]): Map<string, string[]> => {
    const gaps = new Map<string, string[]>();
    let anchor = "";
    for (const name of names) {
      if (others.includes(name)) anchor = name;
      else if (gaps.has(anchor)) gaps.get(anchor)?.push(name);
      else gaps.set(anchor, [name]);
    }
    return gaps;
  };
  const added = gapsOf(after, before);
  return new Map(
    [...gapsOf(before, after)].flatMap(([anchor, olds]) => {
      const news = added.get(anchor) ?? [];
      return news.length === olds.length ? olds.map((old, index) => [old, news[index] ?? ""] as const) : [];
    }),
  );
}

/** A flag that became a number is another parameter, and the old words would be false of it. */
export function isSameKind(old: string, name: string, before: Unit | undefined, unit: Unit): boolean {
  const kindOf = (of: Unit | undefined, wanted: string): string | undefined =>
    of && parametersOf(of.syntax).find((one) => one.name === wanted)?.default?.type;
  const [was, is] = [kindOf(before, old), kindOf(unit, name)];
  return old !== "..." && name !== "..." && (!was || !is || was === is);
}

export function parameterFaults(unit: Unit, doc: Doc, before: Unit | undefined): Fault[] {
  if (doc.entries.length + doc.lacking.length === 0) return [];
  const [now, then] = [parameterNames(unit), parameterNames(before)];
  const mentions = doc.entries.flatMap((entry) => entry.names.map((old): Mention => ({ entry, old })));
  const gone = mentions.filter(({ old: { name } }) => {
    const answer = doc.takes(name);
    // What a change dropped is gone, unless the body now takes it out of `**kwargs`.
    return answer === "no" || (answer === "maybe" && then.includes(name) && !isInBody(name, unit));
  });

  const documented = mentions.map(({ old }) => old.name);
  const known = now.filter((name) => documented.includes(name) || doc.lacking.includes(name));
  const renames = gone.some(({ old }) => then.includes(old.name))
    ? renamesBetween(then, now)
    : renamesBetween(documented, known);
  const renamed = gone.flatMap((mention) => {
    const name = renames.get(mention.old.name) ?? "";
    return doc.lacking.includes(name) && isSameKind(mention.old.name, name, before, unit) ? [{ ...mention, name }] : [];
  });

  const excused = [...renamed.map(({ name }) => name), ...(doc.mayBePartial ? (before ? then : now) : [])];
  // Adding comes before removing, since the last entry to go takes its section with it.
  return [
    ...renamed.map(
      ({ entry, old, name }): Fault => ({
        kind: "stale",
        text: `Documents ${code(old.name)}, where it takes ${code(name)}`,
        at: old.start,
        mend: async () => doc.rename(entry, old, name),
      }),
    ),
    ...without(doc.lacking, excused).map(
      (name): Fault => ({
        kind: "stale",
        text: `Does not document ${code(name)}`,
        mend: async (author) => doc.add(name, await author.words({ about: "parameter", name })),
      }),
    ),
    ...gone
      .filter(({ old }) => !renamed.some((other) => other.old === old))
      .map(
        ({ entry, old }): Fault => ({
          kind: "stale",
          text: `Documents ${code(old.name)}, which it does not take`,
          at: old.start,
          mend: async () => nameRemoval(entry, old) ?? doc.remove(entry),
        }),
      ),
  ];
}
