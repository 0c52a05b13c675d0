import { onlyDeclares } from "../languages/blocks.js";
import { statementsOf } from "../languages/files.js";
import type { Unit } from "../languages/language.js";
import { assignedName, calleeName, type Syntax } from "../languages/syntax.js";
import { type Edit, isWithin } from "./edits.js";
import type { Fact } from "./facts/fact.js";
import type { Match } from "./match.js";
import type { Likeness } from "./meaning.js";

export type Chore =
  "version" | "annotations" | "imports" | "moved" | "renamed" | "names" | "private" | "same" | "inline";

const VERSION_NAME = /^_*(version|release|version_info)_*$/i;
/** Calls that only record or show a version. Any other may pick data or a model by it. */
const SHOWS_VERSION = /^(setup|print|cat|message|info|debug|add_argument|version_option|FastAPI)$/;

/**
 * Why a change needs only a line in the summary, if so, as far as its own code shows. `renames` maps this request's old
 * function names to new.
 */
export function choreOf(
  match: Match,
  likeness: Likeness | undefined,
  facts: Fact[],
  edits: Edit[],
  renames: Map<string, string>,
): Chore | undefined {
  const { status, before, after, unit } = match;
  if (facts.some(({ type }) => type === "runs" || type === "field" || type === "swapped")) return undefined;
  if (before && after && before.name !== after.name && isMoreThanRenamed(before, after)) return undefined;
  if (status === "renamed") return "renamed";
  if ([before, after].every((version) => !version || (onlyDeclares(version) && !prints(version)))) return "imports";
  if (likeness === "same")
    return before && after && before.file.path !== after.file.path && status === "moved" ? "moved" : "same";
  if (unit.chunk.form === "inline" && status !== "modified") return "inline";
  const { isPublic, isCalledUnnamed } = unit.file.language;
  if (status === "removed" && unit.form !== "statements" && !isPublic(unit) && !isCalledUnnamed(unit)) return "private";
  if (status === "moved") return before?.file.path === after?.file.path ? undefined : "moved";
  if (status !== "modified" || edits.length === 0 || before?.syntax.value !== after?.syntax.value) return undefined;
  if (facts.every(({ type }) => type === "annotations")) return "annotations";
  const statesOwnVersion = (node: Syntax): boolean => statesVersion(node) && isOnlyShown(node, before, after);
  if (unit.form !== "function" && edits.every((edit) => isWithin(edit, statesOwnVersion))) return "version";
  const followsRename = (edit: Edit): boolean =>
    edit.before?.type === "name" && edit.after?.type === "name" && renames.get(edit.before.value) === edit.after.value;
  if (!edits.every(followsRename)) return undefined;
  return unit.form !== "statements" && before?.name !== after?.name ? "renamed" : "names";
}

function hasNamesake(unit: Unit): boolean {
  const isLike = (other: Unit): boolean => other.name === unit.name && other.variant === unit.variant;
  return unit.form === "function" && unit.file.units.filter(isLike).length > 1;
}

/** Calls that the request does not show may now reach other code. */
function isMoreThanRenamed(before: Unit, after: Unit): boolean {
  const ownName = ({ name, owner }: Unit): string => name.slice(owner?.length ?? 0);
  const leftItsClass = before.owner !== after.owner && after.file.units.some(({ name }) => name === before.owner);
  if (leftItsClass || [before, after].some(hasNamesake)) return true;
  const { isCalledUnnamed } = after.file.language;
  return ownName(before) !== ownName(after) && [before, after].some(isCalledUnnamed);
}

/** A bare string stands for a data set under its documentation. Anywhere else, R prints it. */
function prints({ syntax, documentation, file }: Unit): boolean {
  const isBare = (node: Syntax): boolean =>
    node.type === "string" || (node.type === "block" && node.children.some(isBare));
  const isDocumented = documentation.split("\n").some(file.language.docs.isDocComment);
  return file.language.program.isLazy && !isDocumented && syntax.children.some(isBare);
}

function statesVersion(node: Syntax): boolean {
  const name = node.type === "argument" ? node.value : assignedName(node);
  const value = node.children.at(-1);
  const literal = value?.type === "tuple" || (value?.type === "string" && /^v?\d+\.\d+/.test(value.value));
  return literal && VERSION_NAME.test(name ?? "");
}

/** Whether its file does nothing with this version but show it. `__version__` is always the package's own. */
function isOnlyShown(version: Syntax, ...units: (Unit | undefined)[]): boolean {
  const name = assignedName(version);
  function uses(node: Syntax): boolean {
    if (node === version) return name === undefined;
    if (SHOWS_VERSION.test(calleeName(node) ?? "") || VERSION_NAME.test(assignedName(node) ?? "")) return false;
    const spells =
      name !== undefined && (node.type === "name" ? node.value === name : node.value.includes(`{${name}}`));
    return spells || node.children.some(uses);
  }
  return name?.startsWith("__") || !units.some((unit) => unit && statementsOf(unit.file).some(uses));
}
