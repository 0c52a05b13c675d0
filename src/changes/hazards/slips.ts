import { runningNodes } from "../../languages/files.js";
import type { Syntax } from "../../languages/syntax.js";
import { reachedFrom } from "../../program/flow/cells.js";
import type { Preparation, Split, Spot } from "../../program/flow/findings.js";
import type { Flow } from "../../program/flow/index.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Hazard } from "../facts/fact.js";
import { QUOTE_LENGTH, textOf } from "../facts/quote.js";
import type { Run } from "../runs.js";
import type { Finding, Scene } from "../scene.js";

// What a statistician looks for, where it takes the flow of values to see it.

interface Slip {
  hazard: Hazard;
  /** The code that is at fault, the likeliest first. */
  spots: Spot[];
}

function leakOf(
  { data, origin, learnt }: Preparation,
  { training, test, inputs, origins }: Split,
): "test rows" | "all rows" | undefined {
  const [trained, tested] = [reachedFrom([training]), reachedFrom([test])];
  if (tested.has(data)) return trained.has(data) ? "all rows" : "test rows";
  if (trained.has(data)) return undefined;
  const applied = reachedFrom([learnt]);
  if (inputs.some((input) => applied.has(input))) return "all rows";
  const [fromData, fromInputs] = [reachedFrom([origin]), reachedFrom(origins)];
  const isSameData = fromInputs.has(data) || inputs.some((input) => fromData.has(input));
  // Fitting on all rows at the end is fine, if the test set is not scored with that.
  return isSameData && [...applied].some((cell) => tested.has(cell)) ? "all rows" : undefined;
}

function slipsIn({ preparations, splits, codes, overwritten }: Flow): Slip[] {
  const leaks = preparations.flatMap((preparation): Slip[] => {
    const found = splits.map((split) => ({ split, on: leakOf(preparation, split) })).find(({ on }) => on);
    return found?.on
      ? [{ hazard: { hazard: "leak", name: preparation.name, on: found.on }, spots: [preparation, found.split] }]
      : [];
  });
  return [
    ...leaks,
    ...codes
      .filter((spot) => !wantsCodes(spot))
      .map(
        (spot): Slip => ({
          hazard: { hazard: "codes", code: shorten(textOf(spot, spot.node), QUOTE_LENGTH) },
          spots: [spot],
        }),
      ),
    ...overwritten.map(
      ({ name, by, ...first }): Slip => ({ hazard: { hazard: "overwritten", name }, spots: [by, first] }),
    ),
  ];
}

/** Those that head has more often than base, so that a new name alone brings none. */
export function flowHazards(run: Run, scene: Scene): Finding[] {
  const byKind = (flow: Flow): Map<string, Slip[]> => {
    const places = groupBy(
      slipsIn(flow),
      ({ hazard, spots }) => `${hazard.hazard} ${spots[0]?.file.path} ${spots[0]?.node.start}`,
    );
    return groupBy(
      [...places.values()].flatMap((same) => same.slice(0, 1)),
      ({ hazard }) => hazard.hazard,
    );
  };
  const slips = byKind(run.head);
  const olds = slips.size > 0 ? byKind(run.base()) : slips;
  return [...slips].flatMap(([kind, own]) => {
    const earlier = olds.get(kind) ?? [];
    const known = earlier.map(({ hazard }) => JSON.stringify(hazard));
    return (own.length > earlier.length ? own : []).flatMap(({ hazard, spots }): Finding[] => {
      const touched = spots.map(scene.changeAt).find(Boolean);
      const [first] = spots;
      const isNew = !known.includes(JSON.stringify(hazard));
      const nearest = isNew
        ? scene.changes.findLast(
            ({ unit, after }) =>
              unit.file.path === first?.file.path && (after?.syntax.start ?? 0) <= (first?.node.start ?? 0),
          )
        : undefined;
      const change = touched ?? nearest;
      return change ? [[change, { type: "hazard", ...hazard }]] : [];
    });
  });
}

/** As an index, a colour or a symbol, a factor's codes are what is meant. */
function wantsCodes({ file, node }: Spot): boolean {
  const isIt = ({ children: [value] }: Syntax): boolean => value?.start === node.start && value.end === node.end;
  return runningNodes(file).some((one) =>
    one.type === "index"
      ? one.children.slice(1).some(isIt)
      : one.type === "argument" && /^(col|bg|pch|lty)$/.test(one.value) && isIt(one),
  );
}
