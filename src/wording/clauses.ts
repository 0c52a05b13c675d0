import type { Consequence, Fact, Presence, Side, Transition } from "../changes/facts/fact.js";
import { code } from "../text.js";
import { changeText, effectsText, effectText, hasBody } from "./effects.js";
import { textOf } from "./facts.js";
import { guardText, labelOf, placeOf, sideOf } from "./labels.js";
import { codes, either } from "./lists.js";
import { rowsClause } from "./rows.js";

// A fact as a clause of a sentence. One that starts in lower case has the unit for its subject, as in "now returns".

type Of<Type> = Extract<Fact, { type: Type }>;

const JOINS: Partial<Record<string, string>> = {
  "left inner": ", so it drops the rows that have no match",
  "inner left": ", so it keeps the rows that have no match",
};
const TREATMENTS = {
  drops: "drops missing values",
  fills: "fills in missing values",
  "empty rows": "drops the rows that are all missing",
  "empty columns": "drops the columns that are all missing",
};
const MESSAGES = { warning: "a warning", error: "an error", message: "a message", sentence: "a sentence in a string" };

const now = (isAdded: boolean): string => (isAdded ? "now" : "no longer");

export function deedOf({ how, code: text, error }: Consequence): string {
  if (how === "raise") return error ? `raises ${code(error)}` : "stops with an error";
  return text === null ? "returns early" : `${how}s ${code(text)}`;
}

function conditionClause(fact: Transition): string {
  const { leadsTo, before, after } = fact;
  const [was, is] = [sideOf(fact, before), sideOf(fact, after)];
  if (!leadsTo) return `now tests ${is} instead of ${was}`;
  const { parts, effects } = leadsTo;
  const deed = effects ? effectsText(effects, 1) : deedOf(leadsTo);
  if (effects?.some(hasBody) && !parts) return `now tests ${is} instead of ${was}`;
  if (effects?.some(hasBody) && parts)
    return `The condition ${was} ${parts.isAdded ? "now also" : "no longer"} ${parts.as === "allowed" ? "holds for" : "requires"} ${codes(parts.code, 3)}`;
  if (!parts) return `now ${deed} when ${is} (was ${was})${guardText(fact)}`;
  if (parts.as === "allowed")
    return `${parts.isAdded ? "now also" : "no longer"} ${deed} ${parts.isAdded ? "when" : "just because"} ${either(parts.code, 3)}${guardText(fact)}`;
  return parts.isAdded
    ? `now ${deed} only if also ${codes(parts.code, 3)}`
    : `now ${deed} when ${is}, with or without ${codes(parts.code, 3)}${guardText(fact)}`;
}

function becoming({ before, after }: Transition): string {
  const old = before.code === null ? "" : ` (was ${before.isDefault ? "the default, " : ""}${code(before.code)})`;
  if (after.code === null) return `is no longer given${old}`;
  return `is now ${after.isDefault ? "left at its default, " : old ? "" : "given, as "}${code(after.code)}${old}`;
}

const stemOf = ({ code: text }: Side): string | undefined => text?.match(/[\p{L}\d]+(?=\.\w+["'])/gu)?.at(-1);

function transitionClause(fact: Transition, leads: boolean): string {
  const { role, rows, through, message, idiom } = fact;
  const [was, is] = [sideOf(fact, fact.before), sideOf(fact, fact.after)];
  const instead = (verb: string): string => `now ${verb} ${is} instead of ${was}`;
  const becomes = (subject: string): string => `${subject} ${becoming(fact)}`;
  if (rows) return rowsClause(rows, leads);
  if (idiom?.of === "storage")
    return `${now(idiom.isAdded)} stores the result of ${code(idiom.code)} in ${code(idiom.subject)}${idiom.isAdded ? "; before, it was computed and not kept" : ", and only computes it"}`;
  if (idiom?.of === "space") {
    const space = `${idiom.isAdded ? "gains a" : "loses the"} space at its end`;
    return idiom.isAll ? `The string in ${is} ${space}` : `${was} becomes ${is}, which ${space}`;
  }
  if (message) return `${leads ? "Only the" : "The"} text of ${MESSAGES[message]} changes`;
  if (through && role !== "condition")
    return `${role === "returns" && through.value === (through.isAdded ? fact.before : fact.after).code ? `Its result, ${code(through.value)},` : code(through.value)} ${now(through.isAdded)} passes through ${code(through.code)}`;
  if (fact.isUnnamed && fact.callee) return `${code(fact.callee)} now gets ${is} instead of ${was}`;
  switch (role) {
    case "rows":
    case "oneCondition":
      return instead("keeps the rows where");
    case "join":
      return `The join is now ${is} instead of ${was}${JOINS[`${was} ${is}`] ?? ""}`;
    case "table":
      return instead("joins with");
    case "keys":
      if (fact.after.isDefault && fact.before.code) return `no longer names the keys of the join (was ${was})`;
      return fact.before.code && fact.after.code ? instead("joins on") : becomes("The join's key");
    case "groups":
      return instead("groups by");
    case "read":
      return instead("reads");
    case "write":
      // Files with other names may have nothing to do with each other.
      return stemOf(fact.before) === stemOf(fact.after) ? instead("writes") : `now writes ${is}, and no longer ${was}`;
    case "model":
      return instead("fits");
    case "test":
      return instead("tests with");
    case "missingStep":
      return instead("handles missing values with");
    case "splitStep":
      return instead("splits with");
    case "sides":
      return becomes("The test's alternative");
    case "weights":
      return becomes("The model's weighting");
    case "caught":
      return instead("catches");
    case "returns":
      return instead("returns") + guardText(fact);
    case "error":
      return instead("raises");
    case "condition":
      return conditionClause(fact);
    case "argument":
    case "setting":
    case "value":
      return becomes(placeOf(fact)) + guardText(fact);
    case "term":
      return `The formula of ${placeOf(fact)} now has ${is} instead of ${was}`;
    case "step":
    case "constant":
    case "expression":
      return fact.callee ? `${code(fact.callee)} now gets ${is} instead of ${was}` : `${was} becomes ${is}`;
    default:
      if (fact.callee && !fact.subject) {
        const [old, current] = [fact.before.code, fact.after.code];
        return `${code(fact.callee)} ${current ? `now gets ${is}${old ? ` instead of ${was}` : ""}` : `no longer gets ${was}`}`;
      }
      return becomes(fact.callee ? placeOf(fact) : `The ${labelOf(fact).toLowerCase()}`);
  }
}

function presenceClause(fact: Presence): string | undefined {
  const { role, isAdded, code: quoted, subject, effect, under, treats } = fact;
  if (fact.isLoose) return `${now(isAdded)} selects the rows where ${codes(quoted, 3)}`;
  if (effect && (isAdded || role !== "branch")) return changeText(effect, isAdded) + guardText({ under });
  if (role === "item" && subject) return `${code(subject)} ${isAdded ? "gains" : "loses"} ${codes(quoted, 3)}`;
  const what = codes(quoted, 3);
  const [verb, when] = [now(isAdded), subject ? `, for ${code(subject)}` : ""];
  const clauses: Partial<Record<Presence["role"], string>> = {
    rows: isAdded ? `now keeps only the rows where ${what}${when}` : `no longer filters its rows by ${what}${when}`,
    groups: `${verb} groups by ${what}${when}`,
    read: `${verb} reads ${what}`,
    write: `${verb} writes ${what}`,
    missing: `${verb} ${treats ? TREATMENTS[treats] : "handles missing values"} with ${what}`,
    seed: `${verb} sets the seed to ${what}`,
    model: `${verb} fits ${what}`,
    test: `${verb} runs the test ${what}`,
  };
  return clauses[role];
}

function wrappedClause(fact: Of<"wrapped">, all: Fact[]): string | undefined {
  const { isAdded, isLater, condition, kept, catches = [], beside, otherwise } = fact;
  const [test] = all.flatMap((other) => (other.type === "exit" && other.isAdded && other.condition) || []);
  if (catches.length > 0 && !isAdded && test) return `now tests ${code(test)} instead of catching ${codes(catches, 3)}`;
  if (catches.length > 0) return `${now(isAdded)} catches ${codes(catches, 3)}${isLater ? "" : ` from ${code(kept)}`}`;
  if (!condition) return isLater ? undefined : `${now(isAdded)} runs ${code(kept)} inside ${code(fact.code)}`;
  const isAll = all.every(
    (other) =>
      other === fact || /^(parameter|refusal)$/.test(other.type) || ("role" in other && other.role === "sideBranch"),
  );
  if (!isAdded) return `now runs ${code(kept)} whether or not ${code(condition)}`;
  if (otherwise && !beside) {
    const own = effectsText(otherwise.effects);
    if (!isLater) return `now runs ${code(kept)} only when ${code(condition)}; otherwise it ${own}`;
    return `When ${code(condition)}, it now ${own}; ${otherwise.isAsBefore && isAll ? "otherwise as before" : `only otherwise does it run ${code(kept)}`}`;
  }
  if (!isLater) return `now runs ${code(kept)} only when ${code(condition)}`;
  if (!beside) return `now skips ${code(kept)} when ${code(condition)}`;
  const sources = `come${beside.sets.length > 1 ? "" : "s"} from ${codes(beside.from, 3)}`;
  return `When ${code(condition)}, ${codes(beside.sets, 3)} ${sources}${isAll ? "; otherwise as before" : ""}`;
}

function defaultClause({ subject, before, after, fallsBack, choices }: Of<"default">): string | undefined {
  if (choices) return `The choice ${code(choices[0])} of ${code(subject)} is now ${code(choices[1])}`;
  if (before === null || after === null) return undefined;
  const effect = fallsBack ? ", but the body falls back to the old value" : "";
  return `${code(subject)} now defaults to ${code(after)} (was ${code(before)})${effect}`;
}

function rewriteClause({ kept, statements }: Of<"rewrite">, all: Fact[]): string {
  const [gained, lost] = ["gained", "lost"].map((change) => {
    const names = all.flatMap((fact) => (fact.type === "usage" && fact.change === change ? fact.names : []));
    return codes(
      names.map((name) => `${name}()`),
      4,
    );
  });
  if (gained) return `is reworked, and now calls ${gained}${lost && `, but no longer ${lost}`}`;
  return `is reworked, and ${lost ? `no longer calls ${lost}` : `keeps ${kept} of its ${statements} statements`}`;
}

export function isLikeParameter(fact: Of<"parameter">, other: Fact): boolean {
  return other.type === "parameter" && other.isAdded === fact.isAdded && other.isNeeded === fact.isNeeded;
}

function ownClause(fact: Fact, all: Fact[], leads: boolean): string | undefined {
  if (fact.isElsewhere) return undefined;
  switch (fact.type) {
    case "transition":
      return transitionClause(fact, leads);
    case "presence":
      return presenceClause(fact);
    case "conditions":
      return rowsClause(fact.rows ?? { by: "conditions", isAdded: fact.isAdded, code: fact.code }, leads);
    case "wrapped":
      return wrappedClause(fact, all);
    case "default":
      return defaultClause(fact);
    case "exit":
      return `${now(fact.isAdded)} ${deedOf(fact)}${fact.isEarly ? " early" : ""}${fact.condition ? ` when ${code(fact.condition)}` : ""}${guardText(fact)}${fact.isInner ? ", in an inner function" : ""}`;
    case "parameter": {
      const same = [
        fact,
        ...all.filter((other) => other !== fact && isLikeParameter(fact, other)),
      ] as Of<"parameter">[];
      const parameters = codes(
        same.map((one) => (one.default ? `${one.subject} = ${one.default}` : one.subject)),
        8,
      );
      return fact.isAdded ? `now ${fact.isNeeded ? "needs" : "takes"} ${parameters}` : `no longer takes ${parameters}`;
    }
    case "marker":
      return fact.names.length > 0
        ? `now takes ${codes(fact.names, 20)} only by ${fact.role === "keyword-only" ? "name" : "position"}`
        : undefined;
    case "parameterRenamed":
      return textOf(fact) + (fact.hasDots ? `, so the old name falls into ${code("...")}` : "");
    case "terms":
      return fact.subject === null ? `The ${textOf(fact).replace("Model", "model")}` : undefined;
    case "renamed":
      return `is renamed from ${code(fact.before)}`;
    case "moved":
      return fact.before === null ? "now runs at another point in the file" : `has moved from ${code(fact.before)}`;
    case "respelt":
      return fact.how === "otherwise" ? "is written another way" : undefined;
    case "passes": {
      const columns = `the column${fact.code.length > 1 ? "s" : ""} ${codes(fact.code, 3)}`;
      return fact.as && `${now(fact.isAdded)} ${fact.as === "made" ? "sets" : "selects"} ${columns}`;
    }
    case "replaced": {
      const { before, after, effect, head } = fact;
      if (!effect || !`${before}${after}`.includes("…")) return undefined;
      const old = before.includes("…") ? head && `${head} …` : before;
      return `now ${effectText(effect)}${guardText(fact)}${old ? ` (was ${code(old)})` : ""}`;
    }
    case "rewrite":
      return rewriteClause(fact, all);
    default:
      return undefined;
  }
}

/** The bullets that start with these words have the unit for their subject too. */
const STARTS_WITH_VERB =
  /^(Has|Holds|Now|No longer|Adds|Removes|Moves|Swaps|Splits|Merges|Replaces|Reorders|Imports|Filters|Joins|Groups|Seeds|Reads|Writes|Takes|Defines|Can|Uses|Breaks|Needs|Changes a|Changes which)\b/;

/** `all` are the change's facts. A fact `leads` if it is all that the change does. */
export function clauseOf(fact: Fact, all: Fact[], leads: boolean): string {
  return ownClause(fact, all, leads) ?? textOf(fact).replace(STARTS_WITH_VERB, (verb) => verb.toLowerCase());
}
