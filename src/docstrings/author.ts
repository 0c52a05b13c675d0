import { z } from "zod";
import type { Cache } from "../cache/store.js";
import type { Config } from "../config/schema.js";
import { ungrounded } from "../explain/grounding.js";
import { withReminder } from "../explain/prompt.js";
import { type Ask, type Author, type DocProject, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { hashOf } from "../languages/units.js";
import { type Model, ModelUnavailable, PromptTooLong } from "../models/model.js";
import type { ShotFinder } from "../shots/index.js";
import { code, digest } from "../text.js";
import { byRule, isBacked } from "./backed.js";
import { derivedWords, forwardingOf } from "./derived.js";
import { lentEntries } from "./lent.js";
import { type Lesson, lessonsOf, listingOf, messagesFor } from "./prompt.js";
import { NEEDS_MODEL, type Words } from "./report.js";
import { plainSentence, readSentence } from "./sentence.js";

export interface AuthorOptions {
  cache: Cache;
  openModel: (() => Promise<Model>) | null;
  /** The most functions that get a model's words. */
  most?: number;
  /** From an earlier run. They are checked like a fresh answer. */
  words?: Words;
}

/** Holds the model open. */
export interface Authors {
  wordsFor(unit: Unit): Author["words"];
  /** Those that were used. */
  words: Words;
  /** Its name, once it was asked. */
  model?: string;
  outage?: string;
  close(): Promise<void>;
}

const SENTENCE_TOKENS = 60;
/** Earlier answers that a prompt repeats. Past them the prompt stops growing, and its start stays the same. */
const MOST_TURNS = 8;
/** Stands for an answer that was cut off, where null is one that failed the checks. */
const CUT_OFF = false;
const outcomeSchema = z.union([z.string().max(1000), z.null(), z.literal(CUT_OFF)]);
type Said = z.infer<typeof outcomeSchema>;

export function authorsOf(
  options: AuthorOptions,
  { project, config }: { project: DocProject; config: Config },
  findShots: ShotFinder,
): Authors {
  const { cache, openModel, most = Number.POSITIVE_INFINITY } = options;
  const isChecked = config.prose === "checked";
  let opening: Promise<Model> | undefined;
  const served = new Set<string>();
  const authors: Authors = {
    wordsFor,
    words: {},
    close: async () => (await opening?.catch(() => undefined))?.close(),
  };

  async function askModel(model: Model, unit: Unit, ask: Ask, lessons: Lesson[]): Promise<Said> {
    const messages = messagesFor(lessons, ask);
    // A small model repeats itself, and takes another function's summary for this one's.
    const said = (ask.about === "summary" ? lessons : lessons.slice(-1)).flatMap(({ answers }) => answers);
    let problem: string | undefined;
    let refusal: Said = null;
    for (let attempt = 0; attempt < 2; attempt++) {
      const answer = await model.answer(problem ? withReminder(messages, problem) : messages, SENTENCE_TOKENS);
      const result = readSentence(answer, ask, unit);
      refusal = answer.cutOff ? CUT_OFF : null;
      if (isChecked) return "text" in result ? result.text : refusal;
      const isCopied = "text" in result && said.some(({ text }) => text === result.text);
      if ("text" in result && !isCopied) return result.text;
      problem = "problem" in result ? result.problem : "was about something else";
    }
    return refusal;
  }

  /** An answer that was cut off is recorded against its model, so that another one is still asked. */
  function cutOffKey(key: string): string {
    return digest(`${authors.model} ${key}`).slice(0, key.length);
  }

  function wordsFor(unit: Unit): Author["words"] {
    const answers: Lesson["answers"] = [];
    let lessons: Promise<Lesson[]> | undefined;
    let shots: ReturnType<ShotFinder> | undefined;
    const shotsOf = (): ReturnType<ShotFinder> => {
      shots ??= findShots(unit, unit);
      return shots;
    };

    /** Kept by the code alone, so that new shots do not have the same question asked again. */
    async function fresh(ask: Ask, key: string): Promise<Said> {
      if (!openModel || authors.outage) throw new Unmendable(NEEDS_MODEL);
      try {
        opening ??= openModel();
        const model = await opening;
        authors.model = model.name;
        if (options.words?.[cutOffKey(key)] === null) return CUT_OFF;
        const kept = await cache.get("docs", model.digest + key, outcomeSchema);
        if (kept !== undefined) return kept;
        const listing = listingOf(unit, model);
        lessons ??= shotsOf().then((found) => lessonsOf(found, unit, project));
        const own = { code: listing ?? "", answers: answers.slice(0, MOST_TURNS) };
        const text = listing ? await askModel(model, unit, ask, [...(await lessons), own]) : null;
        await cache.set("docs", model.digest + key, text);
        return text;
      } catch (error) {
        if (error instanceof PromptTooLong) throw new Unmendable("its code does not fit the model's context");
        if (!(error instanceof ModelUnavailable)) throw error;
        authors.outage = error.message;
        throw new Unmendable(NEEDS_MODEL);
      }
    }

    return async (ask) => {
      const name = "name" in ask ? ask.name : "";
      const forwarded = /^(\*|\.\.\.)/.test(name) && forwardingOf(unit, name);
      if (forwarded) return forwarded;
      const lent =
        isChecked && ask.about === "parameter" ? await lentEntries(name, unit, await shotsOf(), project) : [];
      const sure = lent[0]?.isSure && plainSentence(lent[0].text, unit);
      if (sure && !ungrounded(sure, { unit, shots: [], intent: "what" })) return sure;
      if (!served.has(unit.id) && served.size >= most) throw new Unmendable("it is past docs.maxUnits");

      const question = [unit.name, hashOf(unit), ask.about, name, ...(isChecked ? ["checked"] : [])];
      const key = digest(JSON.stringify(question)).slice(0, 12);
      const earlier = options.words?.[key];
      const said = earlier === undefined ? await fresh(ask, key) : earlier;
      const read = said && readSentence({ text: said, cutOff: false }, ask, unit);
      const text = read && "text" in read && (!isChecked || isBacked(read.text, unit, ask, lent)) ? read.text : null;
      const recorded = said === CUT_OFF ? cutOffKey(key) : key;
      authors.words[recorded] = text;
      const words = text ?? derivedWords(unit, ask) ?? (isChecked ? byRule(unit, ask) : undefined);
      // A function that was refused before costs nothing now, and must not keep others waiting for ever.
      if (!words && options.words?.[recorded] !== undefined) served.delete(unit.id);
      else served.add(unit.id);
      const theirs = `the model's words for ${name ? code(name) : `its ${ask.about}`}`;
      if (!words) throw new Unmendable(isChecked ? `nothing backs ${theirs}` : `${theirs} failed the checks`);
      answers.push({ ...ask, text: words });
      return words;
    };
  }
  return authors;
}
