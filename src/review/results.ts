import { posix } from "node:path";
import { isBreakage } from "../changes/facts/kinds.js";
import type { Config } from "../config/schema.js";
import type { AnalysisOptions, Ran } from "../results/analysis.js";
import { isChange, type ResultItem, type Results } from "../results/result.js";
import { committedPaths, OF_RESULTS } from "../results/which.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import { distinct } from "../sets.js";
import { code, list } from "../text.js";
import { rowsOf } from "../wording/results.js";
import { type CauseNamer, committedHeadline, runHeadline } from "../wording/verdict.js";
import type { Comparison } from "./comparison.js";
import { isTold } from "./placement.js";
import { type Change, nameOf, type Report } from "./report.js";

// How results enter a review: their layers, the gist, and the comments of the edits that caused them.

interface LayerOptions extends Pick<AnalysisOptions, "cache" | "progress"> {
  config: Config;
  examples?: SandboxSettings;
  fromFork?: boolean;
}

const MOST_ROWS = 4;

export async function committedLayer(
  comparison: Comparison,
  { config, examples }: LayerOptions,
): Promise<ResultItem[]> {
  const paths = committedPaths(comparison, comparison.classifier);
  if (paths.length === 0) return [];
  const { committedResults } = await import("../results/committed.js");
  return committedResults(comparison, paths, config.results, examples?.results?.keepsPictures === true);
}

/** What runs the analysis, or undefined if that is not asked for. */
export function analysisLayer(
  options: LayerOptions,
): ((comparison: Comparison, warnings: string[]) => Promise<Ran | undefined>) | undefined {
  const { examples: settings, config, fromFork } = options;
  const isAsked = settings?.results?.enabled ?? (settings?.results?.run?.length ? true : config.results.enabled);
  if (!settings || !isAsked) return undefined;
  return async (comparison, warnings) => {
    if (fromFork && !settings.runForks) {
      warnings.push(
        "The analysis was not run: a fork's code is run only where the operator allows it, with run-forks.",
      );
      return undefined;
    }
    const { resultsByRunning } = await import("../results/analysis.js");
    return resultsByRunning(comparison, { ...options, config: config.results, settings });
  };
}

export function causeNamerFor(changes: Change[]): CauseNamer {
  return (cause) => {
    const change = changes.find(({ id }) => id === cause);
    if (!change) return code(cause);
    const { head } = change.changedLines;
    const [first = change.startLine, last = first] = [head[0], head.at(-1)];
    // A block is reverted as a whole, so all its changed lines are named.
    const isOne = last - first < head.length || head.length === 0;
    const file = posix.basename(change.path);
    const place = change.cell
      ? `cell ${change.cell} of ${code(file)}`
      : code(`${file}:${first}${last > first ? `–${last}` : ""}`);
    if (change.status === "removed") return `removing ${code(nameOf(change))}`;
    return change.form === "statements" ? `the ${isOne ? "edit" : "edits"} at ${place}` : code(nameOf(change));
  };
}

/** With the results the same, only a breakage, a hazard or a change to what a function takes is still worth a comment. */
export function outlastsSameResults({ form, status, facts, examples }: Change): boolean {
  const matters =
    form === "statements" || status !== "modified" ? /^(hazard|risk)$/ : /^(hazard|risk|analysis|default|parameter)$/;
  return facts.some((fact) => isBreakage(fact) || matters.test(fact.kind)) || examples.some(({ differs }) => differs);
}

/** Puts each result under the edit that caused it. A run replaces the guess that an output is out of date. */
export function withResults(changes: Change[], results: Results | null): Change[] {
  const ran = results?.items.filter(({ source }) => source === "run") ?? [];
  if (ran.length === 0) return changes;
  const written = new Set(ran.flatMap(({ name, path, status }) => (name === path && status !== "failed" ? path : [])));
  return changes.map((change): Change => {
    const isOnlyKey = changes.every((other) => other === change || other.path !== change.path);
    const own = ran.filter(
      (item) =>
        isChange(item) && item.causes.some((cause) => cause === change.id || (cause === change.path && isOnlyKey)),
    );
    const rows = distinct(
      own.flatMap(rowsOf),
      ({ label, before, after }) => `${label.startsWith("Rows") ? "" : label} ${before} ${after}`,
    );
    const facts = change.facts.filter(
      (fact) => !(fact.type === "output" && fact.state === "stale" && written.has(fact.path)),
    );
    if (own.length > 0) {
      const placement = /^(summary|housekeeping)$/.test(change.placement)
        ? change.cell
          ? "summary"
          : "inline"
        : change.placement;
      return { ...change, facts, placement, chore: undefined, alters: rows.slice(0, MOST_ROWS) };
    }
    const isQuiet = results?.verdict === "same" && change.placement === "inline" && !outlastsSameResults(change);
    return { ...change, facts, placement: isQuiet ? "summary" : change.placement };
  });
}

/** The results lead, where a run gave them. That they are all the same is the whole review of a refactoring. */
export function gistWithResults({ results, changes, gist, inGist }: Report): Pick<Report, "gist" | "inGist"> {
  if (!results) return { gist, inGist };
  const told = changes.filter(isTold);
  const isQuiet = told.length === 0 && /^(Nothing to explain|No changed)/.test(gist);
  if (results.ran.length > 0) {
    const headline = runHeadline(results, causeNamerFor(changes));
    const isAll = isQuiet || (results.verdict === "same" && told.length > 0 && !told.some(outlastsSameResults));
    const cause = told.find(({ id }) => id === results.items.find(isChange)?.causes[0]);
    // The edits that matter are the one to blame, and those that break code.
    const breaking = told.filter(({ facts }) => facts.some(isBreakage)).map((change) => code(nameOf(change)));
    if (cause?.headline && breaking.length === 0) return { gist: `${headline} ${cause.headline}.`, inGist: [cause.id] };
    if (cause && breaking.length > 0)
      return { gist: `${headline} The change to ${list(breaking, 3)} breaks code.`, inGist: [] };
    return isAll ? { gist: headline, inGist: [] } : { gist: `${headline} ${gist}`, inGist };
  }
  const isOutput = ({ path, kind, cell }: ResultItem): boolean =>
    kind !== "figure" &&
    (isQuiet ||
      !!cell ||
      kind === "metric" ||
      OF_RESULTS.test(path) ||
      changes.some(({ affects }) => affects.includes(path)));
  const first = results.items.find((item) => item.status === "changed" && item.values.length > 0 && isOutput(item));
  if (!first) return { gist, inGist };
  const leads = first.kind !== "table" || first.notes.some(({ type }) => type === "sign");
  const parts = isQuiet
    ? [committedHeadline(first)]
    : leads
      ? [committedHeadline(first), gist]
      : [gist, committedHeadline(first)];
  return { gist: parts.join(" "), inGist };
}
