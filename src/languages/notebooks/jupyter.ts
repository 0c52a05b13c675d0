import { z } from "zod";
import { LIMITS } from "../../limits.js";
import { languageNamed } from "../index.js";
import type { Chunk, Document, Language, Unread } from "../language.js";
import { ParseFailure } from "../parser.js";
import { sourceLinesIn } from "./json-lines.js";
import { cellCode } from "./magics.js";

// Outputs are not in the schema, so no prompt can see them.
const notebookSchema = z.object({
  metadata: z
    .object({
      kernelspec: z.object({ language: z.string().optional(), name: z.string().optional() }).nullish(),
      language_info: z.object({ name: z.string().optional() }).nullish(),
    })
    .default({}),
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]).default("") })),
});

type Notebook = z.infer<typeof notebookSchema>;

/** Python writes these in outputs, and JSON has none. No string can end a line so. */
const NOT_A_NUMBER = /(?<=\s)(NaN|-?Infinity)(?=,?[\r\n])/g;

/** The code cells of a notebook as one script, with two blank lines after each. */
export function jupyterCode(json: string): Omit<Document, "path"> {
  const { metadata, cells } = notebookIn(json);
  const kernel = kernelOf(metadata);
  if (!kernel) throw new ParseFailure("a notebook whose kernel is neither R nor Python");

  const lines: string[] = [];
  const chunks: Chunk[] = [];
  const unread: Unread[] = [];
  const sourceLines = sourceLinesIn(json);
  let size = 0;
  for (const [index, { cell_type, source }] of cells.entries()) {
    const text = [source].flat().join("").replace(/\r\n?/g, "\n").trimEnd();
    if (cell_type.trim().toLowerCase() !== "code" || !text) continue;
    size += text.length;
    if (size > LIMITS.fileBytes)
      throw new ParseFailure(`its code is larger than the limit of ${LIMITS.fileBytes / 1e6} MB`);
    const { language, code, ...cell } = cellCode(text, kernel);
    unread.push(...cell.unread);
    if (!language) continue;
    const startLine = lines.length + 1;
    for (const line of code.split("\n")) lines.push(line);
    const fileLines = linesInFile([source].flat(), sourceLines.get(index) ?? []);
    chunks.push({ language, startLine, endLine: lines.length, form: "cell", cell: index + 1, fileLines, runs: true });
    lines.push("", "");
  }
  return { lines, chunks, unread };
}

/** A cell's source is one string or several, and each may hold any number of lines, or a part of one. */
function linesInFile(pieces: string[], pieceLines: number[]): number[] {
  const found: number[] = [];
  let isOpen = false;
  for (const [index, piece] of pieces.entries()) {
    for (const line of piece.match(/[^\r\n]*(\r\n?|\n)|[^\r\n]+/g) ?? []) {
      if (!isOpen) found.push(pieceLines[index] ?? 1);
      isOpen = !/[\r\n]$/.test(line);
    }
  }
  return found;
}

export function notebookJson(json: string): unknown {
  try {
    return JSON.parse(json.replace(NOT_A_NUMBER, "null"));
  } catch {
    const cause = /^<{7} /m.test(json) ? "it has merge conflict markers" : "it is not valid JSON";
    throw new ParseFailure(`not a readable notebook: ${cause}`, 1);
  }
}

function notebookIn(json: string): Notebook {
  const notebook = notebookSchema.safeParse(notebookJson(json));
  if (!notebook.success) throw new ParseFailure("not a notebook of format 4; open and save it in Jupyter");
  return notebook.data;
}

function kernelOf({ kernelspec, language_info }: Notebook["metadata"]): Language | undefined {
  // VS Code writes `plaintext` until a kernel is chosen.
  const name = [kernelspec?.language, language_info?.name].find((given) => given && given !== "plaintext");
  return languageNamed(name ?? (kernelspec?.name === "ir" ? "r" : "python"));
}
