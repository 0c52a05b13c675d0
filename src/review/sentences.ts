import { posix } from "node:path";
import type { UnitChange } from "../changes/index.js";
import { outlineOf } from "../changes/outline.js";
import { namesBoundBy } from "../changes/scene.js";
import type { Whole } from "../changes/wholes.js";
import { kindOf, type Unit } from "../languages/language.js";
import { treeOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import { code, count } from "../text.js";
import { deedsClause } from "../wording/deeds.js";
import { headlineOf, type Sentence, sentenceOfEdit, sentenceOfWhole, sentenceText } from "../wording/sentence.js";
import { isTold, type Placed } from "./placement.js";
import { type Change, nameOf, type WholeChange } from "./report.js";

function sentenceOf({ status, unit, facts, outline }: UnitChange): Sentence {
  if (outline) return sentenceOfWhole(outline, facts);
  if (status === "removed" && unit.form !== "statements") return { clauses: ["is removed"], said: new Set() };
  return facts.length > 0 ? sentenceOfEdit(facts) : { clauses: ["is edited"], said: new Set() };
}

/** A change's sentence, and its facts with a mark on those that this tells. */
export function wordsFor(placed: Placed): Pick<Change, "sentence" | "headline" | "facts"> {
  const { change, swap } = placed;
  const { facts, title, unit, status } = change;
  if (!isTold(placed)) return { sentence: null, headline: null, facts };
  if (swap) {
    const verb = swap.isRename ? "is renamed" : "is replaced by";
    const headline = `${code(swap.before)} ${verb} ${code(swap.after)} (${count(swap.places, "place")})`;
    const isEdit = ({ kind }: { kind: string }): boolean => !/^(interface|risk|hazard|output)$/.test(kind);
    return {
      sentence: `${headline}.`,
      headline,
      facts: facts.map((fact) => (isEdit(fact) ? { ...fact, said: true } : fact)),
    };
  }
  const { clauses, said } = sentenceOf(change);
  const [first = ""] = clauses;
  const name = code(nameOf({ name: title, kind: kindOf(unit) }));
  const file = code(posix.basename(unit.file.path));
  // A block that assigns nothing goes by a call, which makes a poor subject.
  const isNameless = unit.form === "statements" && !unit.isNamed && !namesBoundBy(unit).includes(title);
  const subject =
    status !== "added"
      ? isNameless
        ? file
        : name
      : unit.form === "statements"
        ? `New code in ${file}`
        : `New ${name}`;
  return {
    sentence: sentenceText(clauses),
    headline:
      status === "added" && !/^[a-z]/.test(first)
        ? `${name} is new`
        : headlineOf(subject, change.outline ? [first] : clauses),
    facts: facts.map((fact) => (said.has(fact) ? { ...fact, said: true } : fact)),
  };
}

/** What code does, as it stands. */
export function descriptionOf(unit: Unit): string | null {
  const outline = outlineOf(unit, treeOf(unit, NO_PROJECT));
  return outline.deeds.length > 0 || outline.purpose ? sentenceText(sentenceOfWhole(outline, []).clauses) : null;
}

export function wholeEntries(wholes: Whole[], changes: Change[]): WholeChange[] {
  const byId = new Map(changes.map((change) => [change.id, change]));
  return wholes.flatMap(({ scope, isAdded, ids, outline }) => {
    const first = byId.get(ids[0] ?? "");
    if (!first) return [];
    const place = { file: code(first.path), cell: String(first.cell), chunk: `at line ${first.startLine}` }[scope];
    const clause = deedsClause(outline.deeds);
    const headline = isAdded
      ? `New ${scope} ${place} ${clause}`.trim()
      : `${scope === "file" ? "" : scope === "cell" ? "Cell " : "The chunk "}${place} is deleted`;
    const sentence = isAdded || !clause ? `${headline}.` : `${headline}, with the code that ${clause}.`;
    return { scope, ids, sentence, headline };
  });
}
