import { diffArrays } from "diff";
import { codeIn } from "../changes/facts/kinds.js";
import type { Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { codeOf } from "../languages/units.js";
import { code, shorten, spansOf } from "../text.js";
import type { WordedFact as Fact } from "../wording/facts.js";
import type { Question } from "./question.js";

/** A name or value as a sentence gives it: in backticks, in quotes, as a number, or as one of the literal words. */
const THING = /`[^`]+`|"[^"]*"|-?\d+(?:\.\d+)?|\b(?:TRUE|FALSE|NULL|True|False|None)\b/.source;
/** A few words, which cross no comma, conjunction or other thing. */
const FILLER = /(?:(?!(?:and|but|to|from|for|in|of|with|when|if|instead|not)\b)[a-z-]+ ){0,3}(?:call to )?/.source;

/** What the edit did to the names and values in a thing. */
interface Fate {
  rose: boolean;
  fell: boolean;
  vanished: boolean;
}

interface Claim {
  /** `A` and `B` stand for things. */
  phrase: string;
  isFalse(a: Fate, b: Fate): boolean;
  /** Whether this fact says the same. Counts can mislead, since a name may come in one place and go in another. */
  isStated?(fact: Fact, a: string, b: string): boolean;
  told(a: string, b: string): string;
}

const replaced: Omit<Claim, "phrase"> = {
  isFalse: (a, b) => (a.rose && !a.fell && !b.rose) || (b.fell && !b.rose && !a.fell),
  isStated(fact, a, b) {
    const [old, current] = sidesOf(fact);
    return holds(old, a) && holds(current, b) && !holds(old, b);
  },
  told: (a, b) => `${a} became ${b}`,
};

const CLAIMS: Claim[] = [
  {
    phrase: "\\b(?:[Aa]dds|[Aa]dded|[Ii]ntroduces|new) <A>",
    isFalse: (a) => a.fell && !a.rose,
    told: (a) => `${a} is new`,
  },
  {
    phrase:
      "\\b(?:no longer (?:calls|uses|takes|passes|raises|imports)|[Rr]emoves the (?:call to|parameter|argument)) <A>",
    isFalse: (a) => !a.fell,
    isStated: (fact, a) => lostIn(fact).some((thing) => holds(thing, a)),
    told: (a) => `${a} is gone`,
  },
  {
    phrase: "\\b(?:now (?:also )?(?:calls|uses|takes|accepts|passes|raises|imports|defaults to)|(?:is|are) now) <A>",
    isFalse: (a) => a.vanished,
    told: (a) => `${a} is used`,
  },
  { phrase: "(?:\\bfrom|[Rr]eplaces) <A>[^`\\d,.]{0,12} (?:to|with) <B>", ...replaced },
  { phrase: `(?<B>${THING})[^\`\\d".]{0,25}(?:instead of|rather than|previously|up from|down from) <A>`, ...replaced },
];

const UNCHANGED =
  /\b(?:no (?:functional |behaviou?ral )?changes?|nothing (?:has )?change[sd]|(?:behaviou?r|result|output|it) (?:is|remains|stays) (?:unchanged|the same)|does not (?:change|alter|affect) (?:anything|the (?:behaviou?r|result|output))|only (?:cosmetic|formatting))\b/i;
const REMOVAL =
  /\b(?:no|not|without|instead|rather|only|always|directly|regardless|even|all|any|gone|previously|(?:remov|delet|drop|skip|omit|stop|ignor|exclud|leav|keep)\w*)\b|n't\b/i;
const DOWN = /\b(?:lowered|decreased|reduced|(?:lowers|decreases|reduces) the default)\b/i;
const UP = /\b(?:(?<!error is )raised|increased|(?:raises|increases) the default)\b/i;

/**
 * Says how the text runs against the facts. Its claims that something came, went or replaced another thing are held
 * against how often that thing occurs in each version.
 */
export function contradiction(text: string, question: Question): string | undefined {
  const { unit, change } = question;
  const claim = falsehoodIn(text, question) ?? (change && unseenRemoval(text, change.before, unit));
  return claim && `said that ${claim}, against the facts`;
}

/** What a text, or one claim of it, says that the facts rule out. */
export function falsehoodIn(text: string, { unit, change }: Question): string | undefined {
  if (!change) return undefined;
  return (
    falseClaim(text, change, unit) ??
    refusalAsLeave(text, change.facts) ??
    wrongDirection(text, change.facts) ??
    reversedJoin(text, change.facts) ??
    responseAsPredictor(text, unit) ??
    deniedChange(text, change.facts)
  );
}

/** What a fact says became what. Both are empty for any other. */
function sidesOf(fact: Fact): [string, string] {
  if (fact.type === "transition") return [fact.before.code ?? "", fact.after.code ?? ""];
  return fact.type === "default" ? [fact.before ?? "", fact.after ?? ""] : ["", ""];
}

/** What a fact says is no longer called, used, passed, raised or imported. */
function lostIn(fact: Fact): string[] {
  if (fact.type === "lostSupport" || (fact.type === "usage" && fact.change === "lost")) return fact.names;
  return /^(passes|exit|imports|presence)$/.test(fact.type) && "isAdded" in fact && !fact.isAdded ? codeIn(fact) : [];
}

function holds(quoted: string, thing: string): boolean {
  return ` ${keysOf(quoted).join(" ")} `.includes(` ${keysOf(thing).join(" ")} `);
}

function falseClaim(
  text: string,
  { before: old, facts }: { before: Unit; facts: Fact[] },
  current: Unit,
): string | undefined {
  const [before, after] = [tally(old), tally(current)];
  const fateOf = (thing: string): Fate => {
    const counts = keysOf(thing).map((key) => [before.get(key) ?? 0, after.get(key) ?? 0] as const);
    return {
      rose: counts.some(([was, is]) => is > was),
      fell: counts.some(([was, is]) => is < was),
      vanished: counts.some(([was, is]) => was > 0 && is === 0),
    };
  };
  const quoted = (thing: string): string => code(shorten(thing.replaceAll("`", ""), 40));
  for (const { phrase, isFalse, isStated, told } of CLAIMS) {
    const pattern = phrase.replace(/ <([AB])>/g, (_, name) => ` ${FILLER}(?<${name}>${THING})`);
    for (const match of text.matchAll(new RegExp(pattern, "g"))) {
      const { A = "", B = "" } = match.groups ?? {};
      if (facts.some((fact) => isStated?.(fact, A, B))) continue;
      if (A === B || isFalse(fateOf(A), fateOf(B))) return told(quoted(A), quoted(B));
    }
  }
  return undefined;
}

/** Where whole lines went and none came, a small model tends to describe what is left as if it were new. */
function unseenRemoval(text: string, old: Unit, current: Unit): string | undefined {
  const edits = diffArrays(codeOf(old), codeOf(current));
  return edits.some(({ added }) => added) || REMOVAL.test(text) ? undefined : "no code was taken out";
}

/** It also tends to tell a new error for some values as new leave for the others. */
function refusalAsLeave(text: string, facts: Fact[]): string | undefined {
  const onlyRefuses =
    facts.length > 0 &&
    facts.every((fact) => fact.minor || (fact.type === "exit" && fact.how === "raise" && fact.isAdded));
  return onlyRefuses && /\bnow (?:allows|accepts|permits)\b(?!.* only\b)/.test(text) ? "more is allowed" : undefined;
}

/** Only where one number is all that changed, since "lowered" could speak of anything else. */
function wrongDirection(text: string, [fact, ...others]: Fact[]): string | undefined {
  if (!fact || others.length > 0 || !/^(default|constant|analysis)$/.test(fact.kind)) return undefined;
  const [old = Number.NaN, current = Number.NaN] = sidesOf(fact).map((side) =>
    Number.parseFloat(/^[-\d.e]+L?$/.test(side) ? side : ""),
  );
  if (current > old && DOWN.test(text)) return "a value went down";
  return current < old && UP.test(text) ? "a value went up" : undefined;
}

function reversedJoin(text: string, facts: Fact[]): string | undefined {
  const [join, ...others] = facts.filter((fact) => fact.type === "transition" && fact.role === "join");
  const [old, current] = join ? sidesOf(join) : [];
  if (!old || others.length > 0) return undefined;
  const named = (type = ""): string => `(?:an? )?${type}(?: join)?`;
  const reversed = `from ${named(current)} to ${named(old)}|${named(old)} instead of ${named(current)}`;
  return new RegExp(`\\b(?:${reversed})\\b`, "i").test(text) ? `the ${current} join became ${old}` : undefined;
}

function responseAsPredictor(text: string, unit: Unit): string | undefined {
  const formulas = nodesOf(unit.syntax).filter(({ value, children }) => value === "~" && children.length === 2);
  const [responses, terms] = [0, 1].map((side) =>
    formulas
      .flatMap(({ children }) => children.slice(side, side + 1).flatMap((node) => nodesOf(node)))
      .map(({ value }) => value),
  );
  const listed = text.match(/(?:`[^`]+`,? (?:and )?)+(?=as (?:an? |its |the )?(?:predictor|covariate))/)?.[0] ?? "";
  const name = spansOf(listed).find(
    (span) => span.isCode && responses?.includes(span.text) && !terms?.includes(span.text),
  );
  return name && `${code(name.text)} is a predictor`;
}

function deniedChange(text: string, facts: Fact[]): string | undefined {
  const alters = facts.some(
    (fact) =>
      /^(default|constant|condition|error|analysis)$/.test(fact.kind) && !(fact.type === "default" && fact.fallsBack),
  );
  return alters && UNCHANGED.test(text) ? "nothing changes" : undefined;
}

function keysOf(text: string): string[] {
  return (text.match(/[\p{L}_][\p{L}\d_]*|\d+(?:\.\d+)?/gu) ?? []).map((key) =>
    /^\d/.test(key) ? String(Number(key)) : key,
  );
}

function tally(unit: Unit): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of nodesOf(unit.syntax).flatMap((node) => keysOf(node.value)))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}
