import type { Node } from "../../program/tree.js";
import { groupBy } from "../../sets.js";
import type { Pair } from "../diff/edit.js";
import type { Crossing } from "./fact.js";

/** Each search takes all the statements, so only so many moves in one unit say what they passed. */
export const MOST_CROSSINGS = 10;

/** The nearest of the nodes that stand once in both lists, and that the `moved` one has passed. */
export function crossedBy(
  moved: Pair<Node | undefined>,
  [olds, news]: Pair<Node[]>,
  shapeOf: (node: Node) => string,
  textOf: (node: Node) => string,
): Crossing | undefined {
  const [from, to] = [olds.indexOf(moved[0] as Node), news.indexOf(moved[1] as Node)];
  if (from < 0 || to < 0) return undefined;
  const [places, twins] = [groupBy([...olds.entries()], ([, node]) => shapeOf(node)), groupBy(news, shapeOf)];
  const isCrossed = (node: Node, wasLater: boolean): boolean => {
    const [place, rival] = places.get(shapeOf(node)) ?? [];
    return place !== undefined && !rival && twins.get(shapeOf(node))?.length === 1 && place[0] < from === wasLater;
  };
  const earlier = news.slice(0, to).findLast((node) => isCrossed(node, false));
  const crossed = earlier ?? news.slice(to + 1).find((node) => isCrossed(node, true));
  return crossed && { code: textOf(crossed), isLater: crossed === earlier };
}
