import { namesIn } from "../../languages/examples.js";
import { type Model, PromptTooLong } from "../../models/model.js";
import { distinct } from "../../sets.js";
import { editedPaths } from "../places.js";
import { type Side, type Subject, usersOf } from "../subject.js";
import { type TracedCallers, tracedCallersOf } from "../traced.js";
import { type Candidate, keyOf } from "./candidate.js";
import { codeBlocksIn } from "./mine.js";
import { ANSWER_TOKENS, promptOf, repairOf } from "./prompt.js";
import { sightingsIn } from "./sightings.js";
import { compacted, parseSnippet, type Snippet } from "./snippet.js";

const MOST_CANDIDATES = 6;

/** A conversation with the model about one function. */
export interface Writer {
  first(): Promise<Candidate[]>;
  /** Asks once more, with the error that one of its calls gave. */
  repair(failed: Candidate, error: string): Promise<Candidate[]>;
}

export async function writerFor(
  subject: Subject,
  { mined, head, traced }: { mined: Candidate[]; head: Side; traced: TracedCallers },
  model: Model,
): Promise<Writer> {
  const { unit } = subject;
  const mustRun = editedPaths(subject, "after").flatMap(([node]) => (node && node !== unit.syntax ? [node.start] : []));
  const callers = [...(await tracedCallersOf(unit, traced, head.project)), ...(await usersOf(unit, head.project))];
  const messages = promptOf({ unit, callers, known: mined, mustRun }, model);

  async function answered(): Promise<Candidate[]> {
    try {
      const { text } = await model.answer([...messages], ANSWER_TOKENS);
      messages.push({ role: "assistant", content: text });
      return await candidatesIn(text, subject, mined, head);
    } catch (error) {
      if (error instanceof PromptTooLong) return [];
      throw error;
    }
  }
  return {
    first: answered,
    repair(failed, error) {
      messages.push(repairOf(failed, error, unit.file.language));
      return answered();
    },
  };
}

/** Takes the set-up and the calls out of an answer. The imports are ours, and assertions are dropped. */
export async function candidatesIn(
  answer: string,
  subject: Subject,
  mined: Candidate[],
  { paths }: Side,
): Promise<Candidate[]> {
  const { unit, entries } = subject;
  const { language, path } = unit.file;
  const { mining, importFor, forbidden } = language.examples;
  const blocks = codeBlocksIn(answer).map(({ code }) => code);
  const lines = mining.withoutPrompts(blocks.length > 0 ? blocks.join("\n") : answer).split("\n");
  let snippet: Snippet | undefined;
  // An answer that was cut off ends in half a statement.
  for (; !snippet && lines.length > 0; lines.pop()) snippet = await parseSnippet(language, lines.join("\n"));
  if (!snippet) return [];
  const { file } = snippet;
  const defined = new Set(unit.file.units.map(({ name }) => name));
  const statements = snippet.statements.filter(
    (statement) =>
      mining.importsIn(statement, file, paths).length === 0 &&
      !language.definitionsIn(statement, file.source).some(({ name }) => defined.has(name)),
  );

  const names = new Set(statements.flatMap(namesIn));
  const known = [
    ...unit.file.chunks
      .flatMap((chunk) => chunk.statements)
      .flatMap((node) => mining.importsIn(node, unit.file, paths).map(({ text }) => text)),
    ...mined.flatMap(({ imports }) => imports),
    ...[...defined].flatMap((name) => (names.has(name) && importFor(name, path, paths)) || []),
  ];
  const imports = [...new Set(known)].filter((line) => names.has(line.split(" ").at(-1) ?? "")).slice(0, 20);
  const quarry = { entries: new Set(entries.keys()), stateful: unit.owner !== undefined, paths };
  const found = sightingsIn({ given: [], pieces: [{ file, statements }] }, quarry)
    .filter(({ setup, call }) => !forbidden.test([...setup, call].join("\n")))
    .map(({ setup, call }) => compacted(language, { imports, setup, call, origin: "generated", source: null }));
  return distinct(
    (await Promise.all(found)).flatMap((candidate) => candidate ?? []),
    keyOf,
  ).slice(0, MOST_CANDIDATES);
}
