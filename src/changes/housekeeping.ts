import { onlyDeclares } from "../languages/blocks.js";
import { assignedName, type Syntax } from "../languages/syntax.js";
import { type Edit, isWithin } from "./edits.js";
import { isAnnotationEdit } from "./facts/index.js";
import { followsRename } from "./facts/renames.js";
import type { Match } from "./match.js";

export type Chore = "version" | "annotations" | "imports" | "moved" | "renamed" | "names" | "private";

const VERSION_NAME = /^_*(version|release|version_info)_*$/i;

/** Why a change needs only a line in the summary, if so. `renames` maps this request's old function names to new. */
export function choreOf(match: Match, edits: Edit[], renames: Map<string, string>): Chore | undefined {
  const { status, before, after, unit } = match;
  if (status === "renamed") return "renamed";
  if ([before, after].every((version) => !version || onlyDeclares(version))) return "imports";
  if (status === "removed" && unit.form !== "statements" && !unit.file.language.isPublic(unit)) return "private";
  if (status === "moved")
    return unit.form === "statements" && before?.file.path === after?.file.path ? undefined : "moved";
  if (status !== "modified" || edits.length === 0 || before?.syntax.value !== after?.syntax.value) return undefined;
  if (edits.every(isAnnotationEdit)) return "annotations";
  if (unit.form !== "function" && edits.every((edit) => isWithin(edit, statesVersion))) return "version";
  return edits.every((edit) => followsRename(edit, renames)) ? "names" : undefined;
}

function statesVersion(node: Syntax): boolean {
  const name = node.type === "argument" ? node.value : assignedName(node);
  const value = node.children.at(-1);
  const literal = value?.type === "tuple" || (value?.type === "string" && /^v?\d+\.\d+/.test(value.value));
  return literal && VERSION_NAME.test(name ?? "");
}
