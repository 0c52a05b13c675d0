import type { Snapshot } from "../git/snapshot.js";
import { without } from "../sets.js";
import { words } from "../text.js";
import type { Blame } from "./causes.js";
import { dataIn, recordFinder, wordsOfData } from "./compare/records.js";
import { countsIn } from "./compare/rows.js";
import type { Rules } from "./compare/rules.js";
import type { Finding } from "./compare/runs.js";
import { causeOf } from "./failures.js";
import { FEWEST_ROWS, type ResultItem } from "./result.js";
import type { RunOptions } from "./run/index.js";
import type { Observation, Run } from "./run/records.js";
import { isSpelt, joinedVocabulary, masked, namesAStatistic, tokensIn, type Vocabulary } from "./vocabulary.js";

// From what runs yielded to what a report may say.

/** What libraries call the columns that they make. */
const OF_HEADINGS = words("column unnamed index level group name freq size sum min max var x y len proportion");
const OF_STORES = words("targets objects");
const OF_LOGIC = /^(true|false|na|nan|null|none|inf)$/;

function vocabularyIn({ vocabulary: { names, strings, labels } }: Run): Vocabulary {
  return { names: new Set(names), strings: new Set(strings), labels: new Set(labels) };
}

export async function rulesForRuns(
  base: Run,
  head: Run,
  snapshots: Snapshot[],
  given: Pick<Rules, "tolerance" | "show" | "keepsPictures">,
): Promise<Rules> {
  const [old, current] = [vocabularyIn(base), vocabularyIn(head)];
  const [oldCounts, newCounts] = [countsIn(base), countsIn(head)];
  const [gone, come] = [without(oldCounts, newCounts), without(newCounts, oldCounts)];
  const isNear = (counts: number[], others: Set<number>): boolean =>
    counts.some(
      (n) => n >= FEWEST_ROWS && [...others].some((other) => other >= FEWEST_ROWS && Math.abs(n - other) < FEWEST_ROWS),
    );
  const written = new Set(
    [base, head].flatMap(({ observations }) => observations.flatMap((one) => (one.kind === "file" ? one.file : []))),
  );
  const vocabulary = joinedVocabulary(old, current);
  const data = await dataIn(snapshots, (path) => !written.has(path));
  const { common } = wordsOfData(data);
  const isHeading = (word: string): boolean => common.has(word) || OF_HEADINGS.has(word) || /^(v|x|var)?\d$/.test(word);
  const inCode = ({ names, strings }: Vocabulary): Set<string> => new Set([...names, ...strings]);
  const onOneSide = (a: Set<string>, b: Set<string>): string[] => [...without(a, b), ...without(b, a)];
  return {
    ...given,
    vocabulary,
    reworded: new Set([
      ...onOneSide(old.strings, current.strings),
      ...onOneSide(inCode(old), inCode(current)).filter((word) => !OF_LOGIC.test(word)),
    ]),
    isPrivate: (name) =>
      !namesAStatistic(name) && !tokensIn(name).every((word) => isHeading(word) || isSpelt(word, vocabulary)),
    isRecord: recordFinder(data, new Set([...oldCounts, ...newCounts])),
    isCoarse: isNear(gone, newCounts) || isNear(come, oldCounts),
  };
}

function blamed({ edits, note }: Blame = { edits: [] }): Pick<ResultItem, "causes" | "notes"> {
  return { causes: [...new Set(edits.map(({ name }) => name))], notes: note ? [note] : [] };
}

function nameOf(one: Observation): string {
  if (one.kind === "rows" && !one.isNamed && one.owner) return `${one.owner}()`;
  return "type" in one && one.type === "ANOVA" && one.isNamed && /^[\w.$]+$/.test(one.name)
    ? `ANOVA of ${one.name}`
    : one.name;
}

/** A loop may go over people. */
function mayName(pass: string, { show, vocabulary, isPrivate }: Rules): boolean {
  return (
    show === "values" || isSpelt(pass, vocabulary) || (show === "statistics" && /^\D+$/.test(pass) && !isPrivate(pass))
  );
}

export function itemOf(
  finding: Finding,
  blame: Blame | undefined,
  rules: Rules,
  isCommitted: (path: string) => boolean,
): ResultItem {
  const one = (finding.after ?? finding.before) as Observation;
  const { kind, status, values, pictures } = finding;
  const { causes, notes } = blamed(blame);
  const file = one.kind === "file" ? one.file : null;
  // A file may be named for a person.
  const shown =
    file &&
    (isCommitted(file) || rules.show === "values"
      ? file
      : file.replace(
          /^(.*?)(\.\w{1,7})?$/s,
          (_, stem, extension = "") => masked(stem, rules.vocabulary, OF_STORES) + extension,
        ));
  const place = shown
    ? { name: shown, path: shown, line: null }
    : {
        name: nameOf(one),
        path: one.path,
        line: one.line,
        ...(one.cell && { cell: one.cell }),
        ...("pass" in one && one.pass && mayName(one.pass, rules) && { pass: one.pass }),
      };
  const isBare = rules.show === "status";
  return {
    kind,
    ...place,
    source: "run",
    status,
    values: isBare ? [] : values,
    causes,
    notes: [...(isBare ? [] : finding.notes), ...notes],
    ...(pictures && { pictures }),
  };
}

export function failedItems(
  base: Run,
  head: Run,
  { steps, machine }: RunOptions,
  rules: Rules,
  blameOf: (step: number) => Blame | undefined,
): ResultItem[] {
  return steps.flatMap(({ title, lacksArguments }, step): ResultItem[] => {
    const [before, after] = [base, head].map(({ failures }) => failures.find((one) => one.step === step));
    const causes = [before, after].map((one) => one && causeOf(one, machine, rules, lacksArguments));
    const isAlike = JSON.stringify(causes[0]) === JSON.stringify(causes[1]) || !base.steps.includes(step);
    return [before, after].flatMap((failure, at): ResultItem[] => {
      const cause = causes[at];
      if (!failure || !cause || (isAlike && at === 0)) return [];
      const side = isAlike ? "both" : at === 0 ? "before" : before ? "still" : "after";
      const { path, line, cell } = failure;
      const notes: ResultItem["notes"] = [{ type: "failure", side, cause }];
      const blame = blamed(side === "after" ? blameOf(step) : undefined).causes;
      return [
        {
          kind: "printed",
          name: title,
          path,
          line,
          ...(cell && { cell }),
          source: "run",
          status: "failed",
          values: [],
          causes: blame,
          notes,
        },
      ];
    });
  });
}
