import { parseChunks } from "../../languages/chunks.js";
import { expressionAt, namesIn, textAt, variablesIn, walk } from "../../languages/examples.js";
import type { Language, ParsedFile } from "../../languages/language.js";
import { ParseFailure, type Span } from "../../languages/parser.js";
import { assignedName, type Syntax } from "../../languages/syntax.js";
import type { Candidate } from "./candidate.js";

export interface Snippet {
  file: ParsedFile;
  statements: Syntax[];
}

export type Replacement = Span & { text: string };

const LONGEST_INLINED = 120;

/** Undefined if it does not parse. `path` is where the code's relative imports start from. */
export async function parseSnippet(language: Language, text: string, path = ""): Promise<Snippet | undefined> {
  const lines = text.split(/\r\n?|\n/);
  const whole = { language, startLine: 1, endLine: lines.length, form: "script", runs: true } as const;
  try {
    const { source, chunks } = await parseChunks({ path, lines, chunks: [whole] });
    const file: ParsedFile = {
      path,
      language,
      source,
      chunks,
      imports: new Map(),
      units: [],
      interludes: [],
      hasParameters: false,
    };
    return chunks[0] && !chunks[0].errorLine ? { file, statements: chunks[0].statements } : undefined;
  } catch (error) {
    if (error instanceof ParseFailure) return undefined;
    throw error;
  }
}

export function snippetOf(language: Language, { setup, call }: Candidate): Promise<Snippet | undefined> {
  return parseSnippet(language, [...setup, call].join("\n"));
}

/** The candidate that `snippetOf` was given, with these spans of it replaced. */
export function edited(candidate: Candidate, replacements: Replacement[]): Candidate {
  let end = -1;
  const lines = [...candidate.setup, candidate.call].map((line) => {
    const start = end + 1;
    end = start + line.length;
    return replacements
      .filter((span) => span.start >= start && span.end <= end)
      .sort((a, b) => b.start - a.start)
      .reduce((text, span) => text.slice(0, span.start - start) + span.text + text.slice(span.end - start), line);
  });
  return { ...candidate, setup: lines.slice(0, -1).filter((line) => line.trim()), call: lines.at(-1) ?? "" };
}

/** With parentheses, unless it binds as tightly as a name. */
export function operand(file: ParsedFile, node: Syntax): string {
  const text = expressionAt(file, node);
  return /^(name|call|index|member|string|number|list|dictionary|constant)$/.test(node.type) ? text : `(${text})`;
}

/** Moves into the call each short value that only the call reads, and only once. Undefined if it does not parse. */
export async function compacted(language: Language, candidate: Candidate): Promise<Candidate | undefined> {
  const snippet = await snippetOf(language, candidate);
  const call = snippet?.statements.at(-1);
  if (!snippet || !call || call.type === "assign") return undefined;
  const { file, statements } = snippet;
  const { mining, values } = language.examples;
  const ancestors = new Map<Syntax, Syntax[]>();
  walk(call, (node, above) => ancestors.set(node, above));

  const replacements: Replacement[] = [];
  for (let index = statements.length - 2; index >= 0; index--) {
    const statement = statements[index];
    const [target, value] = statement?.children ?? [];
    // What comes before a statement with effects must still run before it.
    if (!statement || !/^(=|<-)$/.test(statement.value) || target?.type !== "name" || !value) break;
    const later = statements.slice(index + 1);
    const [use, another] = later.flatMap((node) => variablesIn(node)).filter((name) => name.value === target.value);
    const above = use && ancestors.get(use);
    const text = expressionAt(file, value);
    if (!use || another || !above || text.length > LONGEST_INLINED || text.includes("\n") || mining.mutable.test(text))
      continue;
    const isDeferred = above.some(
      ({ type, value }) => /function|lambda|compreh|generator|interpol/.test(type) || value === "~",
    );
    if (isDeferred || later.some((node) => namesIn(value).includes(assignedName(node) ?? ""))) continue;

    const [parent] = above;
    const spread = parent?.type === "argument" && parent.value === "*" ? values.itemsOf(value) : undefined;
    replacements.push(
      { start: statement.start, end: statement.end, text: "" },
      parent && spread?.length
        ? { ...parent, text: spread.map((item) => expressionAt(file, item)).join(", ") }
        : {
            ...use,
            text:
              parent?.type === "argument" && !/^[^(].*,/.test(value.type === "tuple" ? textAt(file, value) : "")
                ? text
                : operand(file, value),
          },
    );
  }
  return replacements.length > 0 ? compacted(language, edited(candidate, replacements)) : candidate;
}
