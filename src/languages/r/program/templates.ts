import type { Node } from "../../../program/tree.js";
import { spanOf } from "../../../program/walk.js";
import type { Syntax } from "../../syntax.js";
import { type Scope, variableOf } from "./lower.js";

const SLOT = /(\{\{|\}\}|\{[^{}]*\})/;
/** A name that is read, and is no function, member or keyword. */
const READ =
  /("[^"]*"|'[^']*')|(?<![\w.$@:%])(?!(?:if|else|TRUE|FALSE|NA|NULL|in|function)\b)([\p{L}][\p{L}\d._]*)(?![\w.]|\s*(?:\(|::|=(?!=)))/gu;

/** A string for glue, whose `{slots}` hold code. */
export function templateOf(string: Syntax, scope: Scope): Node {
  const span = spanOf(string);
  const text = (value: string): Node => ({ kind: "literal", ...span, type: "string", value });
  const parts = string.value.split(SLOT).flatMap((piece): Node[] => {
    if (!/^\{(?!\{)/.test(piece)) return piece ? [text(piece)] : [];
    // cli has markup in braces too, such as `{.arg x}` and `{?s}`.
    if (/^\{[.?]|\\\(|function/.test(piece)) return [{ kind: "other", ...span, label: piece, parts: [] }];
    const names: Node[] = [];
    const label = piece.replace(READ, (whole, quoted, name) => {
      if (!quoted) names.push(variableOf(string, scope, name));
      return quoted ? whole : "";
    });
    return [{ kind: "other", ...span, label: label.replace(/^\{\s*\}$/, ""), parts: names }];
  });
  return parts.every(({ kind }) => kind === "literal") ? text(string.value) : { kind: "template", ...span, parts };
}
