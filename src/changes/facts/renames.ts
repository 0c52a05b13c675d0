import { nodesOfFile } from "../../languages/analysis.js";
import { oncePerFile } from "../../languages/flow.js";
import { assignedName, nodesOf, type Syntax, syntax } from "../../languages/syntax.js";
import type { Edit } from "../edits.js";
import type { Versions } from "./quote.js";

/** The words of some code, and the variables that it sets. */
interface Vocabulary {
  words: Set<string>;
  variables: Set<string | undefined>;
}

function variablesSetBy(nodes: Syntax[]): Vocabulary["variables"] {
  const isPlain = (node: Syntax): boolean => node.children[0]?.type === "name" && node.value !== "<<-";
  return new Set(nodes.filter(isPlain).map(assignedName));
}

function vocabularyOf(unit: Syntax): Vocabulary {
  const nodes = nodesOf(unit);
  return { words: new Set(nodes.map(({ value }) => value)), variables: variablesSetBy(nodes) };
}

/** A script's strings are left out, since a variable is often named after a file or a label. */
const vocabularyOfScript = oncePerFile((file): Vocabulary => {
  const names = nodesOfFile(file).filter(({ type }) => type !== "string");
  const blocks = file.units.filter(({ form }) => form === "statements");
  return {
    words: new Set(names.map(({ value }) => value)),
    variables: variablesSetBy(blocks.flatMap((block) => nodesOf(block.syntax))),
  };
});

/** Variables, of the function or of the script, that were replaced everywhere by a name that it did not have. */
export function renamedVariables({ before, after }: Versions, edits: Edit[]): Map<string, string> {
  const swaps = edits.flatMap(({ before: a, after: b }) =>
    a?.type === "name" && b?.type === "name" ? [[a.value, b.value] as const] : [],
  );
  if (swaps.length === 0) return new Map();
  const scopes: [Vocabulary, Vocabulary][] = [[vocabularyOfScript(before.file), vocabularyOfScript(after.file)]];
  if (after.form === "function") scopes.push([vocabularyOf(before.syntax), vocabularyOf(after.syntax)]);
  const isRenamed = (old: string, current: string): boolean =>
    scopes.some(
      ([olds, news]) =>
        olds.variables.has(old) && news.variables.has(current) && !olds.words.has(current) && !news.words.has(old),
    );
  return new Map(
    swaps.filter(
      ([old, current]) => isRenamed(old, current) && swaps.every(([a, b]) => (a === old) === (b === current)),
    ),
  );
}

export function followsRename({ before, after }: Edit, renames: Map<string, string>): boolean {
  return before?.type === "name" && after?.type === "name" && renames.get(before.value) === after.value;
}

/** Leaves out what only follows the renames: a name, or a statement that was too short to be paired with its new form. */
export function beyondRenames(edits: Edit[], renames: Map<string, string>): Edit[] {
  if (renames.size === 0) return edits;
  const renamed = (node: Syntax): Syntax =>
    syntax(
      node.type,
      node,
      (node.type === "name" && renames.get(node.value)) || node.value,
      node.children.map(renamed),
    );
  const follows = (gone: Edit | undefined, come: Edit | undefined): boolean => {
    if (!gone?.before || gone.after || !come?.after || come.before) return false;
    return gone.before.shape !== come.after.shape && renamed(gone.before).shape === come.after.shape;
  };
  return edits.filter(
    (edit, at) => !followsRename(edit, renames) && !follows(edit, edits[at + 1]) && !follows(edits[at - 1], edit),
  );
}
