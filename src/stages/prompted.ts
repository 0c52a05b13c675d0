import { parse } from "yaml";
import { z } from "zod";
import { type Message, type Model, ModelUnavailable } from "../models/model.js";
import { readTemplate } from "../package-files.js";
import { jaccard } from "../sets.js";
import { shorten } from "../text.js";
import { decide } from "./decide.js";
import type { Outline, Piece } from "./outline.js";
import type { Segmenter } from "./segmenter.js";
import { type LineStages, mainStage, STAGES, type Stage } from "./stage.js";

// The two methods that ask a language model. An answer that is not one of the choices is asked for again, and held to them.

const TEXT = z
  .object({
    stages: z.string(),
    line: z.string(),
    ranges: z.string(),
    shots: z.record(z.enum(STAGES), z.array(z.string())),
  })
  .parse(parse(readTemplate("prompts/stages.yml")));

/** The stages take turns, so that a line that is like no shot is not shown one stage alone. */
const SHOTS = STAGES.flatMap((stage) =>
  TEXT.shots[stage].map((text, turn) => ({ stage, text, turn, words: wordsIn(text) })),
).sort((a, b) => a.turn - b.turn);
const FREE_TOKENS = 6;
const ANSWER_TOKENS = 24;
const LINE_LENGTH = 160;
const PAGE_LINES = 50;
const RANGE_SHOTS = 4;
/** Of the context, for a page of code. The rest is for the instructions and the questions. */
const PAGE_SHARE = 0.4;

interface Line {
  number: number;
  text: string;
  piece: Piece;
}

function linesIn({ source, pieces }: Outline): Line[] {
  const textOf = (number: number): string => shorten(source.lines[number - 1]?.trimEnd() ?? "", LINE_LENGTH);
  return pieces.flatMap((piece) => piece.lines.map((number) => ({ number, text: textOf(number), piece })));
}

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[a-z]+|#+/g));
}

/** Asks for a statement's stage, after the `shots` most similar labelled lines. */
function questionOn(own: Line[], shots: number): string {
  const words = wordsIn(own.map((line) => line.text).join(" "));
  const similar = SHOTS.toSorted((a, b) => jaccard(words, b.words) - jaccard(words, a.words)).slice(0, shots);
  const examples = similar.reverse().map((shot) => `Line: ${shot.text}\nStage: ${shot.stage}\n\n`);
  // A pipeline's stage shows at its two ends.
  const ends = own.length > 2 ? [own[0], own.at(-1)] : own;
  const asked = ends.map((line) => line?.text.trim()).join(own.length > 2 ? " ... " : " ");
  return `${examples.join("")}Line: ${asked}\n${TEXT.line}`;
}

/** What the model may answer. The parser knows which lines are code, so `comment` is not offered for those. */
function stagesFor(lines: Line[]): Stage[] {
  const isCode = lines.some(({ piece }) => piece.kind === "statement" || piece.kind === "frame");
  return STAGES.filter((stage) => !isCode || stage !== "comment");
}

/** Holds the model's answers to the same conventions as the encoder's. */
function settled(outline: Outline, answers: LineStages): LineStages {
  const scores = outline.pieces.map(({ lines }) => {
    const given = lines.map((line) => answers.get(line));
    const found = mainStage(given) ?? given[0] ?? "wrangling";
    return STAGES.map((stage) => Number(stage === found));
  });
  return decide(outline, scores);
}

/** Asks about each statement and comment, with `context` lines on either side and the `shots` most similar labelled lines. */
export function lineByLine(model: Model, { context, shots }: { context: number; shots: number }): Segmenter {
  async function stageOf(lines: Line[], start: number, end: number): Promise<Stage> {
    const own = lines.slice(start, end);
    const question = questionOn(own, shots);
    const promptWith = (reach: number): string => {
      const around = lines.slice(Math.max(start - reach, 0), start + reach + 1);
      return `Code:\n${around.map((line) => line.text).join("\n")}\n\n${question}`;
    };
    let reach = context;
    while (reach > 0 && model.countTokens(TEXT.stages + promptWith(reach)) > model.contextTokens * 0.9) reach--;
    const messages: Message[] = [
      { role: "system", content: TEXT.stages },
      { role: "user", content: promptWith(reach) },
    ];
    return choose(model, messages, new Map(stagesFor(own).map((stage) => [stage, stage])));
  }
  return {
    digest: `lines ${model.digest} ${context} ${shots}`,
    close: () => model.close(),
    async label(outline) {
      const lines = linesIn(outline);
      const answers = lines.flatMap(({ number, piece }, index) => {
        // A frame takes its body's stage, unless it is a call that does work of its own.
        const isAsked = piece.kind !== "frame" || (piece.extent.isCall && number === piece.extent.first);
        if (number !== piece.lines[0] || !isAsked) return [];
        return stageOf(lines, index, index + piece.lines.length).then((stage) => [number, stage] as const);
      });
      return settled(outline, new Map(await Promise.all(answers)));
    },
  };
}

/**
 * Shows a numbered page of the file, and asks for one range after another until the page is covered. The stage comes first,
 * from the range's opening statement. Asked for both at once, a small model names the stages in order, whatever the code does.
 */
export function byRanges(model: Model): Segmenter {
  async function rangeFrom(page: Line[], start: number): Promise<{ stage: Stage; end: number }> {
    const listing = page.map(({ text }, index) => `${index + 1}: ${text}`).join("\n");
    // A frame takes its body's stage, so the body is asked about.
    const opening = page.slice(start).find(({ piece }) => piece.kind !== "frame") ?? page[start];
    const own = page.filter(({ piece }) => piece === opening?.piece);
    const least = page.findLastIndex(({ piece }) => piece === opening?.piece) + 1;
    const stagesUpTo = (end: number): Stage[] => stagesFor(page.slice(start, end));
    const messages: Message[] = [
      { role: "system", content: TEXT.stages },
      { role: "user", content: `Code:\n${listing}\n\n${questionOn(own, RANGE_SHOTS)}` },
    ];
    const stage = await choose(model, messages, new Map(stagesUpTo(least).map((each) => [each, each])));

    const ends = page
      .flatMap(({ piece }, index) => (piece === page[index + 1]?.piece ? [] : [index + 1]))
      .filter((end) => end >= least && stagesUpTo(end).includes(stage));
    if (ends.length === 1) return { stage, end: least };
    const question = TEXT.ranges.replace("{line}", String(least)).replace("{stage}", stage);
    messages.push({ role: "assistant", content: stage }, { role: "user", content: question });
    // The colon keeps "4" from being the start of "40".
    const choices = new Map(ends.map((end) => [end < page.length ? `${end + 1}:` : "none", end]));
    return { stage, end: await choose(model, messages, choices) };
  }
  return {
    digest: `ranges ${model.digest}`,
    close: () => model.close(),
    async label(outline) {
      const stages: LineStages = new Map();
      for (const page of pagesOf(linesIn(outline), model)) {
        for (let start = 0; start < page.length; ) {
          const { stage, end } = await rangeFrom(page, start);
          for (const { number } of page.slice(start, end)) stages.set(number, stage);
          start = end;
        }
      }
      return settled(outline, stages);
    },
  };
}

function pagesOf(lines: Line[], model: Model): Line[][] {
  const pages: Line[][] = [];
  let room = 0;
  for (const line of lines) {
    const tokens = model.countTokens(line.text) + 4;
    if (tokens > room || pages.at(-1)?.length === PAGE_LINES) {
      pages.push([]);
      room = model.contextTokens * PAGE_SHARE;
    }
    pages.at(-1)?.push(line);
    room -= tokens;
  }
  return pages;
}

/**
 * Asks freely first. A server holds a model to its choices as JSON, and the opening quote that it forces changes a small
 * model's answer: `wrangling` becomes `load`.
 */
async function choose<T>(model: Model, messages: Message[], choices: Map<string, T>): Promise<T> {
  const wordOf = (text: string): string => text.toLowerCase().replace(/^\W*(?:(?:stage|line)\b\W*)?|\W+$/g, "");
  const free = await model.answer([...messages], FREE_TOKENS);
  const [firstLine = ""] = free.text.trim().split("\n");
  const named = [...choices].find(([text]) => wordOf(text) === wordOf(firstLine));
  if (named) return named[1];
  const { text } = await model.answer([...messages], ANSWER_TOKENS, [...choices.keys()]);
  const choice = choices.get(text);
  if (!choice)
    throw new ModelUnavailable(`${model.name} did not keep to the answers that it was offered. Use --method encoder.`);
  return choice;
}
