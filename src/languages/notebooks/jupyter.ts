import { z } from "zod";
import { languageNamed } from "../index.js";
import type { Chunk, Document, Language } from "../language.js";
import { ParseFailure } from "../parser.js";

// Outputs are not in the schema, so nothing downstream can see them.
const notebookSchema = z.object({
  metadata: z
    .object({
      kernelspec: z.object({ language: z.string().optional(), name: z.string().optional() }).nullish(),
      language_info: z.object({ name: z.string().optional() }).nullish(),
    })
    .default({}),
  cells: z.array(z.object({ cell_type: z.string(), source: z.union([z.string(), z.array(z.string())]).default("") })),
});

/** Cell magics that only wrap the kernel's own language. */
const WRAPPERS = /^(time|timeit|capture|prun)$/;
const TIMED = /^(\s*)%time\s+(?=\S)/;
/** A line magic, a shell command, or a request for help. */
const MAGIC =
  /^(\s*)(%%?[A-Za-z]|!(?!=)|\?|[\w.]+\?\??\s*$|(?:cd|ls|pwd|pip|conda) +(?!in |is |if |and |or )[\w.~][^=]*$)/;
const CAPTURED = /^(\s*[\w, ]+=\s*)([!%].*)$/;

/** The code cells of a notebook as one script, with two blank lines after each. */
export function jupyterCode(json: string): Omit<Document, "path"> {
  const { metadata, cells } = notebookIn(json);
  const { kernelspec, language_info } = metadata;
  const name = kernelspec?.language || language_info?.name || (kernelspec?.name === "ir" ? "r" : "python");
  const kernel = languageNamed(name);
  if (!kernel) throw new ParseFailure("a notebook whose kernel is neither R nor Python");

  const lines: string[] = [];
  const chunks: Chunk[] = [];
  for (const [index, { cell_type, source }] of cells.entries()) {
    const text = [source].flat().join("").trimEnd();
    const language = languageOfCell(text, kernel);
    if (cell_type !== "code" || !text || !language) continue;
    const startLine = lines.length + 1;
    for (const [row, line] of text.split(/\r\n?|\n/).entries()) {
      const isIpython = kernel.name === "python" && (language === kernel || row === 0);
      lines.push(isIpython ? withoutMagic(line) : line);
    }
    chunks.push({ language, startLine, endLine: lines.length, form: "cell", cell: index + 1, runs: true });
    lines.push("", "");
  }
  return { lines, chunks };
}

function notebookIn(json: string): z.infer<typeof notebookSchema> {
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    const cause = /^<{7} /m.test(json) ? "it has merge conflict markers" : "it is not valid JSON";
    throw new ParseFailure(`not a readable notebook: ${cause}`, 1);
  }
  const notebook = notebookSchema.safeParse(data);
  if (!notebook.success) throw new ParseFailure("not a notebook of format 4; open and save it in Jupyter");
  return notebook.data;
}

function languageOfCell(text: string, kernel: Language): Language | undefined {
  const magic = text.match(/^\s*%%(\w+)/)?.[1];
  return !magic || WRAPPERS.test(magic) ? kernel : languageNamed(magic);
}

/** What only IPython reads becomes a comment. */
function withoutMagic(line: string): string {
  if (TIMED.test(line)) return line.replace(TIMED, "$1");
  return MAGIC.test(line) ? line.replace(/^\s*/, "$&# ") : line.replace(CAPTURED, "$1get_ipython()  # $2");
}
