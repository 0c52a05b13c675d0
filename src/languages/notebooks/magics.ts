import { languageNamed } from "../index.js";
import type { Document, Interlude, Language, Unread } from "../language.js";
import { endOfLogicalLine } from "../python/lexer.js";

const TIMED = /^([ \t]*)%time +(?=\S)/;
/** A line magic, a shell command, or a request for help. */
const MAGIC = /^\s*(%%?[A-Za-z]|!|\?|[\w.]+\?\??\s*$)/;
/** IPython lets these go without their `%`. */
const BARE_MAGIC = /^\s*((pip|conda) +(un)?install |(cd|ls|pwd|pip|conda) +(?!(in|is|if|and|or) )[\w.~][^=]*$)/;
const CAPTURED = /^(\s*\w[\w, ]*= *)(?=[!%])/;
const LINE = /[^\n]*/y;
const CONTINUED_LINES = /[^\n]*((?<=\\)\n[^\n]*)*/y;

/** Cell magics that only wrap the kernel's own language. */
const WRAPPERS = /^(time|timeit|capture|prun)$/;
/** Magics that run other code or set the scene for it, and shell commands. The rest only alter what is shown. */
const BEARS_ON_RESULTS = /^\s*(\w[\w, ]*= *[!%]|!|%?(pip|conda|cd|run|env|set_env|store|sql|R|reset\w*)\s)/;
const FOREIGN: Record<string, string> = { sql: "SQL", bigquery: "SQL", stan: "Stan code" };
const ONLY_SHOWN = /^(markdown|html|latex|svg|css|js|javascript|mermaid|dot|tikz|asis|verbatim|comment)$/i;
/** What starts a cell in a script, for VS Code, Spyder, PyCharm and Jupytext. */
const CELL_MARK = /(?<=^# ?(?:%%|In\[).*\n)/m;

/** The magics that put names in scope, as the comments that they have become. */
const DEFINING =
  /^\s*(?:pass {2})?# %%?(run|store|pylab|load|R|sql|capture|bigquery|aimport|cython)\b(?: +-\w+)* *["']?([^\s"']*)/;

export function interludesIn({ lines, chunks }: Pick<Document, "lines" | "chunks">): Interlude[] {
  return lines.flatMap((text, index): Interlude[] => {
    const [, magic, child = ""] = DEFINING.exec(text) ?? [];
    if (!magic) return [];
    // It is taken to run before the rest of its cell.
    const line = chunks.findLast(({ startLine }) => startLine <= index + 1)?.startLine ?? 1;
    return [magic === "run" ? { line, child } : { line, hidesNames: true }];
  });
}

export interface Cell {
  /** Undefined if it is neither R nor Python. */
  language: Language | undefined;
  /** Line for line. What only IPython reads has become a comment. */
  code: string;
  unread: Unread[];
}

export function foreignCode(engine: string, text: string): Unread[] {
  return ONLY_SHOWN.test(engine) ? [] : [{ what: FOREIGN[engine.toLowerCase()] ?? "code in another language", text }];
}

export function cellCode(text: string, kernel: Language): Cell {
  const magic = text.match(/^\s*%%(\w+)/)?.[1];
  const language = !magic || WRAPPERS.test(magic) ? kernel : languageNamed(magic);
  if (!language) return { language, code: "", unread: foreignCode(magic ?? "", text) };
  if (language === kernel && kernel.name === "python") return { language, ...withoutMagics(text) };
  // In a cell of another language, only the line that says so is IPython's.
  return { language, code: text.replace(/^\s*(?=%%\w)/, "$&# "), unread: [] };
}

/** A Python script that is cut into cells, as plain Python. Undefined for one with no cells or no magic. */
export function cellScriptCode(text: string): { lines: string[]; unread?: Unread[] } | undefined {
  if (!/^# ?(%%|In\[)/m.test(text) || !text.split("\n").some((line) => isCommand(line) || TIMED.test(line)))
    return undefined;
  const unread: Unread[] = [];
  // A cell magic's body is not Python, so it must not reach the lexer.
  const withoutForeign = text.split(CELL_MARK).map((cell) => {
    const magic = cell.match(/^\s*%%(\w+)/)?.[1];
    if (!magic || WRAPPERS.test(magic)) return cell;
    unread.push(...foreignCode(magic, cell.replace(/^# ?(%%|In\[).*/m, "")));
    return cell.replace(/^(?=[^#\n])/gm, "# ");
  });
  const whole = withoutMagics(withoutForeign.join(""));
  return { lines: whole.code.split("\n"), unread: [...unread, ...whole.unread] };
}

function withoutMagics(cell: string): Omit<Cell, "language"> {
  const text = dedented(cell);
  const statements: string[] = [];
  const unread: Unread[] = [];
  const matchAt = (pattern: RegExp, start: number): string => {
    pattern.lastIndex = start;
    return pattern.exec(text)?.[0] ?? "";
  };
  for (let start = 0; start <= text.length; ) {
    const isIpythons = isCommand(matchAt(LINE, start));
    const written = isIpythons ? matchAt(CONTINUED_LINES, start) : text.slice(start, endOfLogicalLine(text, start));
    statements.push(isIpythons ? asComment(written) : written.replace(TIMED, "$1"));
    if (isIpythons && BEARS_ON_RESULTS.test(written)) unread.push({ what: "magics or shell commands", text: written });
    start += written.length + 1;
  }
  return { code: statements.join("\n"), unread };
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
