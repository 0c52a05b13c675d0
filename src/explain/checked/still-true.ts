import type { Unit } from "../../languages/language.js";
import { nodesOf, parametersOf } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { ungrounded } from "../grounding.js";

/** What an edit can turn round without touching a word of the documentation: its marks in code, then in prose. */
const TOPICS: [inCode: RegExp, inProse: RegExp][] = [
  [/^(na|nan|(drop|fill|is|not)(na|nan|null)|omit|complete|skipna)$/, /\b(missing|nas?|nans?|complete|incomplete)\b/],
  [
    /^(sort(ed)?|order|arrange|rev|reversed?|desc|[ad]e?scending|decreasing|head|tail|min|max|argm(in|ax))$/,
    /\b(sort|order|rank|revers|ascend|descend|increas|decreas|first|last|top|bottom|m(in|ax)imum|(larg|small|high|low|earli|lat|old|new)est)/,
  ],
  [
    /^[<>]=?$/,
    /\b(above|below|at (least|most)|over|under|than|(in|ex)clusive|between|before|after|up to|exceed|positive|negative|strict)/,
  ],
  [/^(not|!|!=|~)$/, /\b(not|no|without|except|only|drop|remov|exclud|keep|whether)/],
  [/^(mean|median|average|sum|sd|std|var|quantile)$/, /\b(mean|median|average|sum|total|deviation|variance)/],
  [
    /^(log\d*|exp|sqrt|round|floor|ceil(ing)?|abs|100)$/,
    /\b(log|percent|proportion|fraction|share|round|raw|absolute)/,
  ],
  [/^(raise|stop|abort|warn(ing)?|except|trycatch)$/, /\b(rais|error|fail|warn|throw|silent)/],
  [/^(to)?(upper|lower)$/, /case\b/],
  [/^(join|merge|left|right|inner|outer|full)$/, /\b(join|merg|match|all|every)/],
  [/^(list|tuple|dict|set|yield|tibble|array|str)$/, /\b(list|tuple|dict|set|vector|array|string|iterator|generator)/],
  [/^(copy|inplace)$/, /\b(copy|in.place)\b/],
  [/^\d/, /\d|\b(one|two|three|four|five|ten|half|twice|doubl|zero|hundred|thousand)/],
];

/** Of names too: `dropna`, `read_csv` and `naRm`. */
function wordsIn(text: string): string[] {
  return (text.match(/\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|[<>!]=?|~/gu) ?? []).map((word) => word.toLowerCase());
}

const stemOf = (word: string): string => word.replace(/(ing|ed|es|s|e)$/, "");

function tally({ syntax }: Unit): Map<string, string[]> {
  return groupBy(
    nodesOf(syntax).flatMap(({ type, value }) => [...wordsIn(value), ...(/^(raise|yield)$/.test(type) ? [type] : [])]),
    String,
  );
}

/**
 * Whether a sentence of a unit's documentation may be repeated. One that an edit left as it was is doubted as soon as it
 * speaks of anything that the edit touched.
 */
export function isStillTrue(sentence: string, unit: Unit, before: Unit | undefined): boolean {
  if (ungrounded(sentence, { unit, shots: [], intent: "what" })) return false;
  if (!before) return true;
  const said = wordsIn(sentence);
  const isRewritten =
    before.documentation !== unit.documentation && !wordsIn(before.documentation).join(" ").includes(said.join(" "));
  if (isRewritten) return true;

  const [olds, news] = [tally(before), tally(unit)];
  const edited = [...new Set([...olds.keys(), ...news.keys()])].filter(
    (word) => olds.get(word)?.length !== news.get(word)?.length,
  );
  const kept = new Set([...news.keys(), ...wordsIn(unit.name)].map(stemOf));
  const lost = new Set(edited.map(stemOf).filter((stem) => stem.length > 2 && !kept.has(stem)));
  const defaultsOf = ({ syntax }: Unit): string => String(parametersOf(syntax).map((one) => one.default?.shape));
  const prose = sentence.toLowerCase();
  return !(
    said.some((word) => lost.has(stemOf(word))) ||
    (/\bdefault/.test(prose) && defaultsOf(before) !== defaultsOf(unit)) ||
    TOPICS.some(([inCode, inProse]) => inProse.test(prose) && edited.some((word) => inCode.test(word)))
  );
}
