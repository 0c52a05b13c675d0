import { type FailureCause, isChange, isOfSize, type ResultItem, type Results } from "../results/result.js";
import { ANALYSIS_LIMITS } from "../sandbox/limits.js";
import { groupBy } from "../sets.js";
import { capitalised, code, count, list } from "../text.js";
import { numberPair, numberText } from "./numbers.js";
import { movedTerms, movedText, notesOf, rowsOf, tableChanges, termPair, titleOf } from "./results.js";

// Results in sentences: the one for the gist, and those that stand under the table.

/** Gives a cause its name for readers, with its code span. */
export type CauseNamer = (cause: string) => string;

const MOST_NAMED = 3;

function causeText(cause: FailureCause): string {
  switch (cause.why) {
    case "package":
      return `it needs the package ${code(cause.name)}. Install it where codegloss runs.`;
    case "program":
      return `it needs the program ${code(cause.name)}. Install it where codegloss runs.`;
    case "file":
      return `it needs ${code(cause.name)}, which is not committed. Commit it, or mount it with --data.`;
    case "absolute path":
      return `${code(cause.name)} leads outside the repository. Use a relative path, or mount the folder with --data DIR:PLACE.`;
    case "network":
      return "it calls for the network, which the sandbox does not have. Commit what it fetches, or mount that with --data.";
    case "arguments":
      return "it needs arguments. Give its command with --run or results.run.";
    case "time":
      return `it was stopped after ${count(cause.seconds, "second")}. If it needs longer, raise results.seconds.`;
    case "output":
      return `it was stopped for printing more than ${ANALYSIS_LIMITS.outputBytes / 1e6} MB. Have it print less.`;
    case "disk":
      return `it was stopped for writing more than ${ANALYSIS_LIMITS.diskBytes / 1e9} GB. Run a smaller part with --run.`;
    case "memory":
    case "processes":
      return `it passed the sandbox's limit on ${cause.why}. Run a smaller part with --run.`;
    case "error":
      return cause.message ? `it stops with ${code(cause.message)}.` : "it stops with an error.";
    case "set-up":
      return cause.message.replace(/^\p{Lu}(?=\p{Ll}+ )/u, (letter) => letter.toLowerCase());
  }
}

export function becauseOf(item: ResultItem, nameOf: CauseNamer): string {
  const named = list([...new Set(item.causes.map(nameOf))], MOST_NAMED);
  if (notesOf(item, "no single cause").length > 0)
    return named ? `no single edit: ${named} ${item.causes.length > 1 ? "each move" : "moves"} it` : "no single edit";
  return notesOf(item, "cause not found").length > 0
    ? `not found within results.reruns${named && `; ${named} moves it`}`
    : named;
}

function failureText(item: ResultItem, nameOf: CauseNamer): string {
  const [{ side, cause }] = notesOf(item, "failure") as [ReturnType<typeof notesOf<"failure">>[number]];
  const subject = item.name === "The analysis" ? item.name : code(item.name);
  const verb = {
    before: "could not run before the change",
    after: "no longer runs",
    both: "could not run",
    still: "could not run after the change either",
  }[side];
  const blame = becauseOf(item, nameOf);
  const at = item.cell ? `cell ${item.cell}` : code(`${item.path}:${item.line}`);
  const place = item.line !== null && cause.why === "error" ? ` (${at})` : "";
  return `${subject} ${verb}${place}${blame && `, because of ${blame}`}: ${causeText(cause)}`;
}

function changeText(item: ResultItem): string {
  const title = titleOf(item);
  const [[turn], [flip]] = [notesOf(item, "significance"), notesOf(item, "sign")];
  const term = (turn ?? flip)?.term;
  const terms = movedTerms(item);
  const [before, after] = termPair(terms.find(([name]) => name === term)?.[1] ?? []);
  const subject = term ? `the effect of ${code(term)} in ${title}` : title;
  const verbs = [
    flip?.term === term && "changes sign",
    turn && `is ${turn.isSignificant ? "now" : "no longer"} significant`,
  ];
  if (term !== undefined) return `${subject} ${verbs.filter(Boolean).join(" and ")} (${before} → ${after})`;
  if (item.status !== "changed") return `${title} is ${item.status === "added" ? "new" : "gone"}`;
  const n = item.values.find(({ name }) => name === "n" || name === "rows");
  const hasOtherSize = n !== undefined && n.before !== n.after;
  const [cell] = item.values.filter((value) => !isOfSize(value));
  if (item.kind === "table" && (!cell || hasOtherSize)) {
    const [moved] = notesOf(item, "moved");
    const old = moved ? `; among the old rows, ${movedText(moved)}` : "";
    if (hasOtherSize) return `${title} has ${count(n.after ?? 0, "row")} (was ${numberText(n.before)})${old}`;
    const [first] = tableChanges(item).slice(
      notesOf(item, "moved").length > 0 && notesOf(item, "columns").length === 0 ? 1 : 0,
    );
    return first
      ? `in ${title}, ${first.replace(/^(Gains|Loses)/, (verb) => `the table ${verb.toLowerCase()}`)}`
      : `${title} changes`;
  }
  if (
    cell &&
    (item.kind === "table" ||
      item.kind === "printed" ||
      (item.kind === "metric" && !n && !/(^|: )value$/.test(cell.name)))
  )
    return `${cell.name === "value" ? title : `${code(cell.name)}${item.line === null || item.cell ? ` in ${code(item.path)}` : ""}`} goes from ${numberPair(cell.before, cell.after).join(" to ")}`;
  const [row] = rowsOf(item).filter(({ label, before }) => before && !label.startsWith("Rows"));
  const size = hasOtherSize
    ? `${title} ${item.kind === "rows" ? "has" : "uses"} ${count(n.after ?? 0, "row")} (was ${numberText(n.before)})`
    : "";
  const label = size ? row?.label.replace(`${title}: `, "") : row?.label;
  const estimates =
    row &&
    [row.before, row.after].map((text) =>
      /^[−\d]/.test(text) && !/SE/.test(text) ? text.replace(/, p .*/, "") : text.replace(/^now /, ""),
    );
  return (
    [size, estimates && `${label} ${label?.startsWith("Terms of") ? "go" : "goes"} from ${estimates.join(" to ")}`]
      .filter(Boolean)
      .join(", and ") || `${title} changes`
  );
}

function sameText(same: ResultItem[], isAll: boolean): string {
  const { length } = same;
  const subject = isAll
    ? length === 1
      ? "The one result"
      : length === 2
        ? "Both results"
        : `All ${count(length, "result")}`
    : count(length, "other result");
  const noise = !isAll ? 0 : Math.max(0, ...same.flatMap((item) => notesOf(item, "noise").map(({ most }) => most)));
  return `${subject} ${length === 1 ? "is" : "are"} the same${noise > 0 ? ` (nothing moves by more than ${numberText(noise, 2)})` : ""}.`;
}

/** What the gist says of a run. */
export function runHeadline({ verdict, items: all }: Results, nameOf: CauseNamer): string {
  const items = all.filter(({ source }) => source === "run");
  const of = (status: string): ResultItem[] => items.filter((item) => item.status === status);
  const changed = verdict === "changed" && !items.some(isChange) ? items : items.filter(isChange);
  const [first, ...others] = changed;
  const broken = of("failed").find((item) => notesOf(item, "failure")[0]?.side === "after");
  const breaks = broken ? `${code(broken.name)} no longer runs.` : "";
  if (first?.status === "added" && others.every(({ status }) => status === "added")) {
    const added = list([...new Set([first, ...others].map(titleOf))], MOST_NAMED);
    const old = of("same").length > 0 && of("failed").length === 0 ? " The others are the same." : "";
    return `${breaks} ${others.length > 0 ? `${others.length + 1} results are` : "One result is"} new: ${added}.${old}`.trim();
  }
  if (first) {
    const blame = becauseOf(first, nameOf);
    const cause = blame.startsWith("no single")
      ? "; no single edit explains it"
      : blame && !blame.startsWith("not found")
        ? `, because of ${blame}`
        : "";
    const rest =
      others.length > 0
        ? ` ${count(others.length, "other result")} ${others.length > 1 ? "change" : "changes"} too.`
        : "";
    return `${breaks} ${capitalised(changeText(first))}${cause}.${rest}`.trim();
  }
  if (verdict === "same") return sameText(of("same"), true);
  if (breaks) return breaks;
  const [failed, same] = [of("failed"), of("same")];
  if (failed.length > 0 && failed.every((item) => notesOf(item, "failure")[0]?.side === "before"))
    return `${list(
      failed.map(({ name }) => code(name)),
      MOST_NAMED,
    )} now ${failed.length > 1 ? "run" : "runs"}, and failed before the change.`;
  if (failed.length > 0 && same.length > 0)
    return `Part of the analysis could not run. The ${count(same.length, "result")} that it gave ${same.length > 1 ? "are" : "is"} the same.`;
  if (failed.length > 0) return "The analysis could not run, so its results may differ.";
  return of("unstable").length > 0
    ? `${count(of("unstable").length, "result")} ${of("unstable").length > 1 ? "differ" : "differs"} from run to run, so cannot be compared.`
    : "The analysis ran, and gave no result to compare.";
}

export function committedHeadline(item: ResultItem): string {
  return `As committed, ${changeText(item).replace(/^Cell/, "cell")}.`;
}

/** All that is said of the results that did not change. */
export function resultNotes(results: Results, nameOf: CauseNamer): string[] {
  const { items, verdict, isUnseeded } = results;
  const ran = items.filter(({ source }) => source === "run");
  const [same, unstable] = ["same", "unstable"].map((status) => ran.filter((item) => item.status === status)) as [
    ResultItem[],
    ResultItem[],
  ];
  const only = items.flatMap((item) => notesOf(item, "only").map(({ what }) => ({ item, what })));
  const titles = (some: ResultItem[]): string => list([...new Set(some.map(titleOf))], MOST_NAMED + 1);
  const noisy = items.filter(
    (item) =>
      item.source === "committed" &&
      item.status === "same" &&
      notesOf(item, "only").length === 0 &&
      item.kind !== "figure",
  );
  return [
    ...items.filter(({ status }) => status === "failed").map((item) => failureText(item, nameOf)),
    ...(same.length > 0 && verdict !== "same"
      ? [sameText(same, false).replace(verdict === "changed" ? /^$/ : /other /, "")]
      : []),
    ...[...groupBy(only, ({ what }) => what)].map(([what, own]) => {
      const isOne = new Set(own.map(({ item }) => item.name)).size === 1;
      const verb =
        what === "reordered"
          ? `${isOne ? "is" : "are"} only reordered`
          : `only ${isOne ? what : what.replace("its", "their")}`;
      return `${titles(own.map(({ item }) => item))} ${verb}.`;
    }),
    ...(noisy.length > 0
      ? [
          `In ${titles(noisy)}, only ${noisy.some((item) => notesOf(item, "noise").length > 0) ? "noise in the last digits moved" : "the layout changed"}.`,
        ]
      : []),
    ...items
      .filter((item) => notesOf(item, "recoded").length > 0)
      .map((item) => `${titleOf(item)} fits as before: its terms are coded differently.`),
    ...(["added", "removed"] as const).flatMap((status) => {
      const own = ran.filter((item) => item.kind === "printed" && item.status === status);
      return own.length > 0 ? `${status === "added" ? "Now" : "No longer"} printed or written: ${titles(own)}.` : [];
    }),
    ...(unstable.length > 0 ? [`Unstable, since two runs of the same code differ: ${titles(unstable)}.`] : []),
    ...(isUnseeded
      ? [
          "The analysis draws random numbers with no seed. Both sides were given the same one, so your own runs will vary.",
        ]
      : []),
  ];
}
