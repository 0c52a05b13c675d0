import { editsBetween } from "../changes/edits.js";
import { type Doc, type Fault, question, type Splice } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { lineAt, oneLine } from "../languages/source.js";
import { nodesOf, type Syntax } from "../languages/syntax.js";
import { distinct } from "../sets.js";
import { code } from "../text.js";
import { literalOf } from "./literals.js";
import { NO_CLAIM, type Sentence, sentencesAbout } from "./prose.js";
import { isOfTheWorld, isPartOfTerm, type Mention, type Role, roleOf, surelyStates } from "./thresholds.js";

// Prose that still holds a number which a change took out of the code. Only the old code shows that it is stale.

const NUMBER =
  /(?<![\p{L}\d_.#/:$-])-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e-?\d+)?(?![\p{L}\d_/]|[.:,-]\d)(?: ?%)?/gu;
const OFFERS_CHOICE = /^\W*(?:@\w+\s+)?(?:set|use|pass|give|choose|try|if|when|with|for)\b/i;

interface NumberChange {
  old: number;
  value: number;
  node: Syntax;
  /** The nodes around it, the nearest first. */
  around: Syntax[];
  /** Nothing else in its comparison or its call's argument changed. */
  isAlone: boolean;
}

function numberOf(node: Syntax | undefined): number | undefined {
  const literal = node && literalOf(node);
  return literal?.type === "number" ? literal.value : undefined;
}

function states(text: string, value: number): boolean {
  const number = Number(text.replace(/[,% ]/g, ""));
  return number === value || (text.endsWith("%") && Math.abs(number / 100 - value) < 1e-12);
}

function restated(text: string, old: number, value: number): string {
  const percent = text.match(/ ?%$/)?.[0] ?? "";
  const scaled = percent && !states(text.replace("%", ""), old) ? Number((value * 100).toPrecision(12)) : value;
  return (text.includes(",") ? scaled.toLocaleString("en", { maximumFractionDigits: 12 }) : String(scaled)) + percent;
}

function numberChanges(before: Unit, unit: Unit, kept: Set<number | undefined>): NumberChange[] {
  const edits = editsBetween(before.syntax, unit.syntax);
  const changes = edits.flatMap((edit): NumberChange[] => {
    const [old, value] = [numberOf(edit.before), numberOf(edit.after)];
    // Prose is full of zeros and ones that are not the code's.
    if (!edit.after || old === undefined || value === undefined || old === 0 || Math.abs(old) === 1 || kept.has(old))
      return [];
    const around = edit.within.map(([, node]) => node);
    const isBeside = (other: typeof edit): boolean =>
      other !== edit && other.within.some(([, node]) => node === around[0]);
    const isAlone = !edits.some((other) => isBeside(other) && other.before?.type !== "number" && !isRenaming(other));
    return [{ old, value, node: edit.after, around, isAlone }];
  });
  function isRenaming({ before: was, after: is }: (typeof edits)[number]): boolean {
    const isParameter = (of: Unit, name: Syntax | undefined): boolean =>
      of.syntax.children.some(({ type, value }) => type === "parameter" && value === name?.value);
    return isParameter(before, was) && isParameter(unit, is) && !isParameter(unit, was);
  }
  return distinct(changes, ({ old }) => old).filter(
    ({ old, value }) => !changes.some((other) => other.old === old && other.value !== value),
  );
}

/** The places in a sentence that may state the old number, and whether they surely do. */
function mentionsIn(
  sentence: Sentence,
  change: NumberChange,
  role: Role,
  kept: Set<number | undefined>,
): (Splice & { isSure: boolean })[] {
  const { old, value, isAlone } = change;
  if (NO_CLAIM.test(sentence.text) || isOfTheWorld(sentence.text)) return [];
  const numbers = [...sentence.text.matchAll(NUMBER)].map(({ 0: text, index }) => {
    const [before, after] = [sentence.text.slice(0, index), sentence.text.slice(index + text.length)].map((part) =>
      part.replace(/\s+/g, " "),
    );
    const isPercent = text.endsWith("%");
    const isScaled = isPercent && !states(text.replace("%", ""), old);
    return { text, start: sentence.start + index, mention: { before, after, isPercent, isScaled } as Mention };
  });
  if (numbers.some(({ text }) => states(text, value))) return [];
  const free = numbers.filter(({ mention }) => !isPartOfTerm(mention, role));
  const olds = free.filter(({ text }) => states(text, old));
  // Another number may follow from this one, as in "30 days (1 month)", and so may a ratio.
  const hasDependant = free.some(
    ({ text }) => !states(text, old) && ![...kept].some((other) => other !== undefined && states(text, other)),
  );
  const isClear = isAlone && olds.length === 1 && !hasDependant && !/\d[/:]\d/.test(sentence.text);
  return olds.map(({ text, start, mention }) => ({
    start,
    end: start + text.length,
    text,
    isSure: isClear && surelyStates(mention, role),
  }));
}

/** `doc` tells one parameter's words from another's. */
export function numberFaults(unit: Unit, before: Unit, doc: Doc | undefined): Fault[] {
  const { source } = unit.file;
  const kept = new Set(nodesOf(unit.syntax).map(numberOf));
  const changes = numberChanges(before, unit, kept);
  if (changes.length === 0) return [];
  const wordsOf = ({ text }: Sentence): string => text.replace(/\s+/g, " ").trim();
  const earlier = sentencesAbout(before, [before.startLine, ...before.lines]).map(wordsOf);
  return changes.flatMap((change): Fault[] => {
    const { old, value, node, around } = change;
    if (!earlier.some((text) => text.match(NUMBER)?.some((number) => states(number, old)))) return [];
    const parameter = around[0]?.type === "parameter" ? around[0].value : undefined;
    const isOthers = ({ start }: Splice, { text }: Sentence): boolean => {
      const entry = doc?.entries.find((one) => one.start <= start && start < one.end);
      // A stated default has rules of its own.
      return !!entry && (/default/i.test(text) || (!!parameter && !entry.names.some(({ name }) => name === parameter)));
    };
    const lines = [unit.startLine, ...[node, ...around].map(({ start }) => lineAt(source, start))];
    const role = roleOf(node, around);
    // "Set `type` to 2 for Wald tests" is about a value that callers can still give.
    const isAboutChoice = ({ start }: Splice, { text }: Sentence): boolean =>
      !!parameter && (OFFERS_CHOICE.test(text) || !!doc?.entries.some((one) => one.start <= start && start < one.end));
    const found = sentencesAbout(unit, lines).flatMap((sentence) =>
      mentionsIn(sentence, change, role, kept)
        .filter((mention) => !isOthers(mention, sentence))
        .map((mention) => ({ ...mention, isSure: mention.isSure && !isAboutChoice(mention, sentence) })),
    );
    const sure = found.filter(({ isSure }) => isSure);
    const doubtful = found.find(({ isSure }) => !isSure);
    const claim = ({ text }: Splice): string =>
      `Still says ${code(text)}, where the code now has ${code(oneLine(source, node))}`;
    const mend = async (): Promise<Splice[]> =>
      sure.map(({ start, end, text }) => ({ start, end, text: restated(text, old, value) }));
    return [
      ...(sure[0] ? [{ kind: "stale", text: claim(sure[0]), at: sure[0].start, mend } as const] : []),
      ...(doubtful ? [question(`${claim(doubtful)}. Is it the same number?`, doubtful.start)] : []),
    ];
  });
}
