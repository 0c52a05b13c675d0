import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { groupBy } from "../../sets.js";
import { type Difference, isChange, type ResultKind, SAME } from "../result.js";
import type { Observation, ObservationOf, Run, StepFailure } from "../run/records.js";
import { isFigure, isTable } from "../which.js";
import { compareFiles } from "./files.js";
import { compareLines, contentOf, noiseBetween, skeletonOf, wordingOf } from "./lines.js";
import { type Pair, paired } from "./pairs.js";
import { modelShownBy } from "./printouts.js";
import { compareRows } from "./rows.js";
import type { Rules } from "./rules.js";
import { compareStatistics, haveSameNumbers } from "./statistics.js";

/** One result, on either side or both. */
export interface Finding extends Pair<Observation>, Difference {
  kind: ResultKind;
  /** It is known, and not worth telling. */
  isSilent?: boolean;
}

type Fitted = ObservationOf<"model" | "test" | "metric">;
type Printed = ObservationOf<"printed">;
type Written = ObservationOf<"file">;

const placeOf = (one: Observation): string => JSON.stringify([one.step, one.path, one.owner, one.name]);
const termsOf = (one: Fitted): string =>
  JSON.stringify([one.kind, one.type, [...new Set(one.values.map(([term]) => term))].sort()]);

/** A name is reused for many fits, and a fit is renamed or moved, so neither name nor place is enough. */
function compareFitted(olds: Fitted[], news: Fitted[], rules: Rules): Finding[] {
  const numbers = (one: Fitted): string => JSON.stringify([one.kind, one.n, one.values]);
  const sharesTerms = (a: Fitted, b: Fitted): boolean =>
    a.values.some(([term]) => !/intercept|^$/i.test(term) && b.values.some(([other]) => other === term));
  const isUnique = (all: Fitted[]): Set<string> =>
    new Set(
      [...groupBy(all, (one) => `${placeOf(one)} ${one.kind}`)].flatMap(([key, same]) =>
        same.length === 1 ? key : [],
      ),
    );
  const [onceBefore, onceAfter] = [isUnique(olds), isUnique(news)];
  const ownName = (one: Fitted): string | undefined => {
    const key = `${placeOf(one)} ${one.kind}`;
    return one.isNamed && !one.pass && onceBefore.has(key) && onceAfter.has(key) ? key : undefined;
  };
  const pairs = paired<Fitted>(olds, news, [
    { key: (one) => placeOf(one) + numbers(one) },
    { key: (one) => ownName(one) && ownName(one) + termsOf(one) },
    { key: numbers },
    { isSame: (a, b) => a.kind === b.kind && haveSameNumbers(a, b, rules) },
    // A loop may have gained a pass, or changed their order.
    { key: (one) => one.pass && `${placeOf(one)} ${one.kind} ${one.pass}` },
    { key: (one) => one.pass && `${one.step} ${one.path} ${one.kind} ${one.pass}`, isUnique: true },
    { key: (one) => placeOf(one) + one.shape + termsOf(one) },
    { key: (one) => `${placeOf(one)} ${one.shape} ${one.kind}` },
    { key: (one) => placeOf(one) + termsOf(one) },
    { key: ownName },
    { key: (one) => `${one.step} ${one.shape} ${one.kind}` },
    { key: (one) => one.step + termsOf(one) },
    {
      isSame: (a, b) =>
        a.step === b.step && a.kind === b.kind && (a.type === b.type || a.name === b.name) && sharesTerms(a, b),
    },
    { key: (one) => `${one.step} ${one.path} ${one.owner} ${one.kind}`, isUnique: true },
  ]);
  return pairs.map((pair) => {
    const one = (pair.after ?? pair.before) as Fitted;
    // Fitting the same thing once more, or once less, changes no result.
    const isRepeat =
      !(pair.before && pair.after) &&
      (one.type === "rest" || (pair.after ? olds : news).some((other) => haveSameNumbers(one, other, rules)));
    return { ...pair, ...compareStatistics(pair.before, pair.after, rules), kind: one.kind, isSilent: isRepeat };
  });
}

/** `branches`: the shapes of the code that both sides have, and that prints only under a condition. */
function comparePrinted(olds: Printed[], news: Printed[], branches: Set<string>, rules: Rules): Finding[] {
  const [shapes, wordings] = [({ shape }: Printed): string => shape, wordingOf].map((key) =>
    [olds, news].map((all) => new Set(all.map(key))),
  ) as [Set<string>[], Set<string>[]];
  /** The same code has decided otherwise. */
  const isChosen = (one: Printed | undefined): boolean =>
    one !== undefined && branches.has(one.shape) && !shapes.every((side) => side.has(one.shape));
  const rewritten = [...olds, ...news].flatMap((one) =>
    isChosen(one) || wordings.every((side) => side.has(wordingOf(one))) ? [] : one.labels,
  );
  const contents = new Map([...olds, ...news].map((one) => [one, contentOf(one.text, rules, rewritten)]));
  const said = (one: Printed): (string | number)[] => contents.get(one) ?? [];
  const numbersIn = (one: Printed): number => said(one).filter((token) => typeof token === "number").length;
  // Calls that print may be merged, split or moved into a helper, and still print the same.
  const isAllSame = (step: number): boolean => {
    const [a = [], b = []] = [olds, news].map((all) => all.filter((one) => one.step === step).flatMap(said));
    const sorted = (tokens: typeof a): typeof a => tokens.toSorted((x, y) => `${x}`.localeCompare(`${y}`));
    return (
      noiseBetween(a, b, rules) !== undefined ||
      (olds.length !== news.length && noiseBetween(sorted(a), sorted(b), rules) !== undefined)
    );
  };
  const sameSteps = new Set([...new Set([...olds, ...news].map(({ step }) => step))].filter(isAllSame));
  const pairs = paired<Printed>(olds, news, [
    { key: (one) => `${one.step} ${one.shape} ${one.text}` },
    { key: (one) => `${one.step} ${one.text}` },
    { key: (one) => `${one.step} ${one.shape}` },
    { key: (one) => (one.labels.length > 0 ? `${one.step} ${skeletonOf(one.text)}` : undefined) },
    { key: (one) => `${one.step} ${said(one).join(" ")}` },
    { key: (one) => `${one.step} ${skeletonOf(one.text)}` },
    { key: (one) => (numbersIn(one) > 0 ? `${one.step} ${numbersIn(one)}` : undefined) },
    { key: (one) => `${one.step} ${numbersIn(one) > 0}`, isUnique: true },
  ]);
  return pairs.map((pair) => {
    const { before, after } = pair;
    const one = (after ?? before) as Printed;
    const hasTurned = isChosen(before) || isChosen(after);
    const lines = compareLines(before, after, rules, before?.shape !== after?.shape && !hasTurned);
    const found: Difference = hasTurned && lines.status !== "same" ? { ...lines, status: "changed" } : lines;
    const isMessage = numbersIn(one) === 0 && found.status !== "changed";
    // Two numbers that swap their labels leave the step with the numbers that it had.
    const keepsLabel = before && after && one.labels.length > 0 && skeletonOf(before.text) === skeletonOf(after.text);
    const difference = sameSteps.has(one.step) && found.status !== "same" && !keepsLabel ? SAME : found;
    return { ...pair, ...difference, kind: "printed", isSilent: isMessage || (difference.status === "same" && !after) };
  });
}

/** A printout that now shows another model is told by how the two models differ, which no other finding says. */
function withShownModels(
  printout: Finding,
  fits: Finding[],
  [olds, news]: [Fitted[], Fitted[]],
  rules: Rules,
): Finding {
  const { before, after, status } = printout;
  if (status !== "changed" || before?.kind !== "printed" || after?.kind !== "printed") return printout;
  const [old, current] = [modelShownBy(before, olds), modelShownBy(after, news)];
  if (!old || !current || haveSameNumbers(old, current, rules)) return printout;
  const isVersion = (side: Observation | undefined, shown: Fitted): boolean =>
    side !== undefined && "values" in side && haveSameNumbers(side, shown, rules);
  if (fits.some((fit) => isVersion(fit.before, old) && isVersion(fit.after, current))) return printout;
  return { ...printout, ...compareStatistics(old, current, rules), kind: "model" };
}

/** `hasStopped` tells the files of a step that failed or was stopped, on each side. */
async function compareWritten(
  olds: Written[],
  news: Written[],
  hasStopped: (one: Written) => boolean,
  rules: Rules,
  store: string,
): Promise<Finding[]> {
  const pairs = paired<Written>(olds, news, [
    { key: (one) => (one.file ? `${one.step} ${one.file}` : `${one.step} ${one.digest}`) },
    { key: (one) => one.file ?? undefined },
    // A target's name is no part of its value.
    { key: (one) => (one.file?.includes("_targets/") ? one.digest : undefined) },
    { key: (one) => (one.file ? undefined : `${one.step} ${one.format}`) },
  ]);
  // Each of a series of files that the data names may be one person's.
  const namedByData = new Set(
    [...olds, ...news].map(({ file }) => file).filter((file) => file && rules.isPrivate(posix.parse(file).name)),
  );
  const findings: Finding[] = [];
  for (const pair of pairs) {
    const sides = [pair.before, pair.after];
    const { format, file } = (pair.after ?? pair.before) as Written;
    const kind =
      !file || isFigure(format)
        ? "figure"
        : /\.(json|ya?ml)$/i.test(format)
          ? "metric"
          : /\.(txt|tex|md|html?)$/i.test(format)
            ? "printed"
            : "table";
    if (pair.before?.digest === pair.after?.digest) findings.push({ ...pair, ...SAME, kind });
    else {
      const contents = sides.map((one) => one && (() => readFile(join(store, one.digest))));
      const [short, long] = sides.filter((one) => one !== undefined).sort((a, b) => a.size - b.size);
      if (short && long && hasStopped(short)) {
        const [start, whole] = [await readFile(join(store, short.digest)), await readFile(join(store, long.digest))];
        // It was still being written.
        if (whole.subarray(0, start.length).equals(start)) continue;
      }
      const difference = await compareFiles(
        file || isTable(format) || isFigure(format) ? format : "chart.gif",
        contents,
        { ...rules, keepsPictures: rules.keepsPictures && isFigure(format) },
        sides.some((one) => one?.isFew) || (namedByData.size > 1 && namedByData.has(file)),
      );
      findings.push({ ...pair, kind, ...difference });
    }
  }
  return findings;
}

/** A result that one side lacks because its run failed first has not come or gone, and is left out. */
export async function compareRuns(base: Run, head: Run, rules: Rules, store: string): Promise<Finding[]> {
  const of = <T extends Observation>(is: (one: Observation) => one is T): [T[], T[]] => [
    base.observations.filter(is),
    head.observations.filter(is),
  ];
  // Old code often fails alike on both sides, which then end at the same point.
  const isOnBoth = ({ step, message, limit }: StepFailure): boolean =>
    !limit &&
    [base, head].every(({ failures }) => failures.some((one) => one.step === step && one.message === message));
  const hasFailed = (run: Run, { step }: Observation): boolean =>
    run.failures.some((failure) => failure.step <= step && !isOnBoth(failure));
  const isKnown = ({ before, after }: Finding): boolean =>
    before && after ? true : !(after ? hasFailed(base, after) : hasFailed(head, before as Observation));
  // Output that a failure cut short would differ for that alone.
  const isCutShort = ({ before, after }: Finding): boolean =>
    before?.kind === "printed" &&
    after?.kind === "printed" &&
    before.text !== after.text &&
    ((hasFailed(head, after) && before.text.startsWith(after.text)) ||
      (hasFailed(base, before) && after.text.startsWith(before.text)));
  const branches = new Set(base.branches.filter((shape) => head.branches.includes(shape)));
  const hasStopped = (one: Written): boolean => hasFailed(base.observations.includes(one) ? base : head, one);
  const fitted = of((one): one is Fitted => "values" in one);
  const fits = compareFitted(...fitted, rules);
  const findings = [
    ...fits,
    ...(await compareWritten(...of((one): one is Written => one.kind === "file"), hasStopped, rules, store)),
    ...comparePrinted(...of((one): one is Printed => one.kind === "printed"), branches, rules).map((one) =>
      withShownModels(one, fits, fitted, rules),
    ),
  ].filter((finding) => isKnown(finding) && !isCutShort(finding));
  const hasChanges = findings.some((finding) => isChange(finding) && !finding.isSilent);
  return [...compareRows(base, head, hasChanges).filter(isKnown), ...findings];
}
