import { z } from "zod";
import { commentJson } from "../render/escape.js";
import { STAGES } from "../stages/stage.js";
import { digest } from "../text.js";

const VERSION = 1;
const OPENING = /^\uFEFF?<!-- codegloss:guide v(\d+) (\{.*\}) -->\r?\n/;
const NOTES = "<!-- codegloss:notes";

const hash = z.string().max(64);
const line = z.int().min(1);

/** What is known of one unit. Each part has the key of the code that it was made from. */
const noteSchema = z.object({
  id: z.string(),
  /** A null text is an answer that was refused, which is not asked for again. */
  explained: z
    .object({
      key: hash,
      text: z.string().max(4000).nullable(),
      model: z.string().max(300),
      /** It was asked for under `prose: checked`. */
      checked: z.literal(true).optional(),
      /** The answer was cut off, so it is asked for again, after all others. */
      cutOff: z.literal(true).optional(),
    })
    .optional(),
  /** No lines means that a search found nothing. */
  ran: z.object({ key: hash, lines: z.array(z.string().max(5000)).max(200) }).optional(),
});

const stagedSchema = z.object({
  key: hash,
  segments: z.array(z.tuple([line, line, z.enum(STAGES), line.optional()])),
});

export type Note = z.infer<typeof noteSchema>;
export type Staged = z.infer<typeof stagedSchema>;

/** What a page keeps, so that it can be written again with no model, no sandbox and no cache. */
export interface Memory {
  staged?: Staged;
  notes: Note[];
}

export interface Marked extends Memory {
  /** The file that the page is about. Null for the index. */
  source: string | null;
  /** A later codegloss wrote it. */
  isNewer: boolean;
  /** Its words are no longer those that were written. */
  isEdited: boolean;
}

/** Of the words alone, so that a formatter's pass is no edit. */
function digestOf(body: string): string {
  return digest((body.replace(/^\s*\d+\.\s/gm, "").match(/[\p{L}\d]+/gu) ?? []).join(" ")).slice(0, 12);
}

function parsed<T>(schema: z.ZodType<T>, json: string): T | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

/** The notes go last and one to a line, so that a change to one unit is a small diff. */
export function withMarker(body: string, source: string | null, { staged, notes }: Memory = { notes: [] }): string {
  const kept = [...(staged ? [staged] : []), ...notes.filter(({ explained, ran }) => explained || ran)];
  const words = digestOf(body);
  // The index has no notes.
  if (source === null) return `<!-- codegloss:guide v${VERSION} ${commentJson({ source, words })} -->\n\n${body}\n`;
  const memory = [NOTES, ...[...kept, { words }].map(commentJson), "-->"].join("\n");
  return `<!-- codegloss:guide v${VERSION} ${commentJson({ source })} -->\n\n${body}\n\n${memory}\n`;
}

/** Undefined if the text is not a page of ours. A line that was damaged, as by a merge, is lost by itself. */
export function markerIn(text: string): Marked | undefined {
  const [, version, json = ""] = text.match(OPENING) ?? [];
  if (Number(version) > VERSION) return { source: null, isNewer: true, isEdited: false, notes: [] };
  const head = parsed(z.object({ source: z.string().nullable() }), json);
  if (!head) return undefined;
  const all = text.split(/\r?\n/);
  const lines = all.includes(NOTES) ? all.slice(all.lastIndexOf(NOTES) + 1) : [];
  const words = [json, ...lines].map((item) => parsed(z.object({ words: hash }), item)?.words).find(Boolean);
  const body = [...all.slice(1, all.length - lines.length), ...lines.slice(lines.indexOf("-->") + 1)]
    .filter((item) => item !== NOTES)
    .join("\n");
  return {
    source: head.source,
    isNewer: false,
    isEdited: words !== undefined && words !== digestOf(body),
    staged: parsed(stagedSchema, lines[0] ?? ""),
    notes: lines.flatMap((item) => parsed(noteSchema, item) ?? []),
  };
}
