import { parse } from "yaml";
import { z } from "zod";
import { tokensOf } from "../../languages/entities.js";
import { namesIn } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import { dottedName, nodesOf } from "../../languages/syntax.js";
import { codeOf } from "../../languages/units.js";
import { type Message, type Model, PromptTooLong } from "../../models/model.js";
import { readTemplate } from "../../package-files.js";
import { distinct, jaccard } from "../../sets.js";
import { shorten } from "../../text.js";
import { editedPaths } from "../places.js";
import { type Side, type Subject, usersOf } from "../subject.js";
import { type Candidate, keyOf, lengthOf } from "./candidate.js";
import { codeBlocksIn } from "./mine.js";
import { sightingsIn } from "./sightings.js";
import { compacted, parseSnippet, type Snippet } from "./snippet.js";

const exchange = z.object({ question: z.string(), answer: z.string() });
const TEXT = z
  .object({ system: z.string(), ask: z.string(), repair: z.string(), r: exchange, python: exchange })
  .parse(parse(readTemplate("prompts/examples.yml")));

const ANSWER_TOKENS = 160;
const MOST = { promptTokens: 1500, contextLines: 25, callers: 2, similar: 3, candidates: 6 };

/** A conversation with the model about one function. */
export interface Writer {
  first(): Promise<Candidate[]>;
  /** Asks once more, with the error that one of its calls gave. */
  repair(failed: Candidate, error: string): Promise<Candidate[]>;
}

/** The backward slice, the most needed first: the constructor, what sets the fields that it reads, its class, callers. */
async function contextOf(unit: Unit, { project }: Side): Promise<Unit[]> {
  const fieldsIn = (method: Unit, onlySet: boolean): string[] =>
    nodesOf(method.syntax).flatMap((node) => {
      const field = dottedName(onlySet ? (node.type === "assign" ? node.children[0] : undefined) : node);
      return field && /^(self|private)[.$]/.test(field) ? [field] : [];
    });
  const read = new Set(fieldsIn(unit, false));
  const siblings = unit.file.units.filter((other) => unit.owner && other.owner === unit.owner && other !== unit);
  return distinct(
    [
      ...unit.file.units.filter(({ form, name }) => form === "class" && name === unit.owner),
      ...siblings.filter(({ name }) => /\.(__init__|initialize)$/.test(name)),
      ...siblings.filter((method) => fieldsIn(method, true).some((field) => read.has(field))),
      ...(await usersOf(unit, project)).slice(0, MOST.callers),
    ],
    (other) => other,
  );
}

function mostSimilar(mined: Candidate[], unit: Unit): string[] {
  const own = tokensOf(unit);
  const score = (candidate: Candidate): number =>
    jaccard(own, new Set([...candidate.setup, candidate.call].join(" ").toLowerCase().split(/\W+/)));
  return mined
    .filter((candidate) => lengthOf(candidate) < 300)
    .toSorted((a, b) => score(b) - score(a))
    .slice(0, MOST.similar)
    .map(({ setup, call }) => [...setup, call].join("\n"));
}

export async function writerFor(subject: Subject, mined: Candidate[], head: Side, model: Model): Promise<Writer> {
  const { unit } = subject;
  const { language, source } = unit.file;
  const fenced = (code: string): string => `\`\`\`${language.name}\n${code}\n\`\`\``;
  const changed = editedPaths(subject, "after").flatMap(([node]) => (node && node !== unit.syntax ? [node.start] : []));
  const lines = [
    ...new Set(
      changed.map((start) =>
        source.text
          .slice(source.text.lastIndexOf("\n", start) + 1)
          .split("\n", 1)[0]
          ?.trim(),
      ),
    ),
  ];
  const ask = [
    `The function:\n${fenced(codeOf(unit).join("\n"))}`,
    ...(lines.length > 0 ? [`These lines must run:\n${fenced(lines.slice(0, 5).join("\n"))}`] : []),
    TEXT.ask.replace("NAME", () => language.calledAs(unit)),
  ];
  const similar = mostSimilar(mined, unit);
  const extras = [
    ...(similar.length > 0 ? [`Calls that work:\n${fenced(similar.join("\n"))}`] : []),
    ...(await contextOf(unit, head)).map(
      (other) => `Related code:\n${fenced(codeOf(other).slice(0, MOST.contextLines).join("\n"))}`,
    ),
  ];
  const opening: Message[] = [
    { role: "system", content: TEXT.system },
    { role: "user", content: TEXT[language.name].question },
    { role: "assistant", content: TEXT[language.name].answer },
  ];
  let room = Math.min(model.contextTokens - 3 * ANSWER_TOKENS, MOST.promptTokens);
  room -= model.countTokens([...opening.map(({ content }) => content), ...ask].join("\n"));
  const fitting = extras.filter((extra) => {
    const size = model.countTokens(extra);
    if (size <= room) room -= size;
    else return false;
    return true;
  });
  const messages: Message[] = [...opening, { role: "user", content: [...fitting.toReversed(), ...ask].join("\n\n") }];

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
      const content = `${fenced([...failed.setup, failed.call].join("\n"))}\n${shorten(error, 300)}\n${TEXT.repair}`;
      messages.push({ role: "user", content });
      return answered();
    },
  };
}

/** Takes the set-up and the calls out of an answer. The imports are ours, and assertions are dropped. */
async function candidatesIn(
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
  ).slice(0, MOST.candidates);
}
