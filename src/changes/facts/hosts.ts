import { statementsOf } from "../../languages/files.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import type { Syntax } from "../../languages/syntax.js";
import type { Block, Node } from "../../program/tree.js";
import { holds } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Pair } from "../diff/edit.js";
import type { Match } from "../match.js";
import type { Scene } from "../scene.js";
import type { Fact } from "./fact.js";
import { textOf } from "./quote.js";

// A script's statements that moved into a new function of their file, such as `main()`, or out of one that is removed.

/** What a change has to do with such a move. */
export interface Hosting {
  facts: Fact[];
  /** It is a new or removed block that only moved, or a new function that is mostly code that did. */
  isWhole: boolean;
  /** One of its trees, without the statements that moved. */
  rest(tree: Node, side: 0 | 1): Node;
  /** For the one function that takes over from a script: that code as one unit, and both versions of it. */
  takeover?: { before: Unit; trees: Pair };
}

interface Move {
  host: Match;
  /** The statement at the top level, and in the function unless it was edited or dropped on the way. */
  outer: Syntax;
  inner?: Syntax;
}

const QUOTE_LENGTH = 50;

const bodyOf = ({ syntax }: Unit): Syntax[] => {
  const definition = syntax.type === "function" ? syntax : syntax.children.find(({ type }) => type === "function");
  return definition?.children.find(({ type }) => type === "block")?.children ?? [];
};

/** What a statement assigns or calls, which outlasts most edits to it. */
const headOf = ({ type, children }: Syntax): string => `${type} ${children[0]?.shape}`;

/** The top-level statements that only the first file has, by shape. */
function onlyIn(file: ParsedFile, other: ParsedFile): Map<string, Syntax[]> {
  const left = groupBy(statementsOf(file), ({ shape }) => shape);
  for (const { shape } of statementsOf(other)) left.get(shape)?.pop();
  return left;
}

/** `script` is the version that lacks these functions, and `other` the one that has them. */
function movesInto(hosts: Match[], script: ParsedFile, other: ParsedFile): Move[] {
  const left = onlyIn(script, other);
  return hosts.flatMap((host) =>
    bodyOf(host.unit).flatMap((inner) => {
      const outer = left.get(inner.shape)?.shift();
      return outer ? { host, outer, inner } : [];
    }),
  );
}

/** The other statements that a script loses where these moved, if one new function is mostly made of both kinds. */
function replacedBeside(moves: Move[], blocks: Match[], script: ParsedFile, other: ParsedFile): Move[] | undefined {
  const host = moves[0]?.host;
  if (host?.status !== "added" || moves.some((move) => move.host !== host)) return undefined;
  const moved = new Set(moves.map(({ outer }) => outer));
  const starts = [...moved].map(({ start }) => start).sort((a, b) => a - b);
  const span = { start: starts[0] ?? 0, end: starts.at(-1) ?? 0 };
  const gone = new Set([...onlyIn(script, other).values()].flat());
  const stillThere = new Set([...onlyIn(other, script).values()].flat().map(headOf));
  const body = bodyOf(host.unit);
  const heads = new Set(body.map(headOf));
  const replaced = blocks
    .flatMap(({ before }) => before?.syntax.children ?? [])
    .filter((one) => gone.has(one) && !moved.has(one) && !stillThere.has(headOf(one)))
    .filter((one) => holds(span, one) || heads.has(headOf(one)));
  const known = moves.length + replaced.filter((one) => heads.has(headOf(one))).length;
  return known * 2 >= body.length ? replaced.map((outer) => ({ host, outer })) : undefined;
}

/** The last expression of an R function is its result, which it was not at the top level. */
const asStatement = (node: Node): Node => (node.kind === "exit" && node.isImplicit && node.value) || node;

function takeoverOf(moves: Move[], blocks: Match[], { compared }: Pick<Scene, "compared">): Hosting["takeover"] {
  const children = moves.map(({ outer }) => outer).sort((a, b) => a.start - b.start);
  const ends = new Set(children.map(({ end }) => end));
  const statements = blocks
    .flatMap((block) => compared.get(block)?.before ?? [])
    .flatMap((tree) => (tree.kind === "block" ? tree.statements : []))
    .filter(({ end }) => ends.has(end))
    .sort((a, b) => a.start - b.start);
  const [block, tree] = [blocks[0]?.before, moves[0] && compared.get(moves[0].host)?.after];
  if (!block || tree?.kind !== "function" || statements.length < children.length) return undefined;
  // A function has to hand back the variable that the script only left behind.
  const handsBack = (node: Node): boolean =>
    node.kind === "exit" &&
    node.how === "return" &&
    node.value?.kind === "variable" &&
    !moves.some(({ inner }) => inner?.end === node.end);
  const span = { start: children[0]?.start ?? 0, end: children.at(-1)?.end ?? 0 };
  return {
    before: { ...block, syntax: { ...block.syntax, ...span, children } },
    trees: [
      { ...tree.body, ...span, statements },
      { ...tree.body, statements: tree.body.statements.filter((node) => !handsBack(node)).map(asStatement) },
    ],
  };
}

/** Its name stands nowhere else in its file. */
function isUnused(unit: Unit): boolean {
  const [{ text }, body] = [unit.file.source, bodyOf(unit)];
  const outside = text.slice(0, body[0]?.start) + text.slice(body.at(-1)?.end);
  return outside.indexOf(unit.name) === outside.lastIndexOf(unit.name);
}

function hostedFact(unit: Unit, host: Match, moves: Move[], isInto: boolean): Fact {
  const kept = moves.filter(({ inner }) => inner);
  const [first, ...more] = (kept.length > 0 ? kept : moves) as [Move, ...Move[]];
  return {
    type: "hosted",
    subject: host.unit.name,
    isInto,
    code: shorten(textOf(unit, first.outer), QUOTE_LENGTH),
    more: more.length,
    ...(kept.length === 0 && { isReplaced: true }),
  };
}

export function hostingFinder(scene: Pick<Scene, "changes" | "pairs" | "compared">): (match: Match) => Hosting {
  const functions = groupBy(
    scene.changes.filter(({ before, after, unit }) => !(before && after) && unit.form === "function" && !unit.owner),
    ({ unit }) => unit.file,
  );
  const blocksIn = groupBy(scene.changes, ({ before }) => (before?.form === "statements" ? before.file : undefined));
  const byHost = new Map<Match, Move[]>();
  const byStatement = new Map<Syntax, Move>();
  const takeovers = new Map<Match | undefined, Hosting["takeover"]>();
  for (const { before, after } of scene.pairs) {
    if (!before || !after) continue;
    for (const [script, other] of [
      [before, after],
      [after, before],
    ] as const) {
      const [hosts, blocks = []] = [functions.get(other), blocksIn.get(script)];
      const moves = hosts ? movesInto(hosts, script, other) : [];
      const replaced = replacedBeside(moves, blocks, script, other);
      const takeover = replaced && takeoverOf([...moves, ...replaced], blocks, scene);
      if (takeover) takeovers.set(moves[0]?.host, takeover);
      for (const [host, own] of groupBy(moves, (move) => move.host)) byHost.set(host, own);
      for (const move of takeover ? [...moves, ...replaced] : moves) byStatement.set(move.outer, move);
    }
  }

  return (match) => {
    const { before, after, unit, status } = match;
    const hosted = status === "added" ? (byHost.get(match) ?? []) : [];
    const takeover = takeovers.get(match);
    // A function that is mostly new is told by what it does.
    const isHost = takeover !== undefined || (hosted.length > 0 && hosted.length * 2 >= bodyOf(unit).length);
    const sides = [before, after].map((one) =>
      one?.form === "statements" ? one.syntax.children.flatMap((child) => byStatement.get(child) ?? []) : [],
    );
    const moved = isHost
      ? [[], hosted.flatMap(({ inner }) => inner ?? [])]
      : sides.map((own) => own.map(({ outer }) => outer));
    const facts = sides.flatMap((own, side) =>
      [...groupBy(own, ({ host }) => host)].map(([host, moves]) =>
        hostedFact((side ? after : before) as Unit, host, moves, side === 0),
      ),
    );
    const without = (block: Block, side: 0 | 1): Block => {
      const ends = new Set(moved[side]?.map(({ end }) => end));
      return { ...block, statements: block.statements.filter(({ end }) => !ends.has(end)) };
    };
    return {
      facts: isHost ? [{ type: "hosts", statements: hosted.length, ...(isUnused(unit) && { isUnused: true }) }] : facts,
      isWhole:
        isHost || (!(before && after) && facts.length > 0 && sides.flat().length === unit.syntax.children.length),
      rest(tree, side) {
        if (!moved[side]?.length) return tree;
        if (tree.kind === "function") return { ...tree, body: without(tree.body, side) };
        return tree.kind === "block" ? without(tree, side) : tree;
      },
      takeover,
    };
  };
}
