import { parse } from "yaml";
import { z } from "zod";
import { type Message, type Model, ModelUnavailable } from "../models/model.js";
import { readTemplate } from "../package-files.js";
import { jaccard } from "../sets.js";
import { shorten } from "../text.js";
import type { Outline } from "./outline.js";
import type { Segmenter } from "./segmenter.js";
import { type LineStages, STAGES, type Stage } from "./stage.js";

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
}

function linesIn({ source, pieces }: Outline): Line[] {
  return pieces
    .flatMap((piece) => piece.lines)
    .map((number) => ({ number, text: shorten(source.lines[number - 1]?.trimEnd() ?? "", LINE_LENGTH) }));
}

function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[a-z]+|#+/g));
}

/** Asks about each line, with `context` lines on either side, after the `shots` most similar labelled lines. */
export function lineByLine(model: Model, { context, shots }: { context: number; shots: number }): Segmenter {
  async function stageOf(lines: Line[], index: number): Promise<Stage> {
    const text = lines[index]?.text ?? "";
    const words = wordsIn(text);
    const similar = SHOTS.toSorted((a, b) => jaccard(words, b.words) - jaccard(words, a.words)).slice(0, shots);
    const examples = similar.reverse().map((shot) => `${shot.text}\nStage: ${shot.stage}\n\n`);
    const promptWith = (reach: number): string => {
      const around = lines.slice(Math.max(index - reach, 0), index + reach + 1).map((line) => line.text);
      return `${examples.join("")}Code:\n${around.join("\n")}\n\nLine: ${text.trim()}\n${TEXT.line}`;
    };
    let reach = context;
    while (reach > 0 && model.countTokens(TEXT.stages + promptWith(reach)) > model.contextTokens * 0.9) reach--;
    const messages: Message[] = [
      { role: "system", content: TEXT.stages },
      { role: "user", content: promptWith(reach) },
    ];
    return choose(model, messages, new Map(STAGES.map((stage) => [stage, stage])));
  }
  return {
    digest: `lines ${model.digest} ${context} ${shots}`,
    close: () => model.close(),
    async label(outline) {
      const lines = linesIn(outline);
      return new Map(
        await Promise.all(lines.map(async ({ number }, index) => [number, await stageOf(lines, index)] as const)),
      );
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
      const ranges = ends.flatMap((end) => STAGES.map((stage) => ({ end, stage, text: `${start}-${end} ${stage}` })));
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
      return stages;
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
