import { nodesOfFile } from "../../languages/files.js";
import type { ParsedFile } from "../../languages/language.js";
import { assignedName, type Syntax } from "../../languages/syntax.js";
import { without } from "../../sets.js";
import { isPipe } from "../chains.js";
import type { FilePair } from "../files.js";

function ownNamesIn(file: ParsedFile): string[] {
  return nodesOfFile(file).flatMap((node) => {
    if (node.type === "parameter" || node.type === "definition") return node.value;
    return (node.children[0]?.type === "name" && assignedName(node)) || [];
  });
}

/**
 * Whether the file gained or lost names of its own, and kept each value, operator and other name as often as before:
 * something was renamed, inlined, or drawn out into a variable or a helper. A guess, so it may only hold a fact back.
 */
export function isRefactored({ before, after }: FilePair): boolean {
  if (!before || !after) return false;
  const [olds, news] = [ownNamesIn(before), ownNamesIn(after)];
  if (without(olds, news).length + without(news, olds).length === 0) return false;
  const own = new Set([...olds, ...news]);
  const isWord = (node: Syntax): boolean =>
    /^(string|number|constant)$/.test(node.type) ||
    (node.value !== "" && node.type !== "assign" && !isPipe(node) && !own.has(node.value));
  const wordsIn = (file: ParsedFile): string =>
    JSON.stringify(
      nodesOfFile(file)
        .filter(isWord)
        .map(({ value }) => value)
        .sort(),
    );
  return wordsIn(before) === wordsIn(after);
}
