import { printable } from "../../render/escape.js";

/** A runner obeys `::` at the start of a line and `##[` anywhere in it, so this is one line with neither. */
export function logLine(text: string): string {
  return `codegloss: ${printable(text)}`;
}
