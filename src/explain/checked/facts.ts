import type { Fact, Transition } from "../../changes/facts/fact.js";
import { code } from "../../text.js";
import { clauseOf } from "../../wording/clauses.js";
import { sideOf, type WordedFact } from "../../wording/facts.js";
import { codes } from "../../wording/lists.js";
import { sentenceText } from "../../wording/sentence.js";
import { type Ground, wordings } from "./ground.js";
import { tokensOf } from "./normal.js";

// The ways in which a person might tell a fact. None leaves out a condition under which it holds.

type Of<Type> = Extract<Fact, { type: Type }>;

const MOST_FACTS = 20;

const parameter = (name: string): string[] => [code(name), `parameter ${code(name)}`, `${code(name)} parameter`];

/** "X is now B", with or without what it was. */
function becoming(subjects: string[], was: string, is: string): string[] {
  return [
    ...wordings(subjects, "is now", is, ["", `instead of ${was}`]),
    ...wordings(subjects, ["changes", "is changed", "has changed", "has been changed"], `from ${was} to ${is}`),
    ...wordings("changes", subjects, `from ${was} to ${is}`),
  ];
}

/** The one token in which two pieces of code differ, bare and with the module before it. */
function swappedIn(before: string, after: string): { was: string[]; is: string[]; at: number } | undefined {
  const [olds, news] = [tokensOf(before), tokensOf(after)];
  const [at, ...more] = olds.flatMap((token, index) => (token === news[index] ? [] : index));
  if (at === undefined || more.length > 0 || olds.length !== news.length) return undefined;
  const [was = "", is = ""] = [olds[at], news[at]];
  const module = /^\p{L}[\p{L}\d_.]*\./u.exec(was)?.[0] ?? "";
  const names = (token: string): string[] =>
    [token, ...(module && is.startsWith(module) ? [token.slice(module.length)] : [])].map(code);
  return { was: names(was), is: names(is), at };
}

function transitionWays(fact: Transition): string[] {
  const { role, subject, callee, before, after, under, rows } = fact;
  const [was, is] = [sideOf(fact, before), sideOf(fact, after)];
  const swap = before.code && after.code ? swappedIn(before.code, after.code) : undefined;
  const replacing = (olds: string[], news: string[]): string[] => [
    ...wordings("now uses", news, "instead of", olds),
    ...wordings("replaces", olds, "with", news),
  ];
  const ways = [...replacing([was], [is]), ...(swap ? replacing(swap.was, swap.is) : [])];
  if (role === "join") return [...ways, ...replacing([`${was} join`], [`${is} join`])];
  if (swap && tokensOf(after.code ?? "")[swap.at + 1] === "(")
    ways.push(...wordings("now calls", swap.is, "instead of", swap.was));
  if (rows?.by === "bound") ways.push(`now keeps only rows where ${is} instead of ${was}`);
  if (under) return ways;
  if (subject && callee) ways.push(...becoming(wordings(parameter(subject), ["in", "of"], code(callee)), was, is));
  const [, operand] = /^[\w.]+\(([\w.$]+)\)$/.exec(after.code ?? "") ?? [];
  if (role === "returns" && swap?.at === 0 && operand) {
    const of = ["", `of ${code(operand)}`];
    ways.push(...wordings(["now returns", "now computes"], swap.is, of, "instead of", swap.was, of));
  }
  return ways;
}

function defaultWays({ subject, before, after, fallsBack, choices }: Of<"default">): string[] {
  if (before === null || after === null || fallsBack || choices) return [];
  const [was, is] = [code(before), code(after)];
  const defaults = wordings(["default", "default value"], ["", "of", "for"], parameter(subject));
  const [old, current] = [Number.parseFloat(before), Number.parseFloat(after)];
  const verbs = current > old ? ["raises", "increases"] : current < old ? ["lowers", "decreases"] : [];
  return [
    ...wordings(parameter(subject), "now defaults to", is, ["", `instead of ${was}`]),
    ...becoming(defaults, was, is),
    ...wordings(verbs, defaults, `from ${was} to ${is}`),
  ];
}

function waysOf(fact: Fact): string[] {
  const now = "isAdded" in fact && fact.isAdded ? "now" : "no longer";
  switch (fact.type) {
    case "transition": {
      const missing = fact.rows?.by === "missing" && fact.rows.isAdded ? fact.rows.code : [];
      const columns = missing.flatMap((column) => [column, column.replace(/^\w+\$/, "")]).map(code);
      return [
        ...transitionWays(fact),
        ...wordings("now drops rows where", columns, "is missing"),
        ...wordings("now drops rows with missing", columns),
      ];
    }
    case "default":
      return defaultWays(fact);
    case "parameter": {
      const verbs = fact.isAdded ? ["adds", "adds new", "now takes", "now takes new"] : ["drops", "no longer takes"];
      const fallback = fact.default ? ["", `with default of ${code(fact.default)}`] : [""];
      return wordings(verbs, parameter(fact.subject).slice(1), fallback);
    }
    case "parameterRenamed":
      return wordings("renames", parameter(fact.before), "to", code(fact.after));
    case "exit": {
      if (!fact.condition || fact.under || fact.isInner || fact.how !== "raise") return [];
      const error = ["error", ...(fact.error ? [code(fact.error)] : [])];
      return wordings(now, "raises", error, "when", code(fact.condition));
    }
    case "terms": {
      if (fact.change === "outcome" || fact.subject !== null) return [];
      const terms = wordings(["", "term", "terms"], [codes(fact.terms), ...fact.terms.map(code)]);
      return fact.change === "drops"
        ? [...wordings("drops", terms, "from model"), ...wordings("model no longer includes", terms)]
        : [...wordings("adds", terms, "to model"), ...wordings("model now includes", terms)];
    }
    case "usage": {
      const verbs = fact.role === "call" ? ["calls", "uses"] : ["uses"];
      return fact.change === "has" ? [] : wordings(fact.change === "gained" ? "now" : now, verbs, fact.names.map(code));
    }
    default:
      return [];
  }
}

/** The same edit, made the other way. */
function reversed(fact: Fact): Fact | undefined {
  if (fact.type === "transition")
    return { ...fact, before: fact.after, after: fact.before, rows: undefined, through: undefined, leadsTo: undefined };
  if (fact.type === "default") return { ...fact, before: fact.after, after: fact.before };
  if (fact.type === "terms") return { ...fact, change: fact.change === "drops" ? "gains" : "drops" };
  return "isAdded" in fact ? { ...fact, isAdded: !fact.isAdded } : undefined;
}

export function groundsOfFacts(facts: WordedFact[], isOffered: boolean): Ground[] {
  const told = facts.filter(
    ({ minor, kind }) => !minor && !/^(broken|caller|interface|risk|hazard|output)$/.test(kind),
  );
  return facts.slice(0, MOST_FACTS).map((fact) => {
    const opposite = reversed(fact);
    // Another edit could turn a filter's direction round.
    const leads = told.length === 1 && told[0] === fact;
    const keeps = "rows" in fact && leads ? fact.rows?.keeps : undefined;
    const clause = clauseOf(fact, [fact], false);
    const ways = [clauseOf(fact, [fact], leads), ...(keeps ? [`now keeps ${keeps} rows`] : []), ...waysOf(fact)];
    return {
      text: sentenceText([clause]),
      source: "fact",
      ways,
      opposites: [
        ...(opposite ? [clauseOf(opposite, [opposite], false), ...waysOf(opposite)] : []),
        ...(keeps ? [`now keeps ${keeps === "more" ? "fewer" : "more"} rows`] : []),
      ],
      isNews: false,
      isOffered: isOffered && !fact.minor,
    };
  });
}
