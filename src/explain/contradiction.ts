import type { Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { code, shorten, spansOf } from "../text.js";
import type { Question } from "./question.js";

/** A name or value as a sentence gives it: in backticks, in quotes, as a number, or as one of the literal words. */
const THING = /`[^`]+`|"[^"]*"|-?\d+(?:\.\d+)?|\b(?:TRUE|FALSE|NULL|True|False|None)\b/.source;
/** A few words, which cross no comma, conjunction or other thing. */
const FILLER = /(?:(?!(?:and|but|to|from|for|in|of|with|when|if|instead)\b)[a-z-]+ ){0,3}/.source;
const ADDS = new RegExp(`\\b(?:[Aa]dds|[Aa]dded|[Ii]ntroduces|new) ${FILLER}(?:call to )?(${THING})`, "g");
const DROPS = new RegExp(
  `\\b(?:no longer (?:calls|uses|takes|accepts|passes|raises|imports)|[Rr]emoves the (?:call to|parameter|argument)) ${FILLER}(${THING})`,
  "g",
);
const FROM_TO = new RegExp(
  `(?:\\bfrom|[Rr]eplaces) ${FILLER}(?<old>${THING})[^\`\\d,.]{0,12} (?:to|with) ${FILLER}(?<now>${THING})`,
  "g",
);
const INSTEAD = new RegExp(
  `(?<now>${THING})[^\`\\d".]{0,25}(?:instead of|rather than|previously|up from|down from) ${FILLER}(?<old>${THING})`,
  "g",
);
const UNCHANGED =
  /\b(?:no (?:functional |behaviou?ral )?changes?|nothing (?:has )?change[sd]|(?:behaviou?r|result|output|it) (?:is|remains|stays) (?:unchanged|the same)|does not (?:change|alter|affect) (?:anything|the (?:behaviou?r|result|output))|only (?:cosmetic|formatting))\b/i;

/**
 * Says how the text runs against the facts. Its claims that something came, went or replaced another thing are held
 * against how often that thing occurs in each version.
 */
export function contradiction(text: string, { unit, change }: Question): string | undefined {
  if (!change) return undefined;
  const [before, after] = [tally(change.before), tally(unit)];
  const gains = (thing: string): number[] => keysOf(thing).map((key) => (after.get(key) ?? 0) - (before.get(key) ?? 0));
  const came = (thing: string): boolean => gains(thing).some((gain) => gain > 0);
  const went = (thing: string): boolean => gains(thing).some((gain) => gain < 0);
  const quoted = (thing: string): string => code(shorten(thing.replaceAll("`", ""), 40));

  for (const [, thing = ""] of text.matchAll(ADDS)) {
    if (went(thing) && !came(thing)) return `said that ${quoted(thing)} is new, against the facts`;
  }
  for (const [, thing = ""] of text.matchAll(DROPS)) {
    if (!went(thing)) return `said that ${quoted(thing)} is gone, against the facts`;
  }
  for (const [, thing = ""] of text.matchAll(
    new RegExp(
      `\\bnow (?:also )?(?:calls|uses|takes|accepts|passes|raises|imports|defaults to) ${FILLER}(${THING})`,
      "g",
    ),
  )) {
    if (keysOf(thing).some((key) => before.has(key) && !after.has(key)))
      return `said that ${quoted(thing)} is used, against the facts`;
  }
  for (const match of [...text.matchAll(FROM_TO), ...text.matchAll(INSTEAD)]) {
    const { old = "", now = "" } = match.groups ?? {};
    const backwards = (came(old) && !went(old) && !came(now)) || (went(now) && !came(now) && !went(old));
    if (backwards) return `said that ${quoted(old)} became ${quoted(now)}, against the facts`;
  }
  const moves = change.facts.flatMap((fact) =>
    /^(default|constant)$/.test(fact.kind) ? [numericMove(fact.text)] : [],
  );
  const [move] = moves;
  if (move && change.facts.length === 1) {
    const opposite =
      move > 0
        ? /\b(?:lowered|decreased|reduced|(?:lowers|decreases|reduces) the default)\b/i
        : /\b(?:raised|increased|(?:raises|increases) the default)\b/i;
    if (opposite.test(text)) return `had a value go ${move > 0 ? "down" : "up"}, against the facts`;
  }
  const alters = change.facts.some(
    (fact) => /^(default|constant|condition|error)$/.test(fact.kind) && !fact.text.includes("falls back"),
  );
  return alters && UNCHANGED.test(text) ? "said that nothing changes, against the facts" : undefined;
}

function numericMove(fact: string): number {
  const [old = Number.NaN, now = Number.NaN] = spansOf(fact)
    .filter((span) => span.isCode)
    .slice(-2)
    .map((span) => Number(span.text.replace(/L$/, "")));
  return Math.sign(now - old) || 0;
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
