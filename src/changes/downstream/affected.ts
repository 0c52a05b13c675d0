import type { Unit } from "../../languages/language.js";
import { lineAt } from "../../languages/source.js";
import type { Result } from "../../program/flow/findings.js";
import { covers, UNKNOWN } from "../../program/paths.js";
import { distinct } from "../../sets.js";
import { shorten } from "../../text.js";
import { textOf } from "../facts/quote.js";
import type { Trace } from "./trace.js";

export interface Affected {
  /**
   * A public function, the variable that holds a model or a plot, a target, an app's output, or a path. A result that
   * no variable holds goes by its call, or in another file by that file's path.
   */
  name: string;
  kind: "function" | "model" | "figure" | "file" | "output";
}

const CALL_LENGTH = 44;
const RANKS = { model: 0, figureFile: 1, file: 2, output: 3, figure: 3, unnamed: 4 };

function nameOf(result: Result, unit: Unit, lines: number[]): { name: string; rank: number } | undefined {
  const { kind, via, isInFunction } = result;
  const variable = result.name ?? result.fallbackName;
  const { file, node } = via ?? result;
  const isHere = file.path === unit.file.path;
  // The changed statement is before the reader's eyes.
  const [first, last] = [lineAt(file.source, node.start), lineAt(file.source, node.end)];
  if (isHere && lines.some((line) => first <= line && line <= last) && (!variable || variable === unit.name))
    return undefined;
  if (kind === "figure" && isInFunction) return undefined;
  if (variable) return { name: variable, rank: RANKS[kind] };
  // A bare `main()` says nothing of what it makes, and nor does a call to the changed function itself.
  if (isInFunction || (via && (node.arguments.length === 0 || node.name === unit.name))) return undefined;
  const given = node.arguments.filter(({ isSubject }) => !isSubject).map((argument) => textOf({ file }, argument));
  return {
    name: isHere ? `${node.name}(${via ? "…" : shorten(given.join(", "), CALL_LENGTH)})` : file.path,
    rank: RANKS.unnamed,
  };
}

/** Models first, then figures and files, and last what has no name of its own. `lines` are the changed ones. */
export function affectedBy(
  { results, writes }: Pick<Trace, "results" | "writes">,
  unit: Unit,
  lines: number[],
): Affected[] {
  const ranked = [
    ...results.flatMap((result) => {
      const named = nameOf(result, unit, lines);
      return named ? { ...named, kind: result.kind } : [];
    }),
    ...writes.map(({ access: { effect }, location: { name } }) =>
      effect === "figure"
        ? { name, kind: effect, rank: RANKS.figureFile }
        : { name, kind: "file" as const, rank: RANKS.file },
    ),
  ].sort((a, b) => a.rank - b.rank);
  const unique = distinct(ranked, ({ name }) => name);
  return unique
    .filter(
      ({ name, rank }) =>
        rank > RANKS.file || !name.includes(UNKNOWN) || !unique.some((other) => covers(name, other.name)),
    )
    .map(({ name, kind }) => ({ name, kind }));
}
