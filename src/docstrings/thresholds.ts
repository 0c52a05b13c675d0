import { stemmer } from "stemmer";
import { assignedName, calleeName, isComparison, nodesOf, type Syntax } from "../languages/syntax.js";
import { CONTRAST, OTHER_CODE, POSSESSIVE } from "./attribution.js";

// Whether a number in a sentence states a number of the code, or only equals it.

/** What a number does in the code. */
export interface Role {
  /** Of the names that it is compared with, or given to. */
  words: string[];
  /** Of the variable that its statement sets. */
  target: string[];
  /** It is one side of a comparison. */
  isBound: boolean;
  /** The function that it is given to, or `slice`. */
  use: string;
}

/** A number, and its sentence on either side. */
export interface Mention {
  before: string;
  after: string;
  isPercent: boolean;
  /** It is a percentage, and the code has the fraction. */
  isScaled: boolean;
}

const HYPHENATED = /^[-‑–]\p{L}/u;
const SIGN = "[<>]=?|[≤≥]|==";
const BOUND_BEFORE = new RegExp(
  String.raw`(?:\b(?:over|under|above|below|than|least|most|from|between|exceed(?:s|ing)?|beyond|within|up to|equal to|m(?:in|ax)(?:imum)?(?: of)?|(?:cut-?off|threshold|limit)(?: of)?)|${SIGN})\s*$`,
  "i",
);
const BOUND_AFTER =
  /^(?:\s+[a-z]+){0,2}?(?:\+|\s+(?:or|and)\s+(?:more|over|above|older|greater|higher|larger|longer|less|fewer|under|below|younger|lower|smaller|shorter|up)\b|\s+at (?:least|most)\b)/i;
/** Words for a number that a function takes by position. */
const IDIOMS: { use: RegExp; before?: RegExp; after?: RegExp }[] = [
  { use: /^(head|tail|top_n|slice\w*|nlargest|nsmallest|most_common)$/, before: /\b(top|first|last|bottom)\s+$/i },
  { use: /^(round|signif)$/, after: /^\s+(decimal|digits|places|significant|d\.?p\b)/i },
];
/** Other words for what a name stands for. */
const SYNONYMS: Record<string, string> = {
  age: "old older younger year",
  nrow: "row observation",
  p: "pvalue",
  pval: "p",
  pvalue: "p",
};

const SMALL_WORDS =
  "a an the of to at in on for with by from than as if is are and or but not no only all any each those them it its this that we who whose when where then per";
const BOUND_WORDS =
  "over under above below least most between exceeds exceeding beyond within up equal min max minimum maximum cutoff threshold limit more less fewer greater higher lower larger smaller older younger longer shorter top first last bottom after before every about around";
const ACTIONS =
  "keep drop filter remove exclude include select subset restrict return flag use take retain discard skip ignore count mark get find show plot print run draw set round cap clip trim split sample fit check test compute calculate stop wait";
const UNITS = "year month week day hour minute second kg g mg ml cm mm m km bp time";
const stemsOf = (text: string): string[] =>
  (text.replace(/([a-z])(?=[A-Z])/g, "$1 ").match(/\p{L}+/gu) ?? []).map((word) => stemmer(word));
const [SMALL, BOUNDS, VERBS, MEASURES] = [SMALL_WORDS, BOUND_WORDS, ACTIONS, UNITS].map(
  (words) => new Set(stemsOf(words)),
) as [Set<string>, Set<string>, Set<string>, Set<string>];

/** It cites, defines or reports, and stays true whatever the code does. */
const OF_THE_WORLD =
  /\((?:19|20)\d\d\w?\)|\b(?:19|20)\d\d\)|https?:|\b(?:WHO|CDC|FDA|NICE|NIH)\b|\b(?:[Aa]ccording|[Pp]er the|defin\w+|recommend\w*|propos\w+|suggest\w*|report(?:s|ed)|guidelines?|protocol|convention\w*|standard is|legal\w*|law|known|considered|classif\w+|typical\w*|usual\w*|common(?:ly)?|because|since|withdr\w+|died|had|did|took|left|gave|found|showed|enrolled)\b/;
/** With one of these, it may state a truth and not a step. */
const ASSERTS =
  /\b(?:is|are|has|have|means?|indicates?|implies|counts? as|needs?|requires?|gives?|makes?|causes?|leads?|seems?|works?|can|may|might|should|must|would|will)\b|\b[a-z]{3,}ed\s*[.!]?\s*$/i;

/** `parent` holds the number. */
export function roleOf(number: Syntax, [parent, ...above]: Syntax[]): Role {
  const isBound = !!parent && isComparison(parent);
  const call = parent?.type === "argument" ? above[0] : undefined;
  const namesIn = (node: Syntax): string[] =>
    node.type === "member"
      ? namesIn(node.children.at(-1) as Syntax)
      : node.type === "name" || node.type === "string"
        ? [node.value]
        : node.children.slice(node.type === "index" ? 1 : 0).flatMap(namesIn);
  const beside =
    isBound || parent?.type === "assign"
      ? (parent?.children ?? []).filter((child) => !nodesOf(child).includes(number))
      : [];
  const own =
    parent?.type === "argument" || parent?.type === "parameter" ? parent.value || (calleeName(call) ?? "") : "";
  const words = stemsOf([own, ...beside.flatMap(namesIn)].join(" ")).filter(
    (word) => word !== "n" && !VERBS.has(word) && (word.length === 1 || !SMALL.has(word)),
  );
  return {
    words: words.flatMap((word) => [word, ...stemsOf(SYNONYMS[word] ?? SYNONYMS[`${word}e`] ?? "")]),
    target: stemsOf([parent, ...above].map((node) => node && assignedName(node)).find(Boolean) ?? ""),
    isBound,
    use: parent?.type === "slice" ? "slice" : (calleeName(call) ?? ""),
  };
}

/** `ntree` names trees, and `conf.level` confidence. */
function names({ words }: Role, stem: string): boolean {
  return words.some(
    (word) => word === stem || (word.length >= 4 && stem.startsWith(word)) || (stem.length >= 4 && word.endsWith(stem)),
  );
}

/** It is part of another term: "30-day", "type 2", "wave 10", "2D", "30%". */
export function isPartOfTerm({ before, after, isPercent, isScaled }: Mention, role: Role): boolean {
  if (HYPHENATED.test(after)) return !names(role, stemsOf(after)[0] ?? "");
  if (isPercent && !isScaled) return !role.words.some((word) => /^(pct|perc)/.test(word));
  if (before.trim() === "" && /^[.):]/.test(after)) return true;
  const label = /(\p{L}+)\.? $/u.exec(before)?.[1];
  const stem = label && stemmer(label);
  return (
    !!stem &&
    ![SMALL, BOUNDS, VERBS].some((set) => set.has(stem)) &&
    !names(role, stem) &&
    !BOUND_AFTER.test(after) &&
    !/(ed|ing|ly)$/.test(label)
  );
}

export function isOfTheWorld(sentence: string): boolean {
  return (
    OF_THE_WORLD.test(sentence) ||
    (POSSESSIVE.test(sentence.replace(/\b(whose|their)\b/g, "")) && OTHER_CODE.test(sentence))
  );
}

/** The sentence says what the code does, and this number is in the place that it has there. */
export function surelyStates(mention: Mention, role: Role): boolean {
  const { before, after } = mention;
  const sentence = `${before}0${after}`;
  const [opening = ""] = stemsOf(before).filter((stem) => !SMALL.has(stem));
  if (
    CONTRAST.test(sentence) ||
    OTHER_CODE.test(sentence) ||
    /\b(so|which|thus|hence|i\.e|to (?:get|give|match|ensure|avoid))\b|\?/.test(sentence)
  )
    return false;
  if (HYPHENATED.test(after)) return false;
  // "Adults are 18 or older", above the line that makes `adults`, says what that variable holds.
  const [definition, subject = ""] = /^\W*([\w.]+) (?:is|are) /.exec(before) ?? [];
  if (definition && role.target.length > 0 && String(stemsOf(subject)) === String(role.target)) {
    return surelyStates({ ...mention, before: before.slice(definition.length) }, role);
  }
  if (!VERBS.has(opening) && ASSERTS.test(sentence)) return false;

  const bound = BOUND_AFTER.exec(after)?.[0] ?? "";
  const lead = stemsOf(before.split(/[,;]|\b(?:and|or(?! equal)|but)\b/).at(-1) ?? "");
  const tail = stemsOf(`${bound} ${after.slice(bound.length).split(/[,;().]|\b(?:and|or|but)\b/)[0]}`);
  const isPlain = (stem: string): boolean => [SMALL, BOUNDS, VERBS].some((set) => set.has(stem));
  const content = (stems: string[]): string[] => stems.filter((stem) => !isPlain(stem) || names(role, stem));
  const [last] = content(lead).slice(-1);
  // What it counts, as in "18 participants".
  const counted = tail.slice(0, 2).filter((_, at) => content(tail.slice(0, at + 1)).length === at + 1);
  const measured = bound ? content(tail).slice(0, 2) : counted;
  const namesAfter = measured.some((stem) => names(role, stem));
  const namesBefore =
    last !== undefined && names(role, last) && measured.slice(0, 1).every((stem) => MEASURES.has(stem));

  if (role.isBound) {
    const hasBound = bound !== "" || BOUND_BEFORE.test(before);
    return hasBound && (namesAfter || namesBefore || content([...lead, ...tail]).length === 0);
  }
  const isIdiom = IDIOMS.some(
    (idiom) => idiom.use.test(role.use) && (idiom.before?.test(before) || idiom.after?.test(after)),
  );
  return isIdiom || namesAfter || (namesBefore && lead.slice(-3).includes(last));
}
