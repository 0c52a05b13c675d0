import { z } from "zod";
import type { Cache } from "../cache/store.js";
import { withReminder } from "../explain/prompt.js";
import { type Ask, type Author, type DocProject, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { hashOf } from "../languages/units.js";
import { type Model, ModelUnavailable, PromptTooLong } from "../models/model.js";
import type { ShotFinder } from "../shots/index.js";
import { code, digest } from "../text.js";
import { derivedWords, forwardingOf } from "./derived.js";
import { type Lesson, lessonsOf, listingOf, messagesFor } from "./prompt.js";
import { NEEDS_MODEL, type Words } from "./report.js";
import { readSentence } from "./sentence.js";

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
const outcomeSchema = z.string().max(1000).nullable();

export function authorsOf(options: AuthorOptions, project: DocProject, findShots: ShotFinder): Authors {
  const { cache, openModel, most = Number.POSITIVE_INFINITY } = options;
  let opening: Promise<Model> | undefined;
  const served = new Set<string>();
  const authors: Authors = {
    wordsFor,
    words: {},
    close: async () => (await opening?.catch(() => undefined))?.close(),
  };

  async function askModel(model: Model, unit: Unit, ask: Ask, lessons: Lesson[]): Promise<string | null> {
    const messages = messagesFor(lessons, ask);
    // A small model repeats itself, and takes another function's summary for this one's.
    const said = (ask.about === "summary" ? lessons : lessons.slice(-1)).flatMap(({ answers }) => answers);
    let problem: string | undefined;
    for (let attempt = 0; attempt < 2; attempt++) {
      const answer = await model.answer(problem ? withReminder(messages, problem) : messages, SENTENCE_TOKENS);
      const result = readSentence(answer, ask, unit);
      const isCopied = "text" in result && said.some(({ text }) => text === result.text);
      if ("text" in result && !isCopied) return result.text;
      problem = "problem" in result ? result.problem : "was about something else";
    }
    return null;
  }

  function wordsFor(unit: Unit): Author["words"] {
    const answers: Lesson["answers"] = [];
    let lessons: Promise<Lesson[]> | undefined;

    /** Kept by the code alone, so that new shots do not have the same question asked again. */
    async function fresh(ask: Ask, key: string): Promise<string | null> {
      if (!openModel || authors.outage) throw new Unmendable(NEEDS_MODEL);
      try {
        opening ??= openModel();
        const model = await opening;
        authors.model = model.name;
        const kept = await cache.get("docs", model.digest + key, outcomeSchema);
        if (kept !== undefined) return kept;
        const listing = listingOf(unit, model);
        lessons ??= findShots(unit, unit).then((shots) => lessonsOf(shots, unit, project));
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
      if (!served.has(unit.id) && served.size >= most) throw new Unmendable("it is past docs.maxUnits");

      const key = digest(JSON.stringify([unit.name, hashOf(unit), ask.about, name])).slice(0, 12);
      const earlier = options.words?.[key];
      const said = earlier === undefined ? await fresh(ask, key) : earlier;
      const checked = said && readSentence({ text: said, cutOff: false }, ask, unit);
      const text = checked && "text" in checked ? checked.text : null;
      authors.words[key] = text;
      const words = text ?? derivedWords(unit, ask);
      // A function that was refused before costs nothing now, and must not keep others waiting for ever.
      if (!words && earlier !== undefined) served.delete(unit.id);
      else served.add(unit.id);
      if (!words)
        throw new Unmendable(`the model's words for ${name ? code(name) : `its ${ask.about}`} failed the checks`);
      answers.push({ ...ask, text: words });
      return words;
    };
  }
  return authors;
}
