import type { Cache } from "../cache/store.js";
import { withAnswerCache } from "../models/answer-cache.js";
import { type Model, ModelUnavailable } from "../models/model.js";

/** The model, opened only if a function needs it. Once it has failed it answers nothing, and the search goes on. */
export interface LazyModel {
  open(): Promise<Model | undefined>;
  spentMs(): number;
  close(): Promise<void>;
}

export function lazyModel(
  { openModel, cache }: { openModel: (() => Promise<Model>) | null; cache: Cache },
  warnings: string[],
): LazyModel {
  let model: Model | undefined;
  let [failed, spent] = [openModel === null, 0];
  async function guarded<T>(work: () => Promise<T | undefined>): Promise<T | undefined> {
    const start = Date.now();
    try {
      return failed ? undefined : await work();
    } catch (error) {
      if (!(error instanceof ModelUnavailable)) throw error;
      failed = true;
      warnings.push(`The model wrote no more examples: ${error.message}`);
      return undefined;
    } finally {
      spent += Date.now() - start;
    }
  }
  return {
    open: () =>
      guarded(async () => {
        model ??= await openModel?.();
        const cached = model && withAnswerCache(model, cache);
        const answer: Model["answer"] = async (...question) =>
          (await guarded(async () => cached?.answer(...question))) ?? { text: "", cutOff: false };
        return cached && { ...cached, answer };
      }),
    spentMs: () => spent,
    close: async () => model?.close(),
  };
}
