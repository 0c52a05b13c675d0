import type { CallProblem, Doubt, Fact, Failure } from "../changes/facts/fact.js";
import { code, count } from "../text.js";
import { codes, either } from "./lists.js";

type Of<Type> = Extract<Fact, { type: Type }>;

const CUTS = {
  pipeline: "The pipeline is cut: a pipe is missing before",
  plot: `The plot is cut short: no ${code("+")} ends the line before`,
  layer: `The plot is cut short: no ${code("+")} joins it to`,
  chain: "The method chain is cut before",
  result: "The method chain is cut, and nothing keeps the result of",
};

const DOUBTS = {
  nothing: ", so it gives `NULL`",
  order: ", unless the cells are run in another order",
  hidden: ", unless code that loads or attaches names supplies it",
  workspace: ", unless something that ran earlier defines it",
  exports: ", if it was that package's",
};

function problemText(problem: CallProblem): string {
  switch (problem.problem) {
    case "removed":
      return "still calls it";
    case "renamed":
      return "still calls it by the old name";
    case "unknown":
      return `still passes ${codes(problem.names)}`;
    case "twice":
      return `gives ${codes(problem.names)} twice`;
    case "missing":
      return `does not pass ${codes(problem.names)}`;
    case "too many":
      return `passes ${count(problem.given, problem.isByPosition ? "positional argument" : "argument")}, and it takes ${problem.taken}`;
    case "shifted":
      return `passes by position, so its value for ${code(problem.from)} now goes to ${code(problem.to)}`;
  }
}

function failureText(failure: Failure): string {
  switch (failure.of) {
    case "name":
      if (failure.isNew && !failure.isDefinedLater) return `${code(failure.name)} is now read, but is not defined`;
      return `${code(failure.name)} ${failure.isDefinedLater ? "is now read before it is defined" : "is no longer defined, but is still read"}`;
    case "package": {
      const names = `${codes(failure.names, 4)} ${failure.names.length > 1 ? "are" : "is"}`;
      return failure.isAttachedLater
        ? `${code(failure.library)} is now attached after ${names} used`
        : `${code(failure.library)} is no longer attached, but ${names} still used`;
    }
    case "column": {
      const { name, fate, by, renamedTo = "" } = failure;
      if (fate === "not made") return `Column ${code(name)} is no longer made, but is still used`;
      return `Column ${code(name)} is used after ${fate === "renamed" ? `it is renamed to ${code(renamedTo)}` : by ? `${code(`${by}()`)} drops it` : "it is dropped"}`;
    }
    case "file":
      return `${code(failure.name)} ${failure.movedTo ? `has moved to ${code(failure.movedTo)}` : "is deleted"}, but is still imported or run`;
    case "input":
      return `No input has the id ${code(failure.name)} any more, but the server still reads it`;
    case "cut":
      return `${CUTS[failure.what]} ${code(`${failure.name}()`)}`;
  }
}

function doubtText(doubt: Doubt | undefined): string {
  if (!doubt) return "";
  if (doubt.of !== "data" && doubt.of !== "packages") return DOUBTS[doubt.of];
  if (doubt.of === "data")
    return `, unless ${doubt.paths.length > 0 ? codes(doubt.paths, 2) : "the table that comes in"} has it`;
  return `, unless ${doubt.names.length > 0 ? either(doubt.names, 3) : "a package that only a run would show"} supplies it`;
}

/** Whom a change breaks, and how, to follow the word "breaks". */
export function victimOf({ caller, isFunction, path, problem, doubt }: Of<"breaksCaller">): string {
  return `${isFunction ? code(`${caller}()`) : `the ${code(caller)} block`} in ${code(path)}, which ${problemText(problem)}${doubtText(doubt)}`;
}

function interfaceText({ subject, form, loss, names }: Of<"interface">): string {
  const who = `Public ${form === "class" ? "class " : ""}${code(form === "function" ? `${subject}()` : subject)}`;
  const [first = "", second = ""] = names;
  return {
    removed: `${who} is removed`,
    unexported: `${who} is no longer exported`,
    renamed: `${who} is renamed to ${code(first)}, and the old name is gone`,
    refuses: `${who} no longer accepts ${codes(names, 20)}`,
    shifts: `${who} takes ${code(first)} before ${code(second)}, so outside callers that pass ${code(second)} by position break`,
  }[loss];
}

/** A failure by itself, for a list under a heading that says how sure it is. */
export function bareFailureOf({ failure, doubt }: Of<"failure">): string {
  return failureText(failure) + doubtText(doubt);
}

export function breakageText(fact: Of<"failure" | "breaksCaller" | "brokenCall" | "interface">): string {
  switch (fact.type) {
    case "failure":
      return (fact.doubt ? "May break: " : "") + bareFailureOf(fact);
    case "breaksCaller":
      return `${fact.doubt ? "May break" : "Breaks"} ${victimOf(fact)}`;
    case "brokenCall":
      return `Its call to ${code(`${fact.callee}()`)} ${fact.doubt ? "may be" : "is"} broken: it ${problemText(fact.problem)}${doubtText(fact.doubt)}`;
    case "interface":
      return interfaceText(fact);
  }
}
