import { sentencesOf } from "../../text.js";
import { falsehoodIn } from "../contradiction.js";
import type { Question } from "../question.js";
import type { Ground } from "./ground.js";
import { normalForm } from "./normal.js";

export type Verdict = "backed" | "unbacked" | "contradicted";

export interface Claim {
  /** A sentence that stands by itself. */
  text: string;
  verdict: Verdict;
  ground?: Ground;
  /** The model wrote the ground's number, and no words of its own. */
  isReference?: boolean;
}

const REFERENCE = /\[(\d+)\]/g;
/** Where one claim may end and another begin. */
const JOINT = /,? (?:and|but|while|so|which|because) |[,;:] /g;
const MOST = { sentences: 8, clauses: 12 };

const outsideCode = (text: string): string => text.replace(/`[^`]*`/g, (span) => "X".repeat(span.length));

function asSentence(clause: string): string {
  const words = clause.replace(/[.\s]+$/, "");
  if (/^(?:now|no longer|also|[a-z]+s(?! (?:now|is|defaults)\b)) /i.test(words) && !/^(its|this) /i.test(words))
    return `It ${words.charAt(0).toLowerCase()}${words.slice(1)}.`;
  return `${words.replace(/^(?:it|its|the|this|an?|when|if) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`;
}

/** The longest runs of clauses that a ground backs, and what lies between them. */
function claimsIn(sentence: string, find: (words: string) => Ground | undefined): Omit<Claim, "verdict">[] {
  const joints = [...outsideCode(sentence).matchAll(JOINT)].slice(0, MOST.clauses);
  const starts = [0, ...joints.map((joint) => joint.index + joint[0].length)];
  const ends = [...joints.map(({ index }) => index), sentence.length];
  const runs: { first: number; last: number; ground?: Ground }[] = [];
  for (let first = 0; first < starts.length; first++) {
    const last = ends.findLastIndex((end, at) => at >= first && find(sentence.slice(starts[first], end)));
    const previous = runs.at(-1);
    if (last >= 0) runs.push({ first, last, ground: find(sentence.slice(starts[first], ends[last])) });
    else if (previous && !previous.ground) previous.last = first;
    else runs.push({ first, last: first });
    first = Math.max(first, last);
  }
  return runs.map(({ first, last, ground }) => ({
    // Documentation is quoted as its authors wrote it.
    text: ground?.source === "documentation" ? ground.text : asSentence(sentence.slice(starts[first], ends[last])),
    ground,
  }));
}

/**
 * Splits an answer into claims. One is backed only if all of it is a wording of one ground, so what is kept is true
 * whatever stood around it.
 */
export function judge(answer: string, grounds: Ground[], question: Question): Claim[] {
  const normal = (words: string): string => normalForm(words, question.unit.name);
  const known = new Map(
    grounds.toReversed().flatMap((ground) =>
      [ground.text, ...ground.ways].map(normal).flatMap((form) => {
        // What is new is also so, while what is so need not be new.
        const forms = ground.source === "fact" ? wordingsOfNew(form) : [form];
        return forms.map((one) => [one, ground] as const);
      }),
    ),
  );
  known.delete("");
  const refuted = new Set(grounds.flatMap(({ opposites = [] }) => opposites.map(normal)));
  const offered = grounds.filter(({ isOffered }) => isOffered);

  const text = answer.replace(/\s+/g, " ");
  const marks = [...outsideCode(text).matchAll(REFERENCE)];
  const references = marks.map(([mark, number]): Claim => {
    const ground = offered[Number(number) - 1];
    return { text: ground?.text ?? mark, verdict: ground ? "backed" : "unbacked", ground, isReference: true };
  });
  const own = [0, ...marks.map((mark) => mark.index + mark[0].length)]
    .flatMap((start, at) => sentencesOf(text.slice(start, marks[at]?.index)))
    .flatMap((sentence) => sentence.split(/(?<=\.) (?=`)/))
    .filter((sentence) => /\p{L}{4}/u.test(sentence))
    .slice(0, MOST.sentences)
    .flatMap((sentence) => claimsIn(sentence, (words) => known.get(normal(words))));
  const isFalse = (words: string): boolean =>
    [normal(words), `now ${normal(words)}`.replace(/^now now/, "now")].some((form) => refuted.has(form)) ||
    falsehoodIn(words, question) !== undefined;
  return [
    ...references,
    ...own.map(
      (claim): Claim => ({
        ...claim,
        verdict: claim.ground ? "backed" : isFalse(claim.text) ? "contradicted" : "unbacked",
      }),
    ),
  ];
}

function wordingsOfNew(form: string): string[] {
  const timeless = form.replace(/^now /, "");
  return [timeless, `now ${timeless}`];
}
