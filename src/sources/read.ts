import { isUtf8 } from "node:buffer";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { languageOf } from "../languages/index.js";
import type { ParsedFile } from "../languages/language.js";
import { ParseFailure } from "../languages/parser.js";
import { parseFile } from "../languages/units.js";
import { LIMITS } from "../limits.js";
import { saysItIsGenerated } from "./classify.js";

export interface Skipped {
  path: string;
  reason: string;
  /** The change leaves this file with a syntax error or conflict markers. */
  broken?: true;
}

export type Reading = { file: ParsedFile; warning?: string } | { skipped: Skipped };

const DOCUMENT = /\.(rmd|qmd|ipynb)$/i;
/** Files read from git at one time, which bounds memory. */
const BATCH = 200;

/** Whether a reviewer would expect to hear of this path, if only that it was skipped. */
export function isOfInterest(entry: Entry): boolean {
  return entry.type === "submodule" || languageOf(entry.path) !== undefined || DOCUMENT.test(entry.path);
}

function refusal(entry: Entry): string | undefined {
  if (entry.type === "symlink") return "a symbolic link, which is not followed";
  if (entry.type === "submodule") return "a submodule";
  if (DOCUMENT.test(entry.path)) return "R Markdown, Quarto and notebooks are not read";
  if (entry.size > LIMITS.fileBytes) return `larger than the limit of ${LIMITS.fileBytes / 1e6} MB`;
  return undefined;
}

/** One reading for each entry, in order. With `mentioning`, a file that holds none of these words is passed over. */
export async function* readSources(
  snapshot: Snapshot,
  entries: Entry[],
  mentioning?: string[],
): AsyncGenerator<Reading> {
  for (let start = 0; start < entries.length; start += BATCH) {
    const batch = entries.slice(start, start + BATCH);
    const contents = await snapshot.read(batch.filter((entry) => !refusal(entry)));
    for (const entry of batch) {
      const reason = refusal(entry);
      const content = reason ? undefined : contents.shift();
      if (!content || content instanceof Error) {
        yield { skipped: { path: entry.path, reason: reason ?? `cannot be read: ${content?.message}` } };
      } else if (!mentioning || mentioning.some((word) => content.includes(word))) {
        yield await readSource(entry.path, content);
      }
    }
  }
}

async function readSource(path: string, content: Buffer): Promise<Reading> {
  const skip = (reason: string): Reading => ({ skipped: { path, reason } });
  const language = languageOf(path);
  if (!language) return skip("not R or Python");
  if (content.includes(0)) return skip("binary, or saved as UTF-16; source files are read as UTF-8");
  const text = new TextDecoder().decode(content);
  if (text.startsWith("version https://git-lfs.github.com/spec/")) return skip("a Git LFS pointer");
  if (saysItIsGenerated(text)) return skip("generated code: its header says not to edit it");
  try {
    const file = await parseFile(path, language, text);
    if (isUtf8(content)) return { file };
    return { file, warning: `${path} is not valid UTF-8, so some characters were read as "\uFFFD". Save it as UTF-8.` };
  } catch (error) {
    if (!(error instanceof ParseFailure)) throw error;
    if (error.line === undefined) return skip(error.message);
    const conflict = text.split("\n").findIndex((line) => line.startsWith("<<<<<<< "));
    const reason = conflict < 0 ? error.message : `merge conflict markers at line ${conflict + 1}`;
    return { skipped: { path, reason, broken: true } };
  }
}
