import {
  type Doc,
  type DocEntry,
  type DocName,
  type DocProject,
  type Fault,
  nameRemoval,
  Unmendable,
} from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { without } from "../sets.js";
import { code } from "../text.js";
import { isRespelt, isSameKind, parameterNames, renamesBetween, successorsIn } from "./renames.js";

interface Mention {
  entry: DocEntry;
  old: DocName;
}

/** As a name, a string or a keyword. */
export function isInBody(name: string, { syntax }: Unit): boolean {
  return syntax.children.slice(-1).some((body) => nodesOf(body).some(({ value }) => value === name));
}

export function parameterFaults(unit: Unit, doc: Doc, before: Unit | undefined, project: DocProject): Fault[] {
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
  const successors = gone.some(({ old }) => then.includes(old.name))
    ? successorsIn(then, now)
    : successorsIn(documented, known);
  const renames = before ? renamesBetween(before, unit) : new Map<string, string>();
  const renamed = gone.flatMap((mention) => {
    const { name: old } = mention.old;
    const sure = renames.get(old) ?? doc.lacking.find((name) => isRespelt(old, name));
    const name = sure ?? successors.get(old) ?? "";
    const isFree = sure
      ? !documented.includes(name)
      : doc.lacking.includes(name) && ![...renames.values()].includes(name);
    return isFree && isSameKind(old, name, before, unit) ? [{ ...mention, name, isSure: !!sure }] : [];
  });

  const excused = [...renamed.map(({ name }) => name), ...(doc.mayBePartial ? (before ? then : now) : [])];
  // Adding comes before removing, since the last entry to go takes its section with it.
  return [
    ...renamed.map(
      ({ entry, old, name, isSure }): Fault => ({
        kind: "stale",
        text: `Documents ${code(old.name)}, where it takes ${code(name)}`,
        at: old.start,
        async mend() {
          const former = isSure || then.includes(old.name) ? undefined : await project.formerly(unit, old.name);
          if (isSure || (former && renamesBetween(former, unit).get(old.name) === name))
            return doc.rename(entry, old, name);
          // To remove the entry instead would lose words that may well be true.
          throw new Unmendable("it is not sure that the new parameter means what the old one did");
        },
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
