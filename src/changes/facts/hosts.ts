import { statementsOf } from "../../languages/files.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import type { Syntax } from "../../languages/syntax.js";
import type { Block, Node } from "../../program/tree.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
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
}

interface Move {
  host: Match;
  /** The statement at the top level, and in the function. */
  outer: Syntax;
  inner: Syntax;
}

const QUOTE_LENGTH = 50;

const bodyOf = ({ syntax }: Unit): Syntax[] => {
  const definition = syntax.type === "function" ? syntax : syntax.children.find(({ type }) => type === "function");
  return definition?.children.find(({ type }) => type === "block")?.children ?? [];
};

/** `script` is the version that lacks these functions, and `other` the one that has them. */
function movesInto(hosts: Match[], script: ParsedFile, other: ParsedFile): Move[] {
  const left = groupBy(statementsOf(script), ({ shape }) => shape);
  for (const { shape } of statementsOf(other)) left.get(shape)?.pop();
  return hosts.flatMap((host) =>
    bodyOf(host.unit).flatMap((inner) => {
      const outer = left.get(inner.shape)?.shift();
      return outer ? { host, outer, inner } : [];
    }),
  );
}

export function hostingFinder({ changes, pairs }: Pick<Scene, "changes" | "pairs">): (match: Match) => Hosting {
  const functions = groupBy(
    changes.filter(({ before, after, unit }) => !(before && after) && unit.form === "function" && !unit.owner),
    ({ unit }) => unit.file,
  );
  const byHost = new Map<Match, Move[]>();
  const byStatement = new Map<Syntax, Move>();
  for (const { before, after } of pairs) {
    if (!before || !after) continue;
    for (const [script, other] of [
      [before, after],
      [after, before],
    ] as const) {
      const hosts = functions.get(other);
      const moves = hosts ? movesInto(hosts, script, other) : [];
      for (const [host, own] of groupBy(moves, (move) => move.host)) byHost.set(host, own);
      for (const move of moves) byStatement.set(move.outer, move);
    }
  }

  return (match) => {
    const { before, after, unit, status } = match;
    const hosted = status === "added" ? (byHost.get(match) ?? []) : [];
    // A function that is mostly new is told by what it does.
    const isHost = hosted.length > 0 && hosted.length * 2 >= bodyOf(unit).length;
    const sides = [before, after].map((one) =>
      one?.form === "statements" ? one.syntax.children.flatMap((child) => byStatement.get(child) ?? []) : [],
    );
    const moved = isHost ? [[], hosted.map(({ inner }) => inner)] : sides.map((own) => own.map(({ outer }) => outer));
    const facts = sides.flatMap((own, side) =>
      [...groupBy(own, ({ host }) => host)].map(
        ([host, [first, ...more]]): Fact => ({
          type: "hosted",
          subject: host.unit.name,
          isInto: side === 0,
          code: shorten(textOf((side ? after : before) as Unit, (first as Move).outer), QUOTE_LENGTH),
          more: more.length,
        }),
      ),
    );
    const without = (block: Block, side: 0 | 1): Block => {
      const ends = new Set(moved[side]?.map(({ end }) => end));
      return { ...block, statements: block.statements.filter(({ end }) => !ends.has(end)) };
    };
    return {
      facts: isHost ? [{ type: "hosts", statements: hosted.length }] : facts,
      isWhole:
        isHost || (!(before && after) && facts.length > 0 && sides.flat().length === unit.syntax.children.length),
      rest(tree, side) {
        if (!moved[side]?.length) return tree;
        if (tree.kind === "function") return { ...tree, body: without(tree.body, side) };
        return tree.kind === "block" ? without(tree, side) : tree;
      },
    };
  };
}
