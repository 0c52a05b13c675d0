import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { servicesFor } from "../api/options.js";
import { placeOf } from "../api/place.js";
import { loadConfig } from "../config/load.js";
import { systemCauseOf, UsageError } from "../errors.js";
import { type DataFile, dataCorpus, repositoryCorpora } from "../eval/corpus.js";
import { evaluate } from "../eval/index.js";
import { languages } from "../languages/index.js";
import type { LanguageName } from "../languages/language.js";
import { renderEvalMarkdown, renderEvalTerminal } from "../render/eval.js";
import { recentQuestions } from "../review/recent.js";
import type { Strategy } from "../shots/strategy.js";
import type { CommonOptions } from "./output.js";
import { print } from "./output.js";

export interface EvalFlags extends CommonOptions {
  data?: string;
  pool?: string;
  language?: LanguageName;
  strategies: Strategy[];
  against?: string[];
  shots?: number;
  limit: number;
}

const MOST_DATA_BYTES = 100_000_000;

async function dataFile(path: string): Promise<DataFile> {
  const unreadable = (error: unknown): never => {
    throw new UsageError(`${path} cannot be read (${systemCauseOf(error)}).`);
  };
  if ((await stat(path).catch(unreadable)).size > MOST_DATA_BYTES) {
    throw new UsageError(`${path} is larger than the limit of ${MOST_DATA_BYTES / 1e6} MB. Give a sample of its rows.`);
  }
  return { name: basename(path), text: new TextDecoder().decode(await readFile(path).catch(unreadable)) };
}

export async function runEval(flags: EvalFlags): Promise<void> {
  const { data, pool, limit } = flags;
  if (pool && !data) throw new UsageError("--pool holds the shots for a data set. Give --data too.");
  const { repo, root, snapshot } = await placeOf([], flags.repo);
  const saved = await loadConfig(snapshot);
  const config = { ...saved, shots: { ...saved.shots, k: flags.shots ?? saved.shots.k } };
  const services = { config, ...servicesFor(flags, root, config) };
  const rivals = (flags.against ?? []).map((model) => servicesFor({ ...flags, model }, root, config).openModel);
  const models = [services.openModel, ...rivals].filter((open) => open !== null);

  const language = languages.find(({ name }) => name === (flags.language ?? "python"));
  const found =
    data && language
      ? [await dataCorpus(language, await dataFile(data), pool ? await dataFile(pool) : undefined)]
      : await repositoryCorpora(snapshot, services);
  const corpora = found.filter((corpus) => !flags.language || corpus.language === language);
  if (corpora.length === 0) {
    throw new UsageError(
      "There is too little documented code here to score: it takes two functions or blocks. Give a data set with --data.",
    );
  }
  const recent = models.length > 0 && !data ? await recentQuestions({ repo, snapshot }, limit, services) : [];
  const questions = recent.filter(({ unit }) => !flags.language || unit.file.language === language);
  const report = await evaluate({ ...services, corpora, strategies: flags.strategies, models, limit, questions });
  print(report, flags.format, { text: renderEvalTerminal, markdown: renderEvalMarkdown });
  if (report.generation.length < models.length * flags.strategies.length) process.exitCode = 1;
}
