import type { Question } from "../explain/question.js";
import { gitOrNull } from "../git/run.js";
import type { Snapshot } from "../git/snapshot.js";
import { type ShotOptions, shotFinder } from "../shots/index.js";
import { classifierFor } from "../sources/classify.js";
import { readSources, withCode } from "../sources/read.js";
import { compare } from "./comparison.js";
import { isTold, place } from "./placement.js";
import { grounded, groundStanding, questionOf, surroundingsOf } from "./questions.js";

const MOST_COMMITS = 100;
/** So that one sweeping commit does not fill the sample. */
const MOST_OF_A_COMMIT = 5;

async function edited(repo: string, most: number, options: ShotOptions): Promise<Question[]> {
  const { config } = options;
  const log = await gitOrNull(repo, ["rev-list", "--parents", "--no-merges", `--max-count=${MOST_COMMITS}`, "HEAD"]);
  const questions: Question[] = [];
  for (const [head, base] of (log ?? "").split("\n").map((line) => line.split(" "))) {
    if (!head || !base || questions.length >= most) break;
    const comparison = await compare({ repo, base, head, config });
    const { changes, baseFiles, classifier } = comparison;
    const findShots = shotFinder(baseFiles, { ...options, classifier });
    const around = surroundingsOf(comparison, config);
    const functions = place(changes, new Map(), config.maxComments)
      .filter((placed) => isTold(placed) && placed.explainable)
      .filter(({ change }) => change.before && change.unit.form === "function");
    for (const { change } of functions.slice(0, MOST_OF_A_COMMIT)) {
      const shots = await findShots(change.unit, change.before);
      questions.push(await grounded(questionOf(change, shots, config.shots), shots, config, around));
    }
  }
  return questions.slice(0, most);
}

async function standing(snapshot: Snapshot, most: number, options: ShotOptions): Promise<Question[]> {
  const classifier = await classifierFor(snapshot, options.config);
  const findShots = shotFinder(snapshot, { ...options, classifier });
  const entries = await withCode(snapshot, [...snapshot.entries.values()]);
  const questions: Question[] = [];
  for await (const reading of readSources(
    snapshot,
    entries.filter(({ path }) => !classifier.silenced(path) && !classifier.isTest(path)),
  )) {
    const units = "files" in reading ? reading.files.flatMap((file) => file.units) : [];
    for (const unit of units.filter(({ form }) => form === "function").slice(0, most - questions.length))
      questions.push({ unit, shots: await findShots(unit, unit), intent: "what" });
    if (questions.length >= most) break;
  }
  await groundStanding(questions, snapshot, classifier, options.config);
  return questions;
}

/** What reviews of the latest commits would ask about modified functions. With none, the functions as they stand. */
export async function recentQuestions(
  { repo, snapshot }: { repo: string | null; snapshot: Snapshot },
  most: number,
  given: ShotOptions,
): Promise<Question[]> {
  const options: ShotOptions = { ...given, config: { ...given.config, prose: "checked" } };
  const questions = repo ? await edited(repo, most, options) : [];
  return questions.length > 0 ? questions : standing(snapshot, most, options);
}
