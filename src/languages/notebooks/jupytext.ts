import { languageNamed } from "../index.js";
import type { Chunk, Document, Unread } from "../language.js";
import { frontMatterOf } from "./knitr.js";
import { cellCode } from "./magics.js";

const FENCE = /^(`{3,}|~{3,}|:{3,})[ \t]*(?:\{([\w-]+)\})?[ \t]*([\w+-]*)/;
const CODE_CELL = /^(`{3,}|~{3,}|:{3,})[ \t]*\{code-cell\}/m;
/** A MyST cell's options: `:tags: […]` lines, or YAML between rules. */
const OPTIONS = /^(?:---[ \t]*\n(?:.*\n)*?---[ \t]*(?:\n|$)|(?::[\w-]+:.*(?:\n|$))*)/;

/** Markdown that Jupyter runs, in MyST's form or in Jupytext's plain one. */
export function isJupytext(text: string): boolean {
  const header = frontMatterOf(text.replace(/\r\n?/g, "\n"));
  return /^\s*(jupytext|kernelspec|file_format)\s*:/m.test(header) || CODE_CELL.test(text);
}

/** Prose becomes blank lines, so the code keeps its line numbers. */
export function jupytextCode(text: string): Omit<Document, "path"> {
  const written = text.split("\n");
  const lines = written.map(() => "");
  const chunks: Chunk[] = [];
  const unread: Unread[] = [];
  const header = frontMatterOf(text);
  const isPlain = /^jupyter\s*:/m.test(header) && !CODE_CELL.test(text);
  const named = /^\s+language\s*:\s*["']?(\w+)/m.exec(header) ?? /^\s+name\s*:\s*["']?(ir)\b/m.exec(header);
  for (let index = 0; index < written.length; index++) {
    const [, fence, directive, lexer = ""] = written[index]?.match(FENCE) ?? [];
    if (!fence) continue;
    const ends = (line: string): boolean => line.startsWith(fence) && /^(.)\1*\s*$/.test(line);
    let end = index + 1;
    while (end < written.length && !ends(written[end] ?? "")) end++;
    const isCell = directive === "code-cell" || (isPlain && !directive && lexer !== "");
    const kernel = isCell ? languageNamed(lexer || (named?.[1] ?? "python")) : undefined;
    if (kernel) {
      const body = written.slice(index + 1, end).join("\n");
      const options = body.match(OPTIONS)?.[0] ?? "";
      const startLine = index + 1 + options.split("\n").length;
      const { language, code, ...cell } = cellCode(body.slice(options.length), kernel);
      unread.push(...cell.unread);
      if (language && code.trim()) {
        for (const [offset, line] of code.split("\n").entries()) lines[startLine - 1 + offset] = line;
        chunks.push({ language, startLine, endLine: end, form: "chunk", runs: !options.includes("skip-execution") });
      }
    }
    index = end;
  }
  return { lines, chunks, unread };
}
