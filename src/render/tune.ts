import { join } from "node:path";
import { code, count, percent } from "../text.js";
import { DATA_FILES, type DataSummary } from "../tune/data-files.js";
import type { Tuned, TuneReport } from "../tune/report.js";
import type { Scores, Tally } from "../tune/score.js";
import { prose } from "./escape.js";
import { penFor, type Terminal } from "./terminal.js";

const short = (commit: string): string => commit.slice(0, 7);

function dataLines({ commit, functions, dropped, edges, records, heldOut }: DataSummary): string[] {
  const flaws = Object.entries(dropped).filter(([, times]) => times > 0);
  const kept = flaws.reduce((left, [, times]) => left - times, functions);
  const why = flaws.length > 0 ? ` (dropped: ${flaws.map(([flaw, times]) => `${times} ${flaw}`).join(", ")})` : "";
  return [
    `From commit ${short(commit)}: ${kept} of ${count(functions, "function")}${why}.`,
    `Calls between them: ${edges.traced} traced in the tests, and ${edges.byName} more found by name.`,
    `Records: ${records.code} of code, ${records.pair} of a function with its caller, and ${records.calls} of a function with its calls. The calls of ${count(heldOut, "function")} are held out.`,
  ];
}

function scoreLines({ functions, asked, base, tuned, gain }: Scores): string[] {
  const share = ({ working, written }: Tally): string =>
    `${working} of ${written}${written > 0 ? ` (${percent(working / written)})` : ""}`;
  const points = (value: number): string => `${value < 0 ? "" : "+"}${Math.round(value * 100)}`;
  return [
    `Calls that run and reach their function, for ${count(functions, "held-out function")}: ${share(base)} before, and ${share(tuned)} after.`,
    `Of the ${asked} that were asked for, that is ${points(gain.mean)} points (95% interval ${points(gain.low)} to ${points(gain.high)}).`,
  ];
}

function verdictOf({ scores, model, kept, recommended }: Tuned): string {
  if (recommended) return `Recommended. In ${code(".codegloss.yml")}, set ${code("examples.model")} to ${code(model)}.`;
  const reason = scores ? "it does not clearly beat its base" : "it was not scored, since no code was run";
  return `Not recommended: ${reason}. To try it, use ${code(model)}.${kept ? ` ${code(kept)} is as it was.` : ""}`;
}

function tunedLines(report: Tuned): string[] {
  const { device, steps, tokens, losses, seconds, peakBytes, resumedAt } = report.training;
  const resumed = resumedAt > 0 ? `, resumed after step ${resumedAt}` : "";
  return [
    `Trained ${code(report.base)} on ${count(tokens, "token")} for ${count(losses.length, "epoch")} (${count(steps, "step")}${resumed}), on ${device}, in ${count(Math.ceil(seconds / 60), "minute")} and ${(peakBytes / 1e9).toFixed(1)} GB.`,
    ...(report.scores ? scoreLines(report.scores) : []),
    verdictOf(report),
  ];
}

function linesOf(report: TuneReport): string[] {
  if (report.outcome === "current") {
    const { model, learntFrom, drift } = report;
    return [
      `${code(model)} learnt from commit ${short(learntFrom)}, and only ${percent(drift)} of the functions have changed since. It was left as it is.`,
    ];
  }
  return [
    ...report.skipped.map(({ path, reason }) => `Skipped ${code(path)}: ${reason}.`),
    ...report.warnings,
    ...dataLines(report.data),
    ...(report.outcome === "tuned" ? tunedLines(report) : [`Wrote ${code(join(report.folder, DATA_FILES.records))}.`]),
  ];
}

export function renderTuneTerminal(report: TuneReport, terminal: Terminal): string {
  const { line } = penFor(terminal);
  return linesOf(report)
    .map((text) => line("", text))
    .join("\n");
}

export function renderTuneMarkdown(report: TuneReport): string {
  return linesOf(report)
    .map((text) => `- ${prose(text)}`)
    .join("\n");
}
