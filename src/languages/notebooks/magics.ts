import { endOfLogicalLine } from "../python/lexer.js";

const TIMED = /^([ \t]*)%time +(?=\S)/;
/** A line magic, a shell command, or a request for help. */
const MAGIC = /^\s*(%%?[A-Za-z]|!|\?|[\w.]+\?\??\s*$)/;
/** IPython lets these go without their `%`. */
const BARE_MAGIC = /^\s*((pip|conda) +(un)?install |(cd|ls|pwd|pip|conda) +(?!(in|is|if|and|or) )[\w.~][^=]*$)/;
const CAPTURED = /^(\s*\w[\w, ]*= *)([!%].*)$/;
const COMMAND = /(\\\n|[^\n])*/y;

/** A cell as plain Python, line for line. What only IPython reads becomes a comment. */
export function withoutMagics(cell: string): string {
  const text = dedented(cell);
  const statements: string[] = [];
  for (let start = 0; start <= text.length; ) {
    COMMAND.lastIndex = start;
    const command = COMMAND.exec(text)?.[0] ?? "";
    const comment = commentFor(command);
    const end = comment ? start + command.length : endOfLogicalLine(text, start);
    statements.push(comment ?? text.slice(start, end).replace(TIMED, "$1"));
    start = end + 1;
  }
  return statements.join("\n");
}

/** IPython takes the first line's indentation off each line that has it. */
function dedented(cell: string): string {
  const lines = cell.split("\n");
  const indent = lines.find((line) => line.trim())?.match(/^[ \t]*/)?.[0] ?? "";
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join("\n");
}

function commentFor(command: string): string | undefined {
  const [first = "", ...continued] = command.split("\n");
  const rest = continued.map((line) => `\n# ${line}`).join("");
  if (CAPTURED.test(first)) return first.replace(CAPTURED, "$1get_ipython()  # $2") + rest;
  if (TIMED.test(first) || !(MAGIC.test(first) || BARE_MAGIC.test(first))) return undefined;
  // An indented one may be all that its block holds.
  return first.replace(/^\s*/, (indent) => (indent ? `${indent}pass  # ` : "# ")) + rest;
}
