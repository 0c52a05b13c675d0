import { isUtf8 } from "node:buffer";
import { parse as parseYaml } from "yaml";
import { type Difference, resultValue, SAME } from "../result.js";
import { type Load, readTable } from "../tables/read.js";
import { UnreadableTable } from "../tables/table.js";
import { isSpelt, STATISTICS, wordsIn } from "../vocabulary.js";
import { isFigure, isTable } from "../which.js";
import { compareFigures } from "./figures.js";
import { compareLines } from "./lines.js";
import { distance, isClose } from "./numbers.js";
import { coarseValue, type Rules } from "./rules.js";
import { compareTables } from "./tables.js";

const MOST = { textBytes: 2_000_000, metricBytes: 200_000, metrics: 100 };

/** The leaves of a JSON or YAML mapping, by their keys. A list is one leaf, since it may hold records. */
function leavesIn(content: Buffer): Map<string, unknown> | undefined {
  const leaves = new Map<string, unknown>();
  function visit(value: unknown, key: string): void {
    if (typeof value !== "object" || value === null) leaves.set(key, value);
    else if (Array.isArray(value)) leaves.set(key, JSON.stringify(value));
    else for (const [name, inner] of Object.entries(value)) visit(inner, key ? `${key}.${name}` : name);
  }
  try {
    visit(
      content.length <= MOST.metricBytes ? parseYaml(new TextDecoder().decode(content), { logLevel: "error" }) : "",
      "",
    );
  } catch {
    return undefined;
  }
  return leaves.has("") || leaves.size > MOST.metrics ? undefined : leaves;
}

function compareMetrics(
  olds: Map<string, unknown>,
  news: Map<string, unknown>,
  rules: Rules,
  isFew: boolean,
): Difference {
  const moved = [...new Set([...news.keys(), ...olds.keys()])].flatMap((key) => {
    const [a, b] = [olds.get(key), news.get(key)];
    return a === b || (typeof a === "number" && typeof b === "number" && isClose(a, b, rules.tolerance))
      ? []
      : { key, a, b };
  });
  if (moved.length === 0) return { ...SAME, kind: "metric" };
  const values = moved.flatMap(({ key, a, b }) => {
    const [before, after] = [a, b].map((value) => (typeof value === "number" && Number.isFinite(value) ? value : null));
    const value = resultValue("", key, before, after);
    if ((before ?? after) === null) return [];
    if (rules.show === "values") return value;
    if (isFew || !isSpelt(key, rules.vocabulary)) return [];
    if (wordsIn(key).some((word) => STATISTICS.has(word))) return value;
    const isOfOne = /(^|[^a-z])(min|max|id)/i.test(key) || [a, b].some((one) => rules.isRecord(String(one)));
    return isOfOne ? [] : rules.isCoarse ? coarseValue(value) : value;
  });
  return {
    kind: "metric",
    status: olds.size === 0 ? "added" : news.size === 0 ? "removed" : "changed",
    values: values.sort((a, b) => distance(b.before, b.after) - distance(a.before, a.after)),
    notes: values.length === 0 ? [{ type: "withheld" }] : [],
  };
}

/** Two versions of a file that an analysis made, by the best way for its kind. `isFew`: it comes from under ten rows. */
export async function compareFiles(
  path: string,
  sides: (Load | undefined)[],
  rules: Rules,
  isFew = false,
): Promise<Difference> {
  const status = !sides[0] ? "added" : sides[1] ? "changed" : "removed";
  if (isTable(path)) {
    try {
      const [old, current] = [
        sides[0] && (await readTable(path, sides[0])),
        sides[1] && (await readTable(path, sides[1])),
      ];
      return { ...(await compareTables(old, current, rules, isFew)), kind: "table" };
    } catch (error) {
      if (!(error instanceof UnreadableTable)) throw error;
      return { kind: "table", status, values: [], notes: [{ type: "unread", reason: error.message }] };
    }
  }
  const [before, after] = [await sides[0]?.(), await sides[1]?.()];
  if (isFigure(path)) return { ...(await compareFigures(path, before, after, rules)), kind: "figure" };
  if (/\.(json|ya?ml)$/i.test(path)) {
    const [olds, news] = [before, after].map((content) => (content ? leavesIn(content) : new Map()));
    if (olds && news) return compareMetrics(olds, news, rules, isFew);
  }
  const isText = (content: Buffer | undefined): boolean =>
    !content || (content.length <= MOST.textBytes && isUtf8(content) && !content.includes(0));
  if (!isText(before) || !isText(after)) return { kind: "table", status, values: [], notes: [] };
  const [old, current] = [before, after].map((content) => content && { text: content.toString(), isFew });
  return { ...compareLines(old, current, rules), kind: "printed" };
}
