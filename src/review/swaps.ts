import type { Edit } from "../changes/edits.js";
import { isBreakage } from "../changes/facts/kinds.js";
import type { UnitChange } from "../changes/index.js";
import { nodesOfFile } from "../languages/files.js";
import type { ParsedFile } from "../languages/language.js";
import type { Syntax } from "../languages/syntax.js";
import { groupBy } from "../sets.js";

/** One word in the place of another, as a name, a keyword or a key, in several units. */
export interface Swap {
  before: string;
  after: string;
  places: number;
  /** It is defined in one of those places, the old word is gone and the new one was not there. */
  isRename: boolean;
}

const WORD = /^[\p{L}_.][\p{L}\d_.]+$/u;

/** The two words, if nothing else differs. */
function wordsOf({ before, after }: Edit): [string, string] | undefined {
  if (!before || !after || before.type !== after.type) return undefined;
  const differing = before.children.flatMap((child, at) => (child.shape === after.children[at]?.shape ? [] : at));
  const [at, ...more] = differing;
  if (before.children.length !== after.children.length || more.length > 0) return undefined;
  if (at !== undefined)
    return before.value === after.value
      ? wordsOf({ before: before.children[at], after: after.children[at], within: [] })
      : undefined;
  const isWord = /^(name|string|argument)$/.test(after.type) && WORD.test(before.value) && WORD.test(after.value);
  return isWord ? [before.value, after.value] : undefined;
}

function swapIn({ status, edits, facts }: UnitChange): string | undefined {
  // Where an analysis changes, its own facts say more.
  if (status !== "modified" || facts.some((fact) => isBreakage(fact) || /^(analysis|default)$/.test(fact.kind)))
    return undefined;
  const [first, ...others] = edits.map((edit) => wordsOf(edit)?.join(" "));
  return others.every((words) => words === first) ? first : undefined;
}

function defines({ after, within }: Edit): boolean {
  const isFirstOf = (node: Syntax, inner: Syntax | undefined): boolean =>
    /^(assign|pair)$/.test(node.type) && (node.children[0]?.end ?? 0) >= (inner?.end ?? 0);
  return after?.type === "pair" || within.some(([, node]) => isFirstOf(node, after));
}

export function sharedSwaps(changes: UnitChange[]): Map<UnitChange, Swap> {
  const spells = (file: ParsedFile | undefined, word: string): boolean =>
    file !== undefined && nodesOfFile(file).some(({ value }) => value === word);
  return new Map(
    [...groupBy(changes, swapIn)].flatMap(([words, same]) => {
      if (!words || same.length < 2) return [];
      const [before = "", after = ""] = words.split(" ");
      const edits = same.flatMap((change) => change.edits);
      const isRename =
        edits.some(defines) &&
        !same.some((change) => spells(change.before?.file, after) || spells(change.after?.file, before));
      const swap = { before, after, places: edits.length, isRename };
      return same.map((change) => [change, swap] as const);
    }),
  );
}
