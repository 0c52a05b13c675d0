import { endOfLogicalLine } from "../python/lexer.js";

const TIMED = /^([ \t]*)%time +(?=\S)/;
/** A line magic, a shell command, or a request for help. */
const MAGIC = /^\s*(%%?[A-Za-z]|!|\?|[\w.]+\?\??\s*$)/;
/** IPython lets these go without their `%`. */
const BARE_MAGIC = /^\s*((pip|conda) +(un)?install |(cd|ls|pwd|pip|conda) +(?!(in|is|if|and|or) )[\w.~][^=]*$)/;
const CAPTURED = /^(\s*\w[\w, ]*= *)(?=[!%])/;
const LINE = /[^\n]*/y;
const CONTINUED_LINES = /[^\n]*((?<=\\)\n[^\n]*)*/y;

/** A cell as plain Python, line for line. What only IPython reads becomes a comment. */
export function withoutMagics(cell: string): string {
  const text = dedented(cell);
  const statements: string[] = [];
  const matchAt = (pattern: RegExp, start: number): string => {
    pattern.lastIndex = start;
    return pattern.exec(text)?.[0] ?? "";
  };
  for (let start = 0; start <= text.length; ) {
    const isIpythons = isCommand(matchAt(LINE, start));
    const written = isIpythons ? matchAt(CONTINUED_LINES, start) : text.slice(start, endOfLogicalLine(text, start));
    statements.push(isIpythons ? asComment(written) : written.replace(TIMED, "$1"));
    start += written.length + 1;
  }
  return statements.join("\n");
}

/** IPython takes the first line's indentation off each line that has it. */
function dedented(cell: string): string {
  const lines = cell.split("\n");
  const indent = lines.find((line) => line.trim())?.match(/^[ \t]*/)?.[0] ?? "";
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line)).join("\n");
}

function isCommand(line: string): boolean {
  return !TIMED.test(line) && [MAGIC, BARE_MAGIC, CAPTURED].some((pattern) => pattern.test(line));
}

function asComment(command: string): string {
  const text = command.replaceAll("\n", "\n# ");
  if (CAPTURED.test(text)) return text.replace(CAPTURED, "$1get_ipython()  # ");
  // An indented one may be all that its block holds.
  return text.replace(/^\s*/, (indent) => (indent ? `${indent}pass  # ` : "# "));
}
