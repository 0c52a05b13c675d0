import { parse } from "yaml";
import { z } from "zod";
import { listingsOf } from "../explain/listing.js";
import { excerpt, fenced } from "../explain/prompt.js";
import type { Ask, DocProject } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import type { Message, Model } from "../models/model.js";
import { readTemplate } from "../package-files.js";
import type { RankedShot } from "../shots/select.js";
import { code } from "../text.js";
import { parameterNames } from "./renames.js";
import { plainSentence } from "./sentence.js";

const about = z.enum(["summary", "parameter", "returns", "yields", "raises"]);
const answerSchema = z.object({ about, name: z.string().optional(), text: z.string() });

const TEXT = z
  .object({
    system: z.string(),
    asks: z.record(about, z.string()),
    example: z.object({ code: z.string(), answers: z.array(answerSchema) }),
  })
  .parse(parse(readTemplate("prompts/docs.yml")));

/** A function, and what was said of it. */
export type Lesson = typeof TEXT.example;

const MOST_SHOTS = 3;
const ENTRIES_OF_A_SHOT = 2;
/** Of the context. The rest is for the shots, and for the turns to come. */
const CODE_SHARE = 0.25;

function requestOf({ about, name = "" }: Omit<Lesson["answers"][number], "text">): string {
  return TEXT.asks[about].replace("NAME", () => code(name));
}

/** Each shot with its authors' summary, and their words for the parameters that it has in common with the unit. */
export async function lessonsOf(shots: RankedShot[], unit: Unit, project: DocProject): Promise<Lesson[]> {
  const { language } = unit.file;
  const wanted = parameterNames(unit);
  const lessons: Lesson[] = [];
  for (const shot of shots.filter(({ isBlock }) => !isBlock)) {
    const summary = plainSentence(shot.summary, unit);
    if (!summary) continue;
    const [file] = shot.starter ? [] : await project.files([shot.path]);
    const other = file?.units.find(({ name }) => name === shot.name);
    const documented = file && other && (await language.docs.readerOf(file, project))(other);
    const entries = (documented?.kind === "here" ? documented.doc.entries : [])
      .flatMap(({ names: [first], description }) => {
        const text = plainSentence(description, unit);
        return first && text && !/default/i.test(text) ? [{ about: "parameter" as const, name: first.name, text }] : [];
      })
      .sort((a, b) => Number(wanted.includes(b.name)) - Number(wanted.includes(a.name)));
    const answers = [{ about: "summary" as const, text: summary }, ...entries.slice(0, ENTRIES_OF_A_SHOT)];
    lessons.push({ code: fenced(excerpt(shot), language.name), answers });
  }
  return lessons.slice(-MOST_SHOTS);
}

/** The function's code, trimmed to its start if it is long. Undefined if not even that fits. */
export function listingOf(unit: Unit, model: Model): string | undefined {
  const most = model.contextTokens * CODE_SHARE;
  for (const { text } of listingsOf({ unit, shots: [], intent: "what" })) {
    if (text.length < most * 12 && model.countTokens(text) <= most) return fenced(text, unit.file.language.name);
  }
  return undefined;
}

/** The last lesson is the function itself, with the answers so far. */
export function messagesFor(lessons: Lesson[], ask: Ask): Message[] {
  const turns = [TEXT.example, ...lessons].flatMap(({ code: listing, answers }, index) =>
    [...answers, ...(index === lessons.length ? [{ ...ask, text: "" }] : [])].flatMap((answer, turn): Message[] => [
      { role: "user", content: (turn === 0 ? `${listing}\n` : "") + requestOf(answer) },
      { role: "assistant", content: answer.text },
    ]),
  );
  return [{ role: "system", content: TEXT.system }, ...turns.slice(0, -1)];
}
