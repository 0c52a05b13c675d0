// Reads label files, and the code that they point to, with the product's own readers.
import { readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { readBlobs } from "../dist/src/git/snapshot.js";
import { openDocument } from "../dist/src/sources/read.js";
import { outlineOf } from "../dist/src/stages/outline.js";
import { STAGES } from "../dist/src/stages/stage.js";

const labelsSchema = z.object({
  version: z.literal(1),
  files: z.array(
    z.object({
      path: z.string(),
      repository: z.string().optional(),
      blob: z.string().optional(),
      split: z.enum(["train", "validation", "test"]).default("train"),
      segments: z.array(z.object({ startLine: z.int(), endLine: z.int(), stage: z.enum(STAGES) })),
    }),
  ),
});

export function labelsIn(labelFile) {
  const text = new TextDecoder().decode(readFileSync(labelFile));
  try {
    return labelsSchema.parse(JSON.parse(text)).files;
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : error.message;
    throw new Error(`${labelFile} is not a label file, which is JSON in UTF-8:\n${cause}`);
  }
}

export function cloneOf(clones, repository) {
  return join(clones, repository.split("/")[1]);
}

/** Each labelled file with its outline, and `truth`, the stage of each labelled line. */
export async function* labelledFiles(labelFile, clones, split) {
  for (const file of labelsIn(labelFile).filter((entry) => !split || entry.split === split)) {
    const [content] = file.blob
      ? await readBlobs(cloneOf(clones, file.repository), [file])
      : [readFileSync(resolve(dirname(labelFile), file.path))];
    const opened =
      content instanceof Error ? { skipped: { reason: content.message } } : openDocument(file.path, content);
    if (opened.skipped) throw new Error(`${file.repository ?? labelFile}: ${file.path}: ${opened.skipped.reason}`);
    const outline = await outlineOf(opened.document);
    const stageAt = (line) => file.segments.find((part) => part.startLine <= line && line <= part.endLine)?.stage;
    const lines = outline.pieces.flatMap((piece) => piece.lines).filter(stageAt);
    const truth = new Map(lines.map((line) => [line, stageAt(line)]));
    yield { ...file, language: outline.pieces[0]?.chunk.language.name, outline, truth };
  }
}
