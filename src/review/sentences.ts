import { posix } from "node:path";
import type { Fact } from "../changes/facts/fact.js";
import { isOfImport } from "../changes/facts/kinds.js";
import type { UnitChange } from "../changes/index.js";
import { headingOf, type Outline, outlineOf } from "../changes/outline.js";
import type { Remark } from "../changes/remarks.js";
import type { Whole } from "../changes/wholes.js";
import { parameterNames } from "../docstrings/renames.js";
import { kindOf, type Unit } from "../languages/language.js";
import { treeOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import { namesBoundBy } from "../program/summary.js";
import { code, count, list } from "../text.js";
import { deedsClause } from "../wording/deeds.js";
import { headlineOf, type Sentence, sentenceOfEdit, sentenceOfWhole, sentenceText } from "../wording/sentence.js";
import { isConsequence, isEcho } from "../wording/weights.js";
import { isTold, type Placed } from "./placement.js";
import { type Change, nameOf, type Trait, type WholeChange } from "./report.js";

const MOST_PARAMETERS = 4;
const MOST_MEMBERS = 2;

/** It is new code, and more than an import that alters old code. */
function isNewCode({ status, unit, facts }: UnitChange): boolean {
  return status === "added" && !(unit.form === "statements" && facts.some(isOfImport));
}

function sentenceOf(change: UnitChange): Sentence {
  const { status, unit, facts, outline } = change;
  if (outline && isNewCode(change)) return sentenceOfWhole(outline, facts);
  if (status === "removed" && unit.form !== "statements") return { clauses: ["is removed"], said: new Set() };
  return facts.length > 0 ? sentenceOfEdit(facts) : { clauses: ["is edited"], said: new Set() };
}

const labelOf = ({ title, unit }: UnitChange): string => code(nameOf({ name: title, kind: kindOf(unit) }));
const fileOf = ({ path }: { path: string }): string => code(posix.basename(path));

/** A block's variable is the subject only of what happens to that variable. */
function subjectOf(change: UnitChange, [first = ""]: string[], said: Set<Fact>): string {
  const { unit, title } = change;
  if (unit.form !== "statements" || unit.isNamed) return labelOf(change);
  const [main] = said;
  const isOfScript =
    (main?.type === "presence" && /^(statement|guarded|write|seed)$/.test(main.role)) ||
    /^(wrapped|replaced|statementMoved|exit|loads|origin)$/.test(main?.type ?? "") ||
    (/^[a-z]/.test(first) && first.includes(code(title)));
  if (main?.type === "members" && !main.callee && namesBoundBy(unit).includes(main.subject)) return code(main.subject);
  if (main?.type === "rewrite") return `A block of ${fileOf(unit.file)}`;
  // In a block with several variables, an edit may be to any of them.
  const isMixed = new Set(namesBoundBy(unit)).size > 1 && change.facts.filter(({ minor }) => !minor).length > 1;
  return isOfScript || (isMixed && !first.includes(code(title))) || !namesBoundBy(unit).includes(title)
    ? fileOf(unit.file)
    : labelOf(change);
}

function headlineOfNew(change: UnitChange, clauses: string[]): string {
  const { unit, outline } = change;
  const deed = clauses.find((clause) => /^[a-z]/.test(clause))?.replace(/^now /, "");
  const heading = headingOf(unit);
  if (unit.form === "statements" && !unit.isNamed)
    return `New code in ${fileOf(unit.file)}${heading ? ` (“${heading}”)` : ""} ${deed ?? `makes ${labelOf(change)}`}`;
  if (unit.form === "class" && !outline?.purpose)
    return `New class ${deed?.replace(/^defines /, "") ?? labelOf(change)}`;
  const parameters = unit.form === "function" ? parameterNames(unit).filter((name) => !/^(self|cls)$/.test(name)) : [];
  const shown = [...parameters.slice(0, MOST_PARAMETERS), ...(parameters.length > MOST_PARAMETERS ? ["…"] : [])];
  const label = shown.length > 0 ? code(`${change.title}(${shown.join(", ")})`) : labelOf(change);
  if (outline?.purpose)
    return `New ${label}${outline.isComment ? ", under the comment" : ":"} “${outline.purpose.replace(/\.$/, "")}”`;
  return deed ? `New ${label} ${deed}` : `${label} is new`;
}

function traitsOf({ unit, facts }: UnitChange, { purpose, deeds }: Outline): Trait[] {
  const traits: Record<Trait, boolean> = {
    described: Boolean(purpose ?? headingOf(unit)),
    checks: facts.some(({ type }) => type === "canRaise"),
    "sets columns": deeds.some(({ does }) => does === "sets column"),
  };
  return (Object.keys(traits) as Trait[]).filter((trait) => traits[trait]);
}

function remarkClause({ of, texts }: Remark): string {
  const source = of === "documentation" ? "documentation now says" : texts.length > 1 ? `${of}s say` : `${of} says`;
  return `Its ${source} ${list(texts.map((text) => `“${text}”`))}`;
}

/** A change's sentence, and its facts with a mark on those that this tells. */
export function wordsFor(placed: Placed): Pick<Change, "sentence" | "headline" | "facts" | "remark" | "traits"> {
  const { change, swap } = placed;
  const { facts } = change;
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
  const { remark } = change;
  const quoted = remark ? [remarkClause(remark)] : [];
  // Code that is only repeated says less than its authors' words do.
  const main = remark && [...said].every(isEcho) ? clauses.slice(0, 1) : clauses;
  const unsaid = facts.filter((fact) => !fact.minor && !said.has(fact) && !isConsequence(fact)).length;
  const more = unsaid > 1 ? ` (and ${unsaid} more edits)` : "";
  const edit = (): string => [headlineOf(subjectOf(change, clauses, said), main) + more, ...quoted].join(". ");
  return {
    sentence: sentenceText([...clauses, ...quoted]),
    headline: isNewCode(change) ? headlineOfNew(change, clauses) : edit(),
    ...(remark && { remark }),
    ...(change.outline && { traits: traitsOf(change, change.outline) }),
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
  return wholes.flatMap(({ scope, heading, isAdded, ids, outline }) => {
    const first = byId.get(ids[0] ?? "");
    if (!first) return [];
    const place = {
      file: `file ${code(first.path)}`,
      cell: `cell ${first.cell}`,
      chunk: `chunk at line ${first.startLine}`,
      section: `code in ${fileOf(first)}`,
    }[scope];
    const clause = deedsClause(outline.deeds);
    const old = scope === "file" ? code(first.path) : scope === "cell" ? `Cell ${first.cell}` : `The ${place}`;
    const members = ids.flatMap((id) => byId.get(id) ?? []).filter(({ headline }) => headline);
    const documented = members.filter(({ form, traits }) => form !== "statements" && traits?.includes("described"));
    const told = documented.length > 0 ? documented : members.length <= MOST_MEMBERS ? members : [];
    if (isAdded && scope === "file" && outline.deeds.every(({ does }) => does === "defines") && told.length > 0) {
      const each = told.slice(0, MOST_MEMBERS).map(({ headline }) => headline?.replace(/^New (class )?/, ""));
      const more = members.length > each.length ? `. It defines ${members.length - each.length} more` : "";
      const headline = `New ${place}${heading ? ` (“${heading}”)` : ""}: ${each.join(". ")}${more}`;
      return { scope, ids, sentence: `${headline}.`, headline };
    }
    if (isAdded) {
      const headline = `New ${place}${heading ? ` (“${heading}”)` : ""} ${clause}`.trim();
      return { scope, ids, sentence: `${headline}.`, headline };
    }
    if (scope === "section") {
      const headline = `${fileOf(first)} loses ${clause ? `the code that ${clause}` : count(ids.length, "block")}`;
      return { scope, ids, sentence: `${headline}.`, headline };
    }
    const headline = `${old} is deleted`;
    return { scope, ids, sentence: clause ? `${headline}, with the code that ${clause}.` : `${headline}.`, headline };
  });
}
