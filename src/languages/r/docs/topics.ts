import { groupBy } from "../../../sets.js";
import { oncePerFile } from "../../files.js";
import type { ParsedFile, Unit } from "../../language.js";
import { lineAt } from "../../source.js";
import { assignedName, parametersOf } from "../../syntax.js";
import { type Block, blockAbove, entriesOf, valuesOf } from "./roxygen.js";

/** A roxygen block with what it stands above. */
export interface Member {
  file: ParsedFile;
  block: Block;
  /** Absent above `NULL`, an alias, or anything else that is no function written out. */
  unit: Unit | undefined;
  /** The name that the code assigns. */
  object: string | undefined;
  /** The help page that it goes on. */
  topic: string;
}

/** What all the blocks of one help page say together. */
export interface Topic {
  members: Member[];
  formals: Set<string>;
  /** Some function on the page has parameters that the code does not show. */
  isOpen: boolean;
  /** The parameters that it describes or inherits. Undefined where it takes text from out of sight. */
  described: Set<string> | undefined;
}

/** Tags that bring text from where we cannot look. */
const BRINGS_TEXT = /^(template|eval\w*|includeRmd|rawRd)$/;
const KNOWN = new WeakMap<ParsedFile, Member[]>();

export function firstWord(text: string | undefined): string | undefined {
  return text?.split(" ")[0]?.replaceAll("`", "");
}

/** The names that a block inherits parameters from. */
export function sourcesOf({ block }: Member): string[] {
  const whole = valuesOf(block, /^inherit$/).filter((value) => !/ (?!.*params)/.test(value));
  return [...valuesOf(block, /^inheritParams$/), ...whole].map((value) => firstWord(value) ?? "");
}

export function membersOf(file: ParsedFile): Member[] {
  const members =
    KNOWN.get(file) ??
    file.chunks.flatMap((chunk) => {
      const units = file.units.filter((unit) => unit.form === "function" && unit.chunk === chunk);
      const objects = new Map(chunk.statements.map((node) => [lineAt(file.source, node.start), assignedName(node)]));
      const byLine = new Map(units.toReversed().map((unit) => [unit.startLine, unit]));
      return [...new Set([...objects.keys(), ...byLine.keys()])].map((line): Member => {
        const block = blockAbove(file.source, line, chunk.startLine);
        const first = byLine.get(line);
        // The block above a class is the class's, even if a method starts on the same line.
        const unit = first?.owner && first.owner === objects.get(line) ? undefined : first;
        const object = unit?.name ?? objects.get(line);
        const named = valuesOf(block, /^(rdname|describeIn)$/)[0] ?? valuesOf(block, /^name$/)[0];
        const own = unit?.variant ? `${object} ${unit.variant}` : object;
        return { file, block, unit, object, topic: firstWord(named) ?? own ?? `${file.path}:${line}` };
      });
    });
  KNOWN.set(file, members);
  return members;
}

const pagesIn = oncePerFile((file) => {
  const members = membersOf(file);
  const byObject = new Map(members.map(({ object, topic }) => [object, topic]));
  return new Map(
    members.map(({ unit, topic, block }) => {
      const sources = valuesOf(block, /^inherit/).map((value) => firstWord(value) ?? "");
      return [unit, { own: topic, inherited: sources.flatMap((source) => [source, byObject.get(source) ?? source]) }];
    }),
  );
});

export function pagesOf(unit: Unit): { own: string; inherited: string[] } {
  return pagesIn(unit.file).get(unit) ?? { own: unit.id, inherited: [] };
}

export function topicsOf(files: ParsedFile[]): (member: Member) => Topic {
  const all = files.flatMap(membersOf).filter(({ block }) => block.tags.length > 0);
  const byTopic = groupBy(all, ({ topic }) => topic);
  const byObject = new Map(all.map(({ object, topic }) => [object, topic]));

  /** Null while it is being read, which ends a circle of inheritance. */
  const topics = new Map<string, Topic | null>();

  function topicNamed(name: string): Topic | null {
    if (!topics.has(name)) topics.set(name, null).set(name, read(name));
    return topics.get(name) ?? null;
  }

  function read(name: string): Topic {
    const members = byTopic.get(name) ?? [];
    const values = (tags: RegExp): string[] => members.flatMap(({ block }) => valuesOf(block, tags));
    const formals = new Set(
      members.flatMap(({ unit }) => (unit ? parametersOf(unit.syntax) : [])).map((one) => one.name),
    );
    const entries = members.flatMap(({ block }) => entriesOf(block, formals));
    const own = entries.flatMap(({ names }) => names.map((one) => one.name));
    const sources = members.flatMap(sourcesOf);
    const inherited = sources.map((source) => {
      const parent = byTopic.has(source) ? source : byObject.get(source);
      return parent === undefined ? undefined : topicNamed(parent)?.described;
    });
    // With only `@rdname`, the page's own block is out of sight.
    const hasHome = members.some(({ block }) => valuesOf(block, /^(|title)$/).length > 0) || sources.length > 0;
    const isKnown = hasHome && values(BRINGS_TEXT).length === 0 && !inherited.includes(undefined);
    const dots = values(/^inheritDotParams$/).length > 0 ? ["..."] : [];
    // roxygen2 lets `x` and `.x` stand for each other when it inherits.
    const spellings = inherited.flatMap((names) => [...(names ?? [])]).flatMap((one) => [one, `.${one}`, one.slice(1)]);
    return {
      members,
      formals,
      isOpen:
        !hasHome ||
        values(/^usage$/).some((usage) => usage !== "NULL") ||
        members.some(({ unit, object, block }) => !unit && object && !valuesOf(block, /^usage$/).includes("NULL")),
      described: isKnown ? new Set([...own, ...dots, ...spellings]) : undefined,
    };
  }
  return ({ topic }) => topicNamed(topic) ?? read(topic);
}
