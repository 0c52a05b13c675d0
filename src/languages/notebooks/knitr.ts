import { languageNamed } from "../index.js";
import type { Chunk, Document, Interlude, Unread } from "../language.js";
import { lineAt, sourceOf } from "../source.js";
import { chunkOptions, documentOptions, optionsSetBy } from "./chunk-options.js";
import { foreignCode } from "./magics.js";

/** How a kind of document marks its code. */
export interface Format {
  /** Undefined for a line that opens no chunk. */
  opening(line: string): { margin: string; engine: string; options: string; ends(line: string): boolean } | undefined;
  /** With the engine, if it is not R, and the code. */
  inline: RegExp;
}

/** As in knitr, only a fence with an engine in braces opens a chunk. A plain fence is prose. */
const FENCE = /^([\s>]*)(`{3,})\s*\{\s*(\w+)([\s,].*)?\}\s*$/;
const CLOSING_FENCE = /^[\s>]*(`{3,})\s*$/;
const NOWEB = /^\s*<<(.*)>>=/;

/** R Markdown and Quarto. */
export const MARKDOWN: Format = {
  opening(line) {
    const [, margin = "", fence, engine = "", options = ""] = line.match(FENCE) ?? [];
    if (!fence) return undefined;
    const ends = (other: string): boolean =>
      (other.match(CLOSING_FENCE)?.[1]?.length ?? 0) >= fence.length || other.match(FENCE)?.[2] === fence;
    return { margin, engine, options, ends };
  },
  inline: /(?<!`)`(?:r|\{(r|python)\})\s([^`]+)`/g,
};

export const SWEAVE: Format = {
  opening(line) {
    const options = line.match(NOWEB)?.[1];
    if (options === undefined) return undefined;
    const engine = /\bengine\s*=\s*["']?(\w+)/.exec(options)?.[1] ?? "r";
    return { margin: "", engine, options, ends: (other) => /^\s*@(\s|%|$)/.test(other) || NOWEB.test(other) };
  },
  inline: /\\Sexpr(r)?\{([^}]*)\}/g,
};

/** `<<label>>` stands for the code of another chunk. */
const REFERENCE = /^\s*<<([^<>]+)>>\s*$/;
const PARAMETERS = /^params\s*:.*(?:\n(?:[ \t].*)?$)*/m;
const INCLUDE = /\{\{< *include +["']?([^\s"']+)/;
/** Their functions become the session's. */
const COMPILED = /^(rcpp|cpp11|c|cc|fortran\d*|extendr\w*)$/i;

/** The chunks of a document for knitr or Quarto. Prose becomes blank lines, so the code keeps its line numbers. */
export function knitrCode(text: string, format: Format): Omit<Document, "path"> {
  const written = text.split("\n");
  const lines = written.map(() => "");
  const prose = [...written];
  const chunks: Chunk[] = [];
  const unread: Unread[] = [];
  const interludes: Interlude[] = [];
  const labelled = new Map<string, Chunk>();
  const reuses: { label: string; line: number }[] = [];
  let defaults = documentOptions(frontMatterOf(text));
  for (let index = 0; index < written.length; index++) {
    const line = index + 1;
    const opening = format.opening(written[index] ?? "");
    if (!opening) {
      const child = INCLUDE.exec(written[index] ?? "")?.[1];
      if (child) interludes.push({ line, child });
      continue;
    }
    const { margin, engine, ends } = opening;
    let end = line;
    while (end < written.length && !ends(written[end] ?? "")) end++;
    prose.fill("", index, end);
    const language = languageNamed(engine);
    const body = written.slice(line, end);
    const options = chunkOptions(opening.options, body, defaults);
    const { runs, isTolerant, condition } = options;
    if (runs) {
      for (const label of options.reuses) reuses.push({ label, line });
      for (const child of options.children) interludes.push({ line, child });
      if (options.defines) interludes.push({ line, defines: options.defines });
      if (options.hidesCode || COMPILED.test(engine)) interludes.push({ line, hidesNames: true });
    }
    if (!language) unread.push(...foreignCode(engine, body.join("\n")));
    else if (body.length > 0) {
      for (const [offset, text] of body.entries()) {
        const code = text.startsWith(margin) ? text.slice(margin.length) : text.replace(/^[\s>]*$/, "");
        const label = REFERENCE.exec(code)?.[1]?.trim();
        if (label && runs) reuses.push({ label, line });
        lines[line + offset] = label ? "" : code;
      }
      const chunk: Chunk = { language, startLine: line + 1, endLine: end, form: "chunk", runs };
      chunks.push(Object.assign(chunk, isTolerant && { isTolerant }, condition && { condition }));
      if (options.label) labelled.set(options.label, chunk);
      if (runs) defaults = optionsSetBy(body, defaults);
    }
    if (language && options.children.length + options.reuses.length + Number(options.hidesCode) > 0) {
      unread.push({ what: "child or reused chunks", text: [runs, options.children, options.reuses].join() });
    }
    index = end - 1;
  }
  for (const { label, line } of reuses) {
    const chunk = labelled.get(label);
    if (!chunk) interludes.push({ line, hidesNames: true });
    else
      Object.assign(chunk, { runs: true, runsAt: [...(chunk.runsAt ?? (chunk.runs ? [chunk.startLine] : [])), line] });
  }
  return { lines, chunks, unread, interludes, inline: inlineCode(prose, format), parameters: parametersIn(text) };
}

function inlineCode(prose: string[], format: Format): Document["inline"] {
  const source = sourceOf(prose);
  const lines = prose.map(() => "");
  const chunks = new Map<number, Chunk>();
  for (const { index, 1: engine = "r", 2: code = "" } of source.text.matchAll(format.inline)) {
    const [line, language] = [lineAt(source, index), languageNamed(engine)];
    if (!language || (chunks.get(line)?.language ?? language) !== language) continue;
    lines[line - 1] += `${chunks.has(line) ? "; " : ""}${code.replace(/\s*\n\s*/g, " ").trim()}`;
    chunks.set(line, { language, startLine: line, endLine: line, form: "inline", runs: true });
  }
  return chunks.size > 0 ? { lines, chunks: [...chunks.values()] } : undefined;
}

function parametersIn(text: string): string[] | undefined {
  const block = frontMatterOf(text).match(PARAMETERS)?.[0];
  return block === undefined ? undefined : (text.slice(0, text.indexOf(block)).replace(/.+/g, "") + block).split("\n");
}

export function frontMatterOf(text: string): string {
  return /^\s*---[ \t]*\r?\n([\s\S]*?)\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/.exec(text)?.[1] ?? "";
}
