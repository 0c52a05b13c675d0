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
import { childrenOfType, nodesOf } from "../languages/syntax.js";
import { without } from "../sets.js";
import { code } from "../text.js";
import { heirsOf, isInBody, isPassedOn, obstacleToRemoval } from "./removal.js";
import { isRespelt, isSameKind, parameterNames, renamesBetween, successorsIn } from "./renames.js";

interface Mention {
  entry: DocEntry;
  old: DocName;
}

const MAY_BE_RENAMED = "it is not sure that the new parameter means what the old one did";

/** As a function does with `@inheritParams`. */
async function refuseIfBorrowed(name: string, doc: Doc): Promise<void> {
  const [borrower] = await doc.borrowersOf(name);
  if (borrower) throw new Unmendable(`${code(`${borrower.name}()`)} inherits the entry, and takes that parameter`);
}

/** A decorator is new, or is one that keeps old names working and has this one. */
function isNowWrapped(name: string, before: Unit, unit: Unit): boolean {
  const earlier = childrenOfType(before.syntax, "decorator").map(({ shape }) => shape);
  return childrenOfType(unit.syntax, "decorator").some(
    (one) =>
      !earlier.includes(one.shape) ||
      (/deprecat|renam|alias|legacy/i.test(one.shape) && nodesOf(one).some(({ value }) => value === name)),
  );
}

export function parameterFaults(unit: Unit, doc: Doc, before: Unit | undefined, project: DocProject): Fault[] {
  if (doc.entries.length + doc.lacking.length === 0) return [];
  const [now, then] = [parameterNames(unit), parameterNames(before)];
  const mentions = doc.entries.flatMap((entry) => entry.names.map((old): Mention => ({ entry, old })));
  const renames = before ? renamesBetween(before, unit) : new Map<string, string>();
  const gone = mentions.filter(({ old: { name } }) => {
    const answer = doc.takes(name);
    if (answer !== "maybe") return answer === "no";
    // What a change dropped is gone, unless `**kwargs` or a decorator now takes it.
    if (!before || !then.includes(name) || isInBody(name, unit) || isNowWrapped(name, before, unit)) return false;
    return renames.has(name) || !isPassedOn(name, before, unit);
  });

  const documented = mentions.map(({ old }) => old.name);
  const known = now.filter((name) => documented.includes(name) || doc.lacking.includes(name));
  const successors = gone.some(({ old }) => then.includes(old.name))
    ? successorsIn(then, now)
    : successorsIn(documented, known);
  const renamed = gone.flatMap((mention) => {
    const { name: old } = mention.old;
    const sure = renames.get(old) ?? doc.lacking.find((name) => !then.includes(old) && isRespelt(old, name));
    const name = sure ?? successors.get(old) ?? "";
    const isFree = sure
      ? !documented.includes(name)
      : doc.lacking.includes(name) && ![...renames.values()].includes(name);
    return isFree && isSameKind(old, name, before, unit) ? [{ ...mention, name, isSure: !!sure }] : [];
  });

  const strays = gone.filter(({ old }) => !renamed.some((other) => other.old === old));
  const unclaimed = without(doc.lacking, [...renamed.map(({ name }) => name), ...renames.values()]);
  const heirs = ({ old }: Mention): string[] => heirsOf(old.name, unclaimed, before, unit);
  const excused = [...renamed.map(({ name }) => name), ...(doc.mayBePartial ? (before ? then : now) : [])];
  // Adding comes before removing, since the last entry to go takes its section with it.
  return [
    ...renamed.map(
      ({ entry, old, name, isSure }): Fault => ({
        kind: "stale",
        text: `Documents ${code(old.name)}, where it takes ${code(name)}`,
        at: old.start,
        async mend() {
          await refuseIfBorrowed(old.name, doc);
          const former = isSure || then.includes(old.name) ? undefined : await project.formerly(unit, old.name);
          if (isSure || (former && renamesBetween(former, unit).get(old.name) === name))
            return doc.rename(entry, old, name);
          // To remove the entry instead would lose words that may well be true.
          throw new Unmendable(MAY_BE_RENAMED);
        },
      }),
    ),
    ...without(doc.lacking, excused).map(
      (name): Fault => ({
        kind: "stale",
        text: `Does not document ${code(name)}`,
        async mend(author) {
          const stray = strays.find((one) => heirs(one).includes(name));
          if (stray) throw new Unmendable(`the entry for ${code(stray.old.name)} may be about it`);
          return doc.add(name, await author.words({ about: "parameter", name }));
        },
      }),
    ),
    ...strays.map(
      ({ entry, old }): Fault => ({
        kind: "stale",
        text: `Documents ${code(old.name)}, which it does not take`,
        at: old.start,
        async mend() {
          const [heir] = heirs({ entry, old });
          const obstacle = heir
            ? `its words may be about ${code(heir)}`
            : obstacleToRemoval({ entry, old }, doc, before, unit);
          if (obstacle) throw new Unmendable(obstacle);
          await refuseIfBorrowed(old.name, doc);
          return nameRemoval(entry, old) ?? doc.remove(entry);
        },
      }),
    ),
  ];
}
