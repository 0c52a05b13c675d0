import { z } from "zod";
import { isSettled } from "../explain/outcome.js";
import { commentJson, jsonWithout } from "../render/escape.js";
import { evidenceOf } from "../render/example-wording.js";
import type { Change, ChangeGroup, Outcome } from "../review/report.js";
import { digest } from "../text.js";

const VERSION = 1;
const MARKER = /^<!-- codegloss:([a-z]+) v\d+ ([^\n]*?) -->/;

// Whoever may edit our comments may edit their markers, so an outcome is bounded like a model's answer.
const outcomeSchema = z.object({
  explanation: z
    .object({
      text: z.string().max(4000),
      model: z.string().max(300),
      trimmed: z.literal(true).optional(),
      checked: z.literal(true).optional(),
      adds: z.string().max(4000).optional(),
    })
    .nullable(),
  withheld: z.string().max(1000).nullable(),
});

const threadSchema = z.object({
  id: z.string(),
  base: z.string(),
  head: z.string(),
  /** A digest of the ids and hashes of every unit that the comment speaks of. */
  topic: z.string(),
  /** A digest of their facts, which can change with other code: a broken caller is mended, say. */
  facts: z.string().catch(""),
  /** A digest of the examples that it shows, if it has that layer. */
  examples: z.string().optional().catch(undefined),
  /** A digest of the results that it shows, which may be none, if it was written after the analysis had run. */
  results: z.string().optional().catch(undefined),
  layers: z.array(z.string()).catch([]),
  outcome: outcomeSchema.nullable().catch(null),
});

const suggestionSchema = z.object({
  /** A test file's path, or the id of an edit to documentation. */
  id: z.string(),
  of: z.enum(["tests", "docs"]),
  /** A digest of what the suggestion would write there. */
  digest: z.string(),
});

/** The commit on the side branch that the comment offers. */
const offered = z.string().optional().catch(undefined);

const scope = z
  .union([z.literal("all"), z.array(z.string())])
  .optional()
  .catch(undefined);

const summarySchema = z.object({
  base: z.string().catch(""),
  head: z.string().catch(""),
  /** A fuller report was still to come. */
  partial: z.literal(true).optional().catch(undefined),
  /** A short `changeKey` for each change that is told, and the same of the last review of another head. */
  told: z.array(z.string()).optional().catch(undefined),
  earlier: z
    .object({ head: z.string().regex(/^[\da-f]{7,64}$/), told: z.array(z.string()) })
    .optional()
    .catch(undefined),
  /** Changes and suggestions whose comment the forge refused at this head. */
  refused: z.array(z.string()).catch([]),
  /** By `changeKey`: the outcomes that no inline comment holds. */
  outcomes: z.record(z.string(), outcomeSchema.nullable().catch(null)).catch({}),
  /** What the model wrote for the documentation on offer. */
  words: z.record(z.string(), z.string().max(1000).nullable()).optional().catch(undefined),
  /** Where the forge keeps its pictures, by their names. */
  pictures: z.record(z.string().max(100), z.string().max(1000)).optional().catch(undefined),
  offered,
});

const replySchema = z.object({
  /** The remark that it answers. */
  to: z.string(),
  offered,
  /** The ids of units, files and folders, or `all` for the whole request. */
  ignore: scope,
  resume: scope,
});

export type ThreadMarker = z.infer<typeof threadSchema>;
export type SummaryMarker = z.infer<typeof summarySchema>;
export type SuggestionMarker = z.infer<typeof suggestionSchema>;
export type ReplyMarker = z.infer<typeof replySchema>;
type Kind = "thread" | "suggestion" | "summary" | "review" | "reply" | "refresh";

export function writeMarker(kind: Kind, data: object): string {
  // A forge may look for mentions and references even inside a comment.
  return `<!-- codegloss:${kind} v${VERSION} ${jsonWithout(/[&@#]/g, commentJson(data))} -->`;
}

export function hasMarker(body: string): boolean {
  return MARKER.test(body);
}

/** Any version is read for the fields that we know. Null if the body does not start with a marker of this kind. */
export function readMarker(kind: Kind, body: string): object | null {
  const [, found, json = ""] = MARKER.exec(body) ?? [];
  if (found !== kind) return null;
  try {
    return z.looseObject({}).parse(JSON.parse(json));
  } catch {
    return {};
  }
}

export function readThreadMarker(body: string): ThreadMarker | null {
  return threadSchema.safeParse(readMarker("thread", body)).data ?? null;
}

export function readSuggestionMarker(body: string): SuggestionMarker | null {
  return suggestionSchema.safeParse(readMarker("suggestion", body)).data ?? null;
}

export function readSummaryMarker(body: string): SummaryMarker | null {
  return summarySchema.safeParse(readMarker("summary", body)).data ?? null;
}

export function readReplyMarker(body: string): ReplyMarker | null {
  return replySchema.safeParse(readMarker("reply", body)).data ?? null;
}

function digestOf(parts: unknown[]): string {
  return digest(JSON.stringify(parts));
}

export function changeKey({ id, baseHash, headHash }: Pick<Change, "id" | "baseHash" | "headHash">): string {
  return digestOf([id, baseHash, headHash]);
}

export function outcomeOf({ explanation, withheld }: Outcome): Outcome | null {
  // Parsing puts the keys in one order, so that an outcome is written the same before and after it was read back.
  return isSettled({ explanation, withheld })
    ? (outcomeSchema.safeParse({ explanation, withheld }).data ?? null)
    : null;
}

function examplesDigest({ lead, others }: ChangeGroup): string | undefined {
  const { shown, noDifference } = evidenceOf(lead, others);
  if (shown.length === 0 && !noDifference) return undefined;
  return digestOf(
    shown.map(({ setup, call, before, after, verdict, probes, alsoRuns }) => [
      [setup, call, before, after, verdict, alsoRuns],
      probes.map(({ line, code, values }) => [line, code, values]),
    ]),
  );
}

/** The digest of a comment that shows no results. */
export const NO_RESULTS = digestOf([]);

export function threadMarkerOf({ lead, others }: ChangeGroup, wasRun = false): ThreadMarker {
  const members = [lead, ...others];
  const rows = members.flatMap(({ alters = [] }) => alters.map(({ label, before, after }) => [label, before, after]));
  const examples = examplesDigest({ lead, others });
  const present = {
    facts: true,
    explanation: lead.explanation,
    withheld: isSettled(lead) && lead.withheld,
    examples,
    results: rows.length > 0,
  };
  return {
    id: lead.id,
    base: lead.baseHash,
    head: lead.headHash,
    topic: digestOf(members.map(changeKey).sort()),
    facts: digestOf(members.flatMap((member) => member.facts.map((fact) => fact.text)).sort()),
    examples,
    results: wasRun || rows.length > 0 ? digestOf(rows) : undefined,
    layers: Object.entries(present).flatMap(([layer, has]) => (has ? [layer] : [])),
    outcome: outcomeOf(lead),
  };
}
