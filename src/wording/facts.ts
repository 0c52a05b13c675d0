import type { Fact, Presence, Size } from "../changes/facts/fact.js";
import { type FactKind, kindOf } from "../changes/facts/kinds.js";
import { capitalised, code, count, list } from "../text.js";
import { breakageText } from "./breakages.js";
import { changeText, effectText, hasBody } from "./effects.js";
import { elsewhereText, hostingText, moveText } from "./elsewhere.js";
import { hazardText } from "./hazards.js";
import { guardText, labelOf, placeOf, sideOf } from "./labels.js";
import { codes, either } from "./lists.js";
import { overlapText, regroupingText } from "./regrouping.js";

export { sideOf };

/** A fact as a report holds it. The text is Markdown, with all that comes from the repository inside code spans. */
export type WordedFact = Fact & {
  kind: FactKind;
  text: string;
  /** The change's sentence tells it, so it gets no bullet. */
  said?: true;
};

export function worded(fact: Fact): WordedFact {
  return { kind: kindOf(fact), text: textOf(fact), ...fact };
}

const NOUNS: Partial<Record<Presence["role"], string>> = {
  rows: "the row filter ",
  groups: "grouping by ",
  model: "the model ",
  test: "the test ",
  split: "the split ",
  missing: "the missing-value step ",
  step: "the step ",
  branch: "the branch ",
  sideBranch: "a branch with ",
};
const DEEDS: Partial<Record<Presence["role"], string>> = { read: "reads", write: "writes", seed: "sets the seed to" };
const TOOLS = { filter: "Filters", join: "Joins", grouping: "Groups", seed: "Seeds", read: "Reads", write: "Writes" };

const FALLS_BACK = "; the body falls back to the old value";
const CAUGHT = "the caught error";

const adds = (isAdded: boolean): string => (isAdded ? "Adds" : "Removes");
const now = (isAdded: boolean): string => (isAdded ? "Now" : "No longer");
const plural = (noun: string, items: unknown[]): string => (items.length > 1 ? `${noun}s` : noun);
const calls = (names: string[]): string => codes(names.map((name) => `${name}()`));
const sizeOf = ({ rows, columns }: Size): string => `${count(rows, "row")} × ${count(columns, "column")}`;

function presenceText({ role, isAdded, code: quoted, subject, effect, under }: Presence): string {
  if (effect && role === "branch" && under && !isAdded)
    return `Removes the ${code("else")} of the branch on ${code(under.code)}, which ${effectText(effect)}`;
  if (effect && (hasBody(effect) || role === "branch"))
    return capitalised(changeText(effect, isAdded)) + guardText({ under });
  const what = codes(quoted, 3);
  const deed = DEEDS[role];
  if (deed) return isAdded ? `${capitalised(deed)} ${what}` : `No longer ${deed} ${what}`;
  const place = role === "item" ? ` ${isAdded ? "in" : "from"} ` : ", for ";
  return `${adds(isAdded)} ${NOUNS[role] ?? ""}${what}${subject ? place + code(subject) : ""}`;
}

function outputText({ state, before, after }: Extract<Fact, { type: "output" }>): string {
  if (state === "stale") return "is committed and did not change, so it may be out of date";
  if (state === "new") return after ? `is new: ${sizeOf(after)}` : "is new";
  if (!before || !after) return "changed too";
  return sizeOf(before) === sizeOf(after)
    ? `changed too, and still has ${sizeOf(after)}`
    : `changed too: ${sizeOf(before)} → ${sizeOf(after)}`;
}

export function textOf(fact: Fact): string {
  const elsewhere = fact.isElsewhere && elsewhereText(fact);
  if (elsewhere) return elsewhere;
  switch (fact.type) {
    case "transition":
      return `${labelOf(fact)}: ${sideOf(fact, fact.before)} → ${sideOf(fact, fact.after)}${fact.role === "value" ? guardText(fact) : ""}`;
    case "presence":
      return presenceText(fact);
    case "failure":
    case "breaksCaller":
    case "brokenCall":
    case "interface":
      return breakageText(fact);
    case "hazard":
      return hazardText(fact);

    case "renamed":
      return `Renamed from ${code(fact.before)}`;
    case "alias":
      return `${fact.isAdded ? "Now also" : "No longer"} goes by the name ${code(fact.subject)}`;
    case "moved":
      return fact.before === null ? "Runs at another point in the file" : `Moved from ${code(fact.before)}`;
    case "swapped":
      return `Two definitions of ${code(fact.subject)} swapped places, so the other one now wins`;
    case "default":
      if (fact.before === null) return `${code(fact.subject)} now defaults to ${code(fact.after ?? "")}`;
      if (fact.after === null) return `${code(fact.subject)} loses its default, ${code(fact.before)}`;
      return `Default of ${code(fact.subject)}: ${code(fact.before)} → ${code(fact.after)}${fact.fallsBack ? FALLS_BACK : ""}`;
    case "parameter":
      if (!fact.isAdded) return `Drops parameter ${code(fact.subject)}`;
      return `New parameter ${code(fact.default ? `${fact.subject} = ${fact.default}` : fact.subject)}${fact.isRequired ? ", with no default" : ""}`;
    case "parameterRenamed":
      return `Parameter ${code(fact.before)} is renamed to ${code(fact.after)}`;
    case "parameterOrder":
      return `Parameter order: ${code(fact.before.join(", "))} → ${code(fact.after.join(", "))}`;
    case "marker":
      return fact.names.length > 0
        ? `Now ${fact.role}: ${codes(fact.names, 20)}`
        : `No parameter is ${fact.role} any more`;
    case "async":
      return `${now(fact.isAdded)} ${code("async")}`;
    case "annotations":
      return "Type annotations changed";
    case "field":
      if (fact.after === null) return `${code(fact.subject)} loses its annotation, and so is no longer a field`;
      if (fact.before === null)
        return `${code(fact.subject)} gets the annotation ${code(fact.after)}, which is read as the code runs`;
      return `Annotation of ${code(fact.subject)}, which is read as the code runs: ${code(fact.before)} → ${code(fact.after)}`;

    case "join":
      return [
        adds(fact.isAdded),
        "the",
        fact.how,
        "join",
        fact.table && `with ${code(fact.table)}`,
        fact.keys && `on ${code(fact.keys)}`,
      ]
        .filter(Boolean)
        .join(" ");
    case "tablesSwapped":
      return `Swaps the tables of the join: it now starts from ${code(fact.first)}, and joins ${code(fact.second)} to it`;
    case "terms": {
      const subject = fact.subject === null ? "Model" : `Formula in ${code(fact.subject)}`;
      const [old = "", current = ""] = fact.terms;
      if (fact.change === "outcome") return `${subject} has the outcome ${code(current)} instead of ${code(old)}`;
      return `${subject} ${fact.change} the ${plural("term", fact.terms)} ${codes(fact.terms)}`;
    }
    case "conditions":
      return `Row filter ${fact.isAdded ? "gains" : "drops"} the ${plural("condition", fact.code)} ${codes(fact.code, 3)}`;
    case "regrouped":
      return regroupingText(fact);
    case "overlap":
      return overlapText(fact);
    case "tool":
      return `${TOOLS[fact.role]} with ${code(fact.after)} instead of ${code(fact.before)}`;
    case "origin": {
      const [before, after] = [fact.before, fact.after].map((home) => (home === null ? "this repository" : code(home)));
      return `${code(fact.isCalled ? `${fact.subject}()` : fact.subject)} now comes from ${after} instead of ${before}`;
    }
    case "loads": {
      const why = fact.runs ? `runs ${code(fact.runs)}` : "the code may still need";
      return `${fact.isAdded ? "Now" : "No longer"} loads ${code(fact.module)}, which ${why}`;
    }
    case "runs":
      return fact.isAdded ? "Its chunk now runs" : "Its chunk no longer runs";
    case "readers":
      return `Read by ${codes(fact.paths, 4)}`;
    case "output":
      return `Output ${code(fact.path)} ${outputText(fact)}`;

    case "passes":
      return `${now(fact.isAdded)} passes ${codes(fact.code, 5)} to ${code(fact.callee)}`;
    case "members": {
      const verbs = {
        items: ["loses", "gains"],
        required: ["no longer requires", "now also requires"],
        allowed: ["no longer holds for", "now also holds for"],
      };
      return `${placeOf(fact)} ${verbs[fact.as][Number(fact.isAdded)]} ${codes(fact.code, 5)}`;
    }
    case "label":
      return `${code(fact.callee)} names a column or a term after its code: ${code(fact.before)} → ${code(fact.after)}`;
    case "reordered":
      return `Reorders the ${fact.of === "arguments" ? "named arguments" : "entries"} of ${code(fact.subject)}`;
    case "stepMoved":
    case "statementMoved":
      return moveText(fact);
    case "valuesSwapped":
      return `Swaps ${codes(fact.code)}${fact.callee ? ` in ${code(fact.callee)}` : ""}`;
    case "armsSwapped":
      if (fact.of === "places") return `Now tests ${code(fact.after)} before ${code(fact.before)}`;
      return fact.before === fact.after
        ? `Swaps what it does when ${code(fact.after)} with what it does otherwise`
        : `Now tests ${code(fact.after)} instead of ${code(fact.before)}, and swaps the two branches`;
    case "keywords":
      return `Changes which arguments of ${code(fact.callee)} are given by name`;
    case "replaced":
      return `Replaces ${code(fact.before)} with ${code(fact.after)}`;
    case "wrapped":
      return `Existing code ${now(fact.isAdded).toLowerCase()} runs ${fact.isLater ? "in a later branch of" : "inside"} ${code(fact.code)}`;
    case "exit": {
      const what = fact.code !== null ? code(fact.code) : fact.how === "raise" ? CAUGHT : "early";
      return `${now(fact.isAdded)} ${fact.how}s ${what}${fact.condition ? ` when ${code(fact.condition)}` : ""}${fact.isInner ? ", in an inner function" : ""}`;
    }
    case "refusal": {
      const allowed = either(fact.code, 4);
      return `Now ${fact.error ? `raises ${code(fact.error)}` : "stops with an error"} unless ${fact.subject ? `${code(fact.subject)} is ` : ""}${allowed}`;
    }
    case "fields": {
      const { lost, gained } = fact;
      const gains =
        gained.length > 0 && `gains ${lost.length > 0 ? "" : `the ${plural("field", gained)} `}${codes(gained)}`;
      return `The result ${[lost.length > 0 && `loses the ${plural("field", lost)} ${codes(lost)}`, gains].filter(Boolean).join(" and ")}${guardText(fact)}`;
    }
    case "keyword":
      if (fact.isColumn)
        return `Now sets the column ${code(fact.after)} instead of ${code(fact.before)}, by the same code`;
      return `Now passes ${code(fact.after)} to ${code(fact.callee)}, where it passed the same as ${code(fact.before)}`;
    case "imports":
      if (fact.isInside)
        return `${fact.isAdded ? "Imports" : "No longer imports"} ${codes(fact.names, 20)} inside the function`;
      return `${now(fact.isAdded)} imports ${codes(fact.names)}${fact.module ? ` from ${code(fact.module)}` : ""}`;
    case "rewrite":
      return `Reworked: ${fact.kept} of its ${count(fact.statements, "statement")} kept, ${fact.fresh} new or edited`;
    case "delegates":
      return `Now calls the new ${calls(fact.names)}${fact.moved > 0 ? `, into which ${fact.moved} of its statements ${fact.moved > 1 ? "have" : "has"} moved` : ""}`;
    case "hosted":
    case "hosts":
      return hostingText(fact);
    case "usage":
      if (fact.change === "has") return `Uses ${codes(fact.names)}`;
      return `${now(fact.change === "gained")} ${fact.role === "call" ? `calls ${calls(fact.names)}` : `uses ${codes(fact.names)}`}`;
    case "lostSupport":
      return `No longer uses ${codes(fact.names)}, which this change removes`;
    case "respelt":
      if (fact.how === "names")
        return `The same values go to ${code(fact.callee)}, by name where they went by position or the other way round`;
      return fact.how === "variable"
        ? `Variable ${code(fact.before)} is renamed to ${code(fact.after)}`
        : "Written another way";

    case "removed":
      return `Removes ${code(fact.subject)}`;
    case "takes":
      if (fact.parameters.length > 0) return `Takes ${codes(fact.parameters, 8)}`;
      return `Takes no arguments${fact.calls?.length ? `, and calls ${calls(fact.calls)}` : ""}`;
    case "canRaise":
      return `Can raise ${list(
        fact.errors.map((error) => (error === null ? CAUGHT : code(error))),
        2,
      )}`;
    case "defines":
      return `Defines the class ${code(fact.subject)}${fact.bases.length > 0 ? `, from ${codes(fact.bases, 3)}` : ""}`;
  }
}

/** Small models take "B instead of A" better than an arrow. */
export function withoutArrow(fact: Fact): string {
  if (fact.type === "default" && fact.before !== null && fact.after !== null) {
    return `Default of ${code(fact.subject)} is now ${code(fact.after)} instead of ${code(fact.before)}${fact.fallsBack ? FALLS_BACK : ""}`;
  }
  if (fact.type === "parameterOrder")
    return `Parameter order is now ${code(fact.after.join(", "))} instead of ${code(fact.before.join(", "))}`;
  if (fact.type !== "transition") return textOf(fact);
  const lead =
    fact.role === "expression" || fact.role === "constant"
      ? "Uses"
      : fact.role === "returns"
        ? "Now returns"
        : `${labelOf(fact)} is now`;
  return `${lead} ${sideOf(fact, fact.after)} instead of ${sideOf(fact, fact.before)}`;
}
