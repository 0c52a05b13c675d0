import type { ParsedFile } from "../../languages/language.js";
import type { Cut } from "../../program/rules.js";
import { groupBy } from "../../sets.js";
import type { Breakage } from "./breakage.js";

/** The pipelines that are cut in `after` and were not in `before`. */
export function newCuts(before: ParsedFile | undefined, after: ParsedFile): Breakage[] {
  const { cutsIn } = after.language.program;
  const cuts = cutsIn(after, before);
  const olds = groupBy(before && cuts.length > 0 ? cutsIn(before, undefined) : [], ({ name }) => name);
  const isNew = (cut: Cut): boolean => !olds.get(cut.name)?.some(({ orphan }) => orphan.shape === cut.orphan.shape);
  return [...groupBy(cuts, ({ name }) => name)]
    .flatMap(([name, namesakes]) => (namesakes.length > (olds.get(name)?.length ?? 0) ? namesakes.filter(isNew) : []))
    .map(
      ({ first, orphan, name, what }): Breakage => ({
        failure: { of: "cut", what, name },
        spots: [{ file: after, node: orphan }],
        causes: [{ file: after, node: first }],
        spoilsCause: true,
      }),
    );
}
