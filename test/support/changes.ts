import { openCache } from "../../src/cache/store.js";
import { configSchema } from "../../src/config/schema.js";
import { documentOf } from "../../src/languages/document.js";
import { parseDocument } from "../../src/languages/units.js";
import { completeReview } from "../../src/review/pipeline.js";
import { temporaryFolder, temporaryRepository } from "./repository.js";

export async function parse(path, text) {
  return (await parseDocument(documentOf(path, text)))[0];
}

/**
 * Commits both sets of files to a real repository, and gives the pipeline's options for the second commit. A scripted
 * model's words are shown as they are, unless the config says otherwise.
 */
export function requestOf(before, after, { config = {}, model = null, ...options }: any = {}) {
  const repository = temporaryRepository();
  return {
    repo: repository.dir,
    base: repository.commit(before),
    head: repository.commit(after),
    config: configSchema.parse({ ...(model && { prose: "free" }), ...config }),
    cache: openCache({ root: temporaryFolder(), repository: "test" }),
    openModel: model && (async () => model),
    ...options,
  };
}

export function reviewOf(before, after, options = {}) {
  return completeReview(requestOf(before, after, options));
}

/** The changes that one edit to one file makes. */
export async function changesOf(path, before, after) {
  return (await reviewOf({ [path]: before }, { [path]: after })).changes;
}

export function shownFacts(change) {
  return change.facts.filter((fact) => !fact.minor).map((fact) => fact.text);
}

/** A model for injecting faults. Each reply is text, an answer or an error; the last one repeats. */
export function scriptedModel(replies, contextTokens = 8192) {
  const prompts = [];
  return {
    name: "scripted",
    digest: "scripted",
    contextTokens,
    prompts,
    countTokens: (text) => Math.ceil(text.length / 3),
    close: async () => {},
    async answer(messages) {
      const reply = replies[Math.min(prompts.push(messages), replies.length) - 1];
      if (reply instanceof Error) throw reply;
      return typeof reply === "string" ? { text: reply, cutOff: false } : reply;
    },
  };
}
