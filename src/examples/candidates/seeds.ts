import type { Kind } from "../../languages/examples.js";
import { distinct, groupBy, interleaved } from "../../sets.js";
import type { Judged } from "../compare.js";
import { reachOf } from "../places.js";
import type { Subject } from "../subject.js";
import { type Candidate, isDirect, lengthOf } from "./candidate.js";
import { type Snippet, snippetOf } from "./snippet.js";

/** A candidate that ran, with what the run told of it. */
export interface Seed {
  candidate: Candidate;
  snippet: Snippet;
  /** One for each of `inputsOf`. */
  kinds: Kind[];
  result: Kind | undefined;
  /** The code that picks each function out of its result. */
  members: string[];
}

const MOST_SEEDS = 8;
/** The labels of a result's parts that are also code. */
const MEMBER = /^(\$[a-z][\w.]*|\['\w+'\])$/i;

/** Short calls that got into the function, as unlike each other as can be. */
export async function seedsAmong(runs: Judged[], subject: Subject): Promise<Seed[]> {
  const placesOf = ({ before, after }: Judged): string =>
    [before, after].map((reply) => reachOf(subject, reply?.marks ?? []).places).join(";");
  const rank = (run: Judged): number =>
    lengthOf(run.candidate) +
    (isDirect(run.candidate, subject) ? 0 : 300) +
    60 * (run.candidate.distance ?? 0) +
    (run.verdict ? 0 : 200) +
    (run.after.error ? 400 : 0) +
    (run.after.kind === "function" ? 40 : 0);
  const usable = runs
    .filter(({ before, after }) =>
      [before, after].some(
        (reply) => reply && !reply.foreign && (reachOf(subject, reply.marks).entered || reply.kind === "function"),
      ),
    )
    .filter(({ before, after, verdict }) => !before?.stopped && !after.stopped && (verdict || !after.error))
    .sort((a, b) => rank(a) - rank(b));
  const shapeOf = ({ candidate, after }: Judged): string =>
    [candidate.call.match(/[\w.]+(?=\(| ?=)/g), after.inputs].join();
  const direct = usable.filter(({ candidate, verdict }) => verdict && isDirect(candidate, subject));
  const byPlaces = [
    ...groupBy(
      direct.length >= MOST_SEEDS / 2 ? usable.filter(({ candidate }) => isDirect(candidate, subject)) : usable,
      (run) => `${placesOf(run)} ${run.after.kind}`,
    ).values(),
  ];
  const chosen = [...new Set([...interleaved(byPlaces.map((same) => distinct(same, shapeOf))), ...usable])].slice(
    0,
    MOST_SEEDS,
  );
  const seeds: Seed[] = [];
  for (const { candidate, after } of chosen) {
    const snippet = await snippetOf(subject.unit.file.language, candidate);
    const members = after.parts.flatMap(([label, text]) =>
      text === "a function" && MEMBER.test(label) ? [label] : [],
    );
    const result = after.error ? undefined : after.kind;
    if (snippet) seeds.push({ candidate, snippet, kinds: after.inputs, result, members });
  }
  return seeds;
}
