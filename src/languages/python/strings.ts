import type { RawNode } from "../parser.js";
import { type Syntax, syntax, unescapeString } from "../syntax.js";

/** One node for a string, however it is quoted, prefixed or split into adjacent pieces. */
export function stringOf(raw: RawNode, text: string, convert: (raw: RawNode) => Syntax): Syntax {
  const parts: Syntax[] = [];
  let type = "string";
  for (const piece of raw.type === "string" ? [raw] : raw.children) {
    const prefix = text.slice(piece.start, piece.children[0]?.end).toLowerCase();
    if (prefix.includes("b")) type = "bytes";
    if (prefix.includes("t")) type = "template";
    for (const part of piece.children) {
      if (part.type === "interpolation") parts.push(interpolationOf(part, text, convert));
      if (part.type !== "string_content") continue;
      let value = text.slice(part.start, part.end);
      if (!prefix.includes("r")) value = unescapeString(value).replaceAll("\0\n", "");
      if (/[ft]/.test(prefix)) value = value.replace(/([{}])\1/g, "$1");
      const previous = parts.at(-1)?.type === "text" ? parts.pop() : undefined;
      parts.push(syntax("text", { start: (previous ?? part).start, end: part.end }, (previous?.value ?? "") + value));
    }
  }
  if (type === "template") return syntax(type, raw, "", parts);
  if (parts.some((part) => part.type !== "text")) return syntax("formatted_string", raw, "", parts);
  return syntax(type, raw, parts[0]?.value);
}

function interpolationOf(raw: RawNode, text: string, convert: (raw: RawNode) => Syntax): Syntax {
  const expression = raw.children.find((child) => child.field === "expression");
  const format = text.slice(expression?.end, raw.end - 1).trimStart();
  // `{x = }` prints its own source, spaces included.
  const value = format.startsWith("=") ? text.slice(raw.start, raw.end) : format;
  return syntax("interpolation", raw, value, expression ? [convert(expression)] : []);
}
