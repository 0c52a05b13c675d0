import type { Unit } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import type { ColumnUse } from "../../program/flow/findings.js";
import { groupBy } from "../../sets.js";
import type { Doubt, Failure } from "../facts/fact.js";
import type { Run } from "../runs.js";
import type { Scene } from "../scene.js";
import type { Breakage } from "./breakage.js";
import type { Headers } from "./headers.js";

const lessened = new WeakMap<Scene, Set<string>>();

/** The words that a change spells less often than before, or no longer at the same point of a run. */
function lessenedIn(scene: Scene): Set<string> {
  const wordsIn = (unit: Unit | undefined): Map<string, unknown[]> =>
    groupBy(unit?.chunk.runs ? nodesOf(unit.syntax) : [], ({ value }) => value);
  const words = (): string[] =>
    scene.changes.flatMap(({ before, after, status }) => {
      const news = wordsIn(status === "moved" ? undefined : after);
      return [...wordsIn(before)].flatMap(([word, { length }]) => (length > (news.get(word)?.length ?? 0) ? word : []));
    });
  const found = lessened.get(scene) ?? new Set(words());
  lessened.set(scene, found);
  return found;
}

/** The columns that head uses when they are gone, and base did not. */
export function lostColumns(run: Run, scene: Scene, headers: Headers): Breakage[] {
  const spelt = lessenedIn(scene);
  const made = new Set(run.head.makings.map(({ name }) => name));
  const isSuspect = ({ name, loss, isKnown, ifAbsent }: ColumnUse): boolean =>
    ifAbsent !== "may mean else" && !isKnown && (loss !== undefined || spelt.has(name));
  return [...groupBy(run.head.columns.filter(isSuspect), ({ name }) => name)].flatMap(([name, uses]): Breakage[] => {
    const base = run.base();
    const olds = base.columns.filter((use) => use.name === name);
    const lostBefore = olds.some(({ loss, ifAbsent }) => loss && ifAbsent !== "may mean else");
    const lost = uses.filter(({ loss }) => loss);
    // A bare name that was never seen as a column may be a variable from another script.
    const isColumn = ({ isBare, loss }: ColumnUse): boolean =>
      !isBare || loss?.isNamed === true || olds.some((old) => old.isKnown || !old.isBare);
    if (lost.length > 0) {
      return (lostBefore ? [] : lost.filter(isColumn)).map((use) => {
        const { by, renamedTo } = use.loss ?? {};
        const failure: Failure = {
          of: "column",
          name,
          fate: renamedTo ? "renamed" : "dropped",
          ...(renamedTo ? { renamedTo } : { by }),
        };
        return {
          failure,
          doubt: doubtOf(use),
          spots: [use],
          causes: [...(use.loss ? [use.loss] : []), ...olds.flatMap(({ making }) => making ?? [])],
        };
      });
    }

    // It no longer comes from the code, so it would have to come with the data.
    const makings = olds.flatMap(({ making }) => making ?? []).filter((making) => scene.changeAt(making));
    const isOwnSource = olds.some((old) => !old.isKnown && old.ifAbsent !== "may mean else");
    const [making] = makings;
    if (!making || isOwnSource) return [];
    const renamedTo =
      making.renamedFrom && run.head.makings.find(({ renamedFrom }) => renamedFrom === making.renamedFrom)?.name;
    return uses.flatMap((use): Breakage[] => {
      const lacks = headers.lack(use);
      // A table could not have had the name that a column was renamed to.
      const isSure =
        lacks ?? (making.renamedFrom !== undefined && use.sources !== undefined && !made.has(name) ? true : undefined);
      if (isSure === false || (!isSure && made.has(name))) return [];
      const failure: Failure =
        renamedTo && renamedTo !== name
          ? { of: "column", name, fate: "renamed", renamedTo }
          : { of: "column", name, fate: "not made" };
      return [
        {
          failure,
          doubt: isSure ? doubtOf(use) : { of: "data", paths: headers.pathsOf(use) },
          spots: [use],
          causes: makings,
        },
      ];
    });
  });
}

function doubtOf({ ifAbsent }: ColumnUse): Doubt | undefined {
  return ifAbsent === "goes on" ? { of: "nothing" } : undefined;
}
