import { parse } from "yaml";
import { z } from "zod";
import { fenced } from "../../explain/prompt.js";
import { tokensOf } from "../../languages/entities.js";
import type { Language, Unit } from "../../languages/language.js";
import { dottedName, nodesOf } from "../../languages/syntax.js";
import { classOf, codeOf } from "../../languages/units.js";
import type { Message, Model } from "../../models/model.js";
import { readTemplate } from "../../package-files.js";
import { distinct, jaccard } from "../../sets.js";
import { shorten } from "../../text.js";
import { type Candidate, lengthOf } from "./candidate.js";

const exchange = z.object({ question: z.string(), answer: z.string() });
const TEXT = z
  .object({ system: z.string(), ask: z.string(), repair: z.string(), r: exchange, python: exchange })
  .parse(parse(readTemplate("prompts/examples.yml")));

export const ANSWER_TOKENS = 160;
/** How many calls the prompt asks for. */
export const CALLS_ASKED = 3;
const MOST = { promptTokens: 1500, contextLines: 25, callers: 2, similar: 3, mustRun: 5 };

/** What the model is told of a function. */
export interface Brief {
  unit: Unit;
  /** The surest first. */
  callers: Unit[];
  known: Candidate[];
  /** Offsets in the unit's file, whose lines the calls should run. */
  mustRun: number[];
}

type Heading = "Related code" | "Calls that work" | "The function" | "These lines must run";

/** Tuned models have learnt this layout, so a change to it costs them their edge. */
export function section(heading: Heading, lines: string[], language: Language): string {
  return `${heading}:\n${fenced(lines.join("\n"), language.name)}`;
}

export function relatedCode(unit: Unit): string {
  return section("Related code", codeOf(unit).slice(0, MOST.contextLines), unit.file.language);
}

/** The backward slice, the most needed first: its class, the constructor, what sets the fields that it reads, callers. */
function contextOf({ unit, callers }: Brief): Unit[] {
  const fieldsIn = (method: Unit, onlySet: boolean): string[] =>
    nodesOf(method.syntax).flatMap((node) => {
      const field = dottedName(onlySet ? (node.type === "assign" ? node.children[0] : undefined) : node);
      return field && /^(self|private)[.$]/.test(field) ? [field] : [];
    });
  const read = new Set(fieldsIn(unit, false));
  const siblings = unit.file.units.filter((other) => unit.owner && other.owner === unit.owner && other !== unit);
  return distinct(
    [
      ...[classOf(unit) ?? []].flat(),
      ...siblings.filter(({ name }) => /\.(__init__|initialize)$/.test(name)),
      ...siblings.filter((method) => fieldsIn(method, true).some((field) => read.has(field))),
      ...distinct(callers, ({ id }) => id).slice(0, MOST.callers),
    ],
    (other) => other,
  );
}

function mostSimilar({ known, unit }: Brief): string[] {
  const own = tokensOf(unit);
  const score = (candidate: Candidate): number =>
    jaccard(own, new Set([...candidate.setup, candidate.call].join(" ").toLowerCase().split(/\W+/)));
  return known
    .filter((candidate) => lengthOf(candidate) < 300)
    .toSorted((a, b) => score(b) - score(a))
    .slice(0, MOST.similar)
    .flatMap(({ setup, call }) => [...setup, call]);
}

/** The function is always shown. What surrounds it is shown as far as the model's context allows. */
export function promptOf(brief: Brief, model: Pick<Model, "contextTokens" | "countTokens">): Message[] {
  const { unit, mustRun } = brief;
  const { language, source } = unit.file;
  const lineAt = (offset: number): string =>
    (source.text.slice(source.text.lastIndexOf("\n", offset) + 1).split("\n", 1)[0] ?? "").trim();
  const lines = [...new Set(mustRun.map(lineAt))].slice(0, MOST.mustRun);
  const ask = [
    section("The function", codeOf(unit), language),
    ...(lines.length > 0 ? [section("These lines must run", lines, language)] : []),
    TEXT.ask.replace("NAME", () => language.calledAs(unit)),
  ];
  const similar = mostSimilar(brief);
  const extras = [
    ...(similar.length > 0 ? [section("Calls that work", similar, language)] : []),
    ...contextOf(brief).map(relatedCode),
  ];
  const opening: Message[] = [
    { role: "system", content: TEXT.system },
    { role: "user", content: TEXT[language.name].question },
    { role: "assistant", content: TEXT[language.name].answer },
  ];
  let room = Math.min(model.contextTokens - 3 * ANSWER_TOKENS, MOST.promptTokens);
  room -= model.countTokens([...opening.map(({ content }) => content), ...ask].join("\n"));
  const fitting = extras.filter((extra) => {
    const size = model.countTokens(extra);
    if (size > room) return false;
    room -= size;
    return true;
  });
  return [...opening, { role: "user", content: [...fitting.toReversed(), ...ask].join("\n\n") }];
}

export function repairOf({ setup, call }: Candidate, error: string, language: Language): Message {
  const code = fenced([...setup, call].join("\n"), language.name);
  return { role: "user", content: `${code}\n${shorten(error, 300)}\n${TEXT.repair}` };
}
