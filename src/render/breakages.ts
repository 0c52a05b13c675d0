import type { Place } from "../changes/facts/fact.js";
import type { Change, Fact, Report } from "../review/report.js";
import { nameOf } from "../review/report.js";
import { groupBy } from "../sets.js";
import { code, list } from "../text.js";
import { bareFailureOf, victimOf } from "../wording/breakages.js";
import { briefly, resultOf } from "./example-wording.js";
import { factLines } from "./wording.js";

const MOST_CALLERS = 3;
const MOST_PLACES = 4;

/** Each breakage once: code that does not parse, code that fails, and last what fails outside the repository. */
export function breakagesOf(report: Report): string[] {
  const files = report.skipped
    .filter((file) => file.broken)
    .map((file) => `${code(file.path)} does not parse: ${file.reason}`);
  const changes = inOrder(report);
  const interfaces = changes.flatMap(({ facts, before, path }) =>
    facts.flatMap(({ kind, text }) => (kind === "interface" ? [`${text} (${code(before?.path ?? path)})`] : [])),
  );
  return [
    ...new Set([
      ...files,
      ...changes.flatMap((change) => failuresOf(change, false)),
      ...failedExamplesOf(report, false).map(({ text }) => text),
      ...interfaces,
    ]),
  ];
}

/** What fails unless something that is not known keeps it working. */
export function risksOf(report: Report): string[] {
  const changes = inOrder(report);
  return [
    ...new Set([
      ...changes.flatMap((change) => failuresOf(change, true)),
      ...failedExamplesOf(report, true).map(({ text }) => text),
    ]),
  ];
}

function inOrder({ changes }: Report): Change[] {
  return changes.toSorted((a, b) => a.path.localeCompare(b.path, "en") || a.startLine - b.startLine);
}

export function failuresOf(change: Change, isRisk: boolean): string[] {
  const cause = `${change.status === "removed" ? "Removing" : "The change to"} ${code(nameOf({ ...change, ...change.before }))}`;
  const placed = change.facts.filter(({ places, kind }) => places && (kind === "risk") === isRisk);
  const calls = placed.flatMap((fact): Fact[] =>
    fact.type === "breaksCaller"
      ? [
          {
            ...fact,
            text: `${cause} ${isRisk ? "may break" : "breaks"} ${victimOf(fact)} (${positionsOf(fact.places ?? [])})`,
          },
        ]
      : [],
  );
  const others = placed.flatMap((fact) => {
    const files = [...groupBy(fact.places ?? [], ({ path }) => path)].map(
      ([path, own]) => `${code(path)}, ${positionsOf(own)}`,
    );
    const text =
      fact.type === "failure"
        ? bareFailureOf(fact)
        : fact.type === "brokenCall"
          ? `${code(nameOf(change))}: ${fact.text}`
          : fact.text;
    return fact.type === "breaksCaller"
      ? []
      : `${text} (${[...files.slice(0, MOST_PLACES), ...(files.length > MOST_PLACES ? ["…"] : [])].join("; ")})`;
  });
  return [...others, ...factLines(calls, MOST_CALLERS)];
}

/** A line for each error that the examples met. A change whose facts already say what it breaks needs none. */
export function failedExamplesOf(report: Report, isRisk: boolean): { change: Change; text: string }[] {
  const failures = inOrder(report)
    .filter(
      (change) => failuresOf(change, false).length === 0 && !change.facts.some(({ kind }) => kind === "interface"),
    )
    .flatMap((change) => {
      const failed = change.examples.filter(({ verdict }) => verdict === "fails");
      const example = failed.find(({ isCornerCase }) => !isCornerCase) ?? failed[0];
      return example ? [{ change, example }] : [];
    });
  return [...groupBy(failures, ({ example }) => example.after).values()].flatMap((same) => {
    const { change, example } = same.find((one) => !one.example.isCornerCase) ?? same[0] ?? {};
    if (!change || !example || Boolean(example.isCornerCase) !== isRisk) return [];
    const causes = same.filter((one) => !one.example.causedElsewhere).map((one) => code(nameOf(one.change)));
    const what = change.form === "function" ? briefly(example.call) : "the block";
    const inputs = example.origin === "mined" ? "" : " on made-up inputs";
    const cause =
      causes.length > 0
        ? `After the change to ${list([...new Set(causes)], MOST_CALLERS)}`
        : `After a change outside ${code(nameOf(change))}`;
    return { change, text: `${cause}, ${what} fails${inputs}: ${resultOf(example.after)} (${code(change.path)})` };
  });
}

function positionsOf(places: Place[]): string {
  const numbers = [...new Set(places.map(({ cell, line }) => cell ?? line))].sort((a, b) => a - b);
  const noun = places[0]?.cell ? "cell" : "line";
  return `${noun}${numbers.length > 1 ? "s" : ""} ${list(numbers.map(String), MOST_PLACES)}`;
}
