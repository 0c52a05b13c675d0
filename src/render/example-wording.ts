import { VERDICTS } from "../examples/example.js";
import type { Example, ExplainedUnit, Status } from "../review/report.js";
import { nameOf } from "../review/report.js";
import { groupBy } from "../sets.js";
import { code, count, list, shorten } from "../text.js";

// What the terminal and Markdown both say of examples, as text with code spans.

const MOST_EXAMPLES = 3;
const MOST_NAMES = 6;
const MOST_PROBLEMS = 3;
const VALUE_LENGTH = 300;
const SCRIPT_LENGTH = 3000;
export const CALL_LENGTH = 90;

export const FAILS_NOW = "Worked before, fails now";

type Subject = ExplainedUnit & { status?: Status };

export interface Shown extends Example {
  unit: Subject;
  /** Its unit is in another file than the one that the comment is on. */
  elsewhere: boolean;
}

/** What is shown of the examples of one unit, or of several that made the same edit. */
export interface Evidence {
  shown: Shown[];
  /** Empty unless calls were compared and none differed. */
  noDifference: string;
}

export function evidenceOf(lead: Subject, others: Subject[] = []): Evidence {
  const units = [lead, ...others];
  const ranked = units
    .flatMap((unit) =>
      unit.examples.map((example): Shown => ({ ...example, unit, elsewhere: unit.path !== lead.path })),
    )
    .sort((a, b) => VERDICTS.indexOf(a.verdict) - VERDICTS.indexOf(b.verdict));
  // One call of a public function can reach several members of a group.
  const distinct = [...groupBy(ranked, scriptOf).values()].flatMap((equal) => equal.slice(0, 1));
  const compared = units
    .filter(({ status }) => status && status !== "added")
    .reduce((sum, { trial }) => sum + (trial?.reached ?? 0), 0);
  if (compared === 0 || distinct.some(({ verdict }) => verdict !== "same")) {
    return { shown: distinct.slice(0, MOST_EXAMPLES), noDifference: "" };
  }
  return {
    shown: distinct.slice(0, 1),
    noDifference: `No difference in ${count(compared, "example")} that ran the changed lines. Other inputs may still differ.`,
  };
}

export function scriptOf({ setup, call }: Example): string {
  return shorten([...setup, call].join("\n"), SCRIPT_LENGTH);
}

/** Code on one line, cut to the width of a table's cell. */
export function briefly(source: string): string {
  const lines = source.split(/[\r\n]+/).map((line) => line.trim());
  return code(shorten(lines.join(" "), CALL_LENGTH));
}

export function resultOf(value: string): string {
  return code(shorten(value, VALUE_LENGTH));
}

/** Such as "`f(2)`: `3` → `4`". */
export function oneLineOf({ call, setup, before, after, verdict }: Example): string {
  const ran = briefly(call) + (setup.length > 0 ? ` after ${briefly(setup.join("; "))}` : "");
  if (verdict === "new") return `${ran} gives ${resultOf(after)}`;
  if (verdict === "same") return `${ran} still gives ${resultOf(after)}`;
  return `${ran}: ${resultOf(before)} → ${resultOf(after)}`;
}

export function plainExamples({ shown, noDifference }: Evidence): string[] {
  const lines = shown.map(
    (example) => `${example.verdict === "fails" ? `${FAILS_NOW}:` : "Ran"} ${oneLineOf(example)}`,
  );
  return noDifference ? [noDifference, ...lines] : lines;
}

/** Follows "The call". */
export function originOf({ origin, source }: Example): string {
  const place = source ? code(source) : "the repository";
  return {
    mined: `is from ${place}`,
    varied: source ? `varies one in ${place}` : "varies the arguments of another",
    synthetic: "was built from how the code uses its inputs",
    generated: "was written by the model, and its results come from running it",
  }[origin];
}

/** The values on the changed lines, and the other changes that may be their cause. */
export function observationsOf({ probes, alsoRuns, unit, elsewhere }: Shown): string[] {
  const file = elsewhere ? ` of ${code(unit.path)}` : "";
  const values = probes
    .filter((probe) => probe.values.length > 0)
    .map((probe) => {
      // The lines of a notebook's cells are not those of its file.
      const place = unit.cell ? `Cell ${unit.cell}` : `Line ${probe.line}`;
      return `${place}${file}: ${briefly(probe.code)} was ${probe.values.map(resultOf).join(", then ")}.`;
    });
  const others = list(alsoRuns.map(code), MOST_NAMES);
  return others ? [...values, `It also runs ${others}, which changed too.`] : values;
}

/** Units that lack examples for the same reasons share a line. */
export function lostCallsOf(units: ExplainedUnit[]): string[] {
  const reasonsOf = ({ trial }: ExplainedUnit): string =>
    (trial?.problems ?? [])
      .slice(0, MOST_PROBLEMS)
      .map((problem) => problem.replace(/\.$/, ""))
      .join("; ");
  const lines = (opening: string, some: ExplainedUnit[]): string[] =>
    [...groupBy(some, reasonsOf)].map(([reasons, alike]) => {
      const names = list([...new Set(alike.map((unit) => code(nameOf(unit))))], MOST_NAMES);
      return `${opening} ${names}${reasons && `: ${reasons}`}`;
    });
  const unreached = units.filter(({ trial }) => trial?.reached === 0);
  const partly = units.filter(({ trial }) => trial?.reached && trial.problems.length > 0);
  return [...lines("No example for", unreached), ...lines("Some calls were lost for", partly)];
}
