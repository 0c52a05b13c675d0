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

// The two methods that ask a language model. Its answer is held to a list of choices, so it is always a valid one.

const TEXT = z
  .object({
    stages: z.string(),
    line: z.string(),
    ranges: z.string(),
    shots: z.record(z.enum(STAGES), z.array(z.string())),
  })
  .parse(parse(readTemplate("prompts/stages.yml")));

const SHOTS = STAGES.flatMap((stage) => TEXT.shots[stage].map((text) => ({ stage, text, words: wordsIn(text) })));
const ANSWER_TOKENS = 24;
const LINE_LENGTH = 160;
const PAGE_LINES = 50;
/** Of the context, for a page of code. The rest is for the instructions and the ranges named so far. */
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
    const words = wordsIn(own.map((line) => line.text).join(" "));
    const similar = SHOTS.toSorted((a, b) => jaccard(words, b.words) - jaccard(words, a.words)).slice(0, shots);
    const examples = similar.reverse().map((shot) => `Line: ${shot.text}\nStage: ${shot.stage}\n\n`);
    // A pipeline's stage shows at its two ends.
    const ends = own.length > 2 ? [own[0], own.at(-1)] : own;
    const asked = ends.map((line) => line?.text.trim()).join(own.length > 2 ? " ... " : " ");
    const promptWith = (reach: number): string => {
      const around = lines.slice(Math.max(start - reach, 0), start + reach + 1);
      return `Code:\n${around.map((line) => line.text).join("\n")}\n\n${examples.join("")}Line: ${asked}\n${TEXT.line}`;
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

/** Shows a numbered page of the file, and asks for one range after another until the page is covered. */
export function byRanges(model: Model): Segmenter {
  async function labelPage(page: Line[], stages: LineStages): Promise<void> {
    const listing = page.map(({ text }, index) => `${index + 1}: ${text}`).join("\n");
    const messages: Message[] = [{ role: "system", content: TEXT.stages }];
    for (let start = 1; start <= page.length; ) {
      const ask = `The range that starts at line ${start}?`;
      messages.push({ role: "user", content: start === 1 ? `${listing}\n\n${TEXT.ranges}\n${ask}` : ask });
      const ends = page.slice(start - 1).map((_, offset) => start + offset);
      const ranges = ends.flatMap((end) =>
        stagesFor(page.slice(start - 1, end)).map((stage) => ({ end, stage, text: `${start}-${end} ${stage}` })),
      );
      const { end, stage, text } = await choose(model, messages, new Map(ranges.map((range) => [range.text, range])));
      messages.push({ role: "assistant", content: text });
      for (const { number } of page.slice(start - 1, end)) stages.set(number, stage);
      start = end + 1;
    }
  }
  return {
    digest: `ranges ${model.digest}`,
    close: () => model.close(),
    async label(outline) {
      const stages: LineStages = new Map();
      for (const page of pagesOf(linesIn(outline), model)) await labelPage(page, stages);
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

async function choose<T>(model: Model, messages: Message[], choices: Map<string, T>): Promise<T> {
  const { text } = await model.answer([...messages], ANSWER_TOKENS, [...choices.keys()]);
  const choice = choices.get(text);
  if (!choice)
    throw new ModelUnavailable(`${model.name} did not keep to the answers that it was offered. Use --method encoder.`);
  return choice;
}
