import type { Interval } from "../eval/interval.js";
import { METRICS } from "../eval/metrics.js";
import type { EvalReport, Generation } from "../eval/report.js";
import { groupBy } from "../sets.js";
import { code, count } from "../text.js";
import { prose } from "./escape.js";
import { penFor, type Terminal } from "./terminal.js";

interface Table {
  title: string;
  /** The first is the header. No cell holds text from a repository or a model. */
  rows: string[][];
}

const figure = (value: number): string => value.toFixed(3).replace(/^(-?)0/, "$1");

function scoreOf(value: number, gain: Interval | null | undefined): string {
  const signed = (bound: number): string => (bound < 0 ? "" : "+") + figure(bound);
  return gain ? `${figure(value)} (${signed(gain.low)} to ${signed(gain.high)})` : figure(value);
}

function generationRow(run: Generation): string[] {
  const scores = METRICS.map((metric) => scoreOf(run[metric], run.gains?.[metric]));
  const tokens = `${Math.round(run.promptTokens)}+${Math.round(run.answerTokens)}`;
  return [run.strategy, ...scores, tokens, run.seconds.toFixed(1)];
}

function tablesOf({ items, written, k, retrieval, generation, claims }: EvalReport): Table[] {
  const retrieved = {
    title: `Retrieval, for ${count(items, "hidden description")}: the closest of the top three shots' own`,
    rows: [
      ["Strategy", "ROUGE-L"],
      ...retrieval.map(({ strategy, rougeL, gain }) => [strategy, scoreOf(rougeL, gain)]),
    ],
  };
  const generated = [...groupBy(generation, ({ model }) => model)].map(([model, runs]) => ({
    title: `Written by ${code(model)}, for ${count(written, "description")}, with ${count(k, "shot")}`,
    rows: [["Strategy", "BLEU", "ROUGE-L", "METEOR", "Tokens", "Seconds"], ...runs.map(generationRow)],
  }));
  const checked = claims.map(({ model, asked, explained, backed, unbacked, contradicted }) => ({
    title: `Claims of ${code(model)} in its own words, about ${count(asked, "function")} here`,
    rows: [
      ["Backed", "Unbacked", "Contradicted", "Functions explained"],
      [backed, unbacked, contradicted, explained].map(String),
    ],
  }));
  return [retrieved, ...generated, ...checked].filter(({ rows }) => rows.length > 1);
}

function notesOf({ baseline, written, warnings, recommendation }: EvalReport): string[] {
  const { strategy, model, isChange, reason } = recommendation;
  const setting = code(`shots.strategy: ${strategy}`) + (model ? ` with ${code(model)}` : "");
  const costs = written > 0 ? " Tokens (prompt+answer) and seconds are for one description." : "";
  return [
    `In brackets: the 95% interval of the paired gain over ${baseline}.${costs}`,
    ...warnings,
    `Recommended: ${setting}. ${reason}${isChange ? " Set it in `.codegloss.yml`." : ""}`,
  ];
}

export function renderEvalTerminal(report: EvalReport, terminal: Terminal): string {
  const pen = penFor(terminal);
  const tables = tablesOf(report).map(({ title, rows }) => {
    const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
    const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widthOf(column))).join("  "));
    return [pen.line("", title, pen.colours.bold), ...lines.map((line) => line.trimEnd())].join("\n");
  });
  return [...tables, ...notesOf(report).map((note) => pen.line("", note))].join("\n\n");
}

export function renderEvalMarkdown(report: EvalReport): string {
  const tables = tablesOf(report).map(({ title, rows: [header = [], ...rows] }) => {
    const lines = [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
    return `### ${prose(title)}\n\n${lines.join("\n")}`;
  });
  return [...tables, ...notesOf(report).map(prose)].join("\n\n");
}
