import { type Doc, type Fault, question, type Splice } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { without } from "../sets.js";
import { code } from "../text.js";
import { OTHER_CODE } from "./attribution.js";
import { isInBody } from "./parameters.js";
import { NO_CLAIM, sentencesAbout } from "./prose.js";
import { parameterNames, renamesBetween } from "./renames.js";

/** A parameter that a change took away, and that the prose still names as code. */
export function mentionFaults(unit: Unit, before: Unit, doc: Doc): Fault[] {
  const gone = without(parameterNames(before), parameterNames(unit));
  if (gone.length === 0) return [];
  const renames = renamesBetween(before, unit);
  const sentences = sentencesAbout(unit, []).filter(({ text }) => !NO_CLAIM.test(text));
  return gone.flatMap((old): Fault[] => {
    if (!/^[\w.]*\w$/.test(old) || isInBody(old, unit) || doc.takes(old) === "yes") return [];
    const pattern = new RegExp(
      String.raw`(?<=\x60|\\code\{|(?<!\w)\*)${old.replaceAll(".", "\\.")}(?=[\x60}*]| ?=)`,
      "g",
    );
    const own = doc.entries.filter(({ names }) => names.some(({ name }) => name === old));
    const name = renames.get(old) ?? "";
    const found = sentences
      .flatMap(({ start, text }) =>
        [...text.matchAll(pattern)].map(({ index }) => {
          // The name can also be a column's, or that of another function's argument.
          const isOthers =
            /^\W*(column|variable|field|element|key|attribute|slot|function|method|package|class)\b/.test(
              text.slice(index + old.length),
            );
          const isSure =
            /^[\w.]+$/.test(name) &&
            !isOthers &&
            !(OTHER_CODE.test(text) && /\b(argument|parameter)\b|['’]s\b/.test(text));
          return { start: start + index, end: start + index + old.length, text: name, isSure };
        }),
      )
      .filter(({ start }) => !own.some((entry) => entry.start <= start && start < entry.end));
    const sure: Splice[] = found.filter(({ isSure }) => isSure);
    const doubtful = found.find(({ isSure }) => !isSure);
    const claim = `Still speaks of ${code(old)}, which`;
    return [
      ...(sure[0]
        ? [{ kind: "stale", text: `${claim} is now ${code(name)}`, at: sure[0].start, mend: async () => sure } as const]
        : []),
      ...(doubtful ? [question(`${claim} it no longer takes. Is the sentence still true?`, doubtful.start)] : []),
    ];
  });
}
