import type { StageMap } from "../review/report.js";
import type { SegmentReport } from "../review/segmenting.js";
import type { Segment, Stage } from "../stages/stage.js";
import { count } from "../text.js";
import { codeSpan, mermaidText, prose } from "./escape.js";

/** In a review or a guide, where the map is only there to find one's way by. */
const MOST_STEPS = 9;
/** Nobody reads more. It also keeps a file's diagram under the 5,000 characters that Forgejo draws. */
const MOST_NODES = 60;
/** Mermaid refuses more than 500 edges or 50,000 characters. Some of those are left for the first and last line. */
const MERMAID = { edges: 500, characters: 49_800 };

interface Step {
  first: Segment;
  last: Segment;
  /** By number of lines. */
  sizes: Map<Stage, number>;
  changed: boolean;
}

export function placeOf(first: Omit<Segment, "stage">, last = first): string {
  const [unit, from, to] = first.cell ? ["cell", first.cell, last.cell] : ["line", first.startLine, last.endLine];
  return from === to ? `${unit} ${from}` : `${unit}s ${from}–${to}`;
}

function stagesOf({ sizes }: Step): Stage[] {
  return [...sizes].sort((a, b) => b[1] - a[1]).map(([stage]) => stage);
}

function joined(a: Step, b: Step): Step {
  const sizes = new Map(a.sizes);
  for (const [stage, lines] of b.sizes) sizes.set(stage, (sizes.get(stage) ?? 0) + lines);
  return { first: a.first, last: b.last, sizes, changed: a.changed || b.changed };
}

/** The segments without comments, with the smallest unchanged neighbours joined until few enough are left. */
function stageRuns({ segments, changedLines }: StageMap, most: number): Step[] {
  const code = segments.filter(({ stage }) => stage !== "comment");
  const changed = new Set(changedLines.map((line) => code.find(({ endLine }) => line <= endLine) ?? code.at(-1)));
  const steps: Step[] = [];
  for (const segment of code) {
    const sizes = new Map([[segment.stage, segment.endLine - segment.startLine + 1]]);
    const step = { first: segment, last: segment, sizes, changed: changed.has(segment) };
    const previous = steps.at(-1);
    if (previous?.last.stage === segment.stage) steps[steps.length - 1] = joined(previous, step);
    else steps.push(step);
  }
  while (steps.length > most) {
    const costs = steps.slice(1).map((step, index) => {
      const previous = steps[index] ?? step;
      const marked = Number(previous.changed) + Number(step.changed);
      // Two changed steps may join before a changed one hides among unchanged ones.
      return step.last.endLine - previous.first.startLine + ([0, 2e7, 1e7][marked] ?? 0);
    });
    const cheapest = costs.reduce((best, cost, index) => (cost < (costs[best] ?? 0) ? index : best), 0);
    steps.splice(cheapest, 0, steps.splice(cheapest, 2).reduce(joined));
  }
  return steps;
}

/** Holds nothing from the repository but line numbers. */
function diagramLines(steps: Step[], prefix: string): string[] {
  const nodes = steps.map((step, index) => {
    const stages = stagesOf(step);
    const label = `${stages.slice(0, 2).join(", ")}${stages.length > 2 ? ", …" : ""}<br>${placeOf(step.first, step.last)}`;
    return `${prefix}${index}["${label}${step.changed ? "<br>changed" : ""}"]${step.changed ? ":::changed" : ""}`;
  });
  return nodes.map((node, index) => (index === 0 ? node : `${prefix}${index - 1} --> ${node}`));
}

function fenced(steps: Step[], direction: "LR" | "TD"): string {
  const style = steps.some((step) => step.changed) ? ["classDef changed stroke:#d97706,stroke-width:3px"] : [];
  const body = [...diagramLines(steps, "s"), ...style].map((line) => `  ${line}`);
  return ["```mermaid", `flowchart ${direction}`, ...body, "```"].join("\n");
}

/** Empty where a map would show a single box. */
export function renderStageMap(map: StageMap): string {
  const steps = stageRuns(map, MOST_STEPS);
  return steps.length < 2 ? "" : `${codeSpan(map.path)}\n\n${fenced(steps, "LR")}`;
}

/** A whole file's stages in one row. Empty where that would be a single box. */
export function renderSegmentDiagram(segments: Segment[]): string {
  const steps = stageRuns({ path: "", segments, changedLines: [] }, MOST_STEPS);
  return steps.length < 2 ? "" : fenced(steps, "LR");
}

function notesOf({ skipped, warnings }: SegmentReport): string[] {
  return [...skipped.map(({ path, reason }) => `Skipped ${codeSpan(path)}: ${reason}`), ...warnings];
}

export function renderSegmentsMarkdown(report: SegmentReport): string {
  const files = report.files.map((file) => {
    const steps = stageRuns({ ...file, changedLines: [] }, MOST_NODES);
    const diagram = steps.length > 0 ? fenced(steps, steps.length > MOST_STEPS ? "TD" : "LR") : "No code.";
    return `**${codeSpan(file.path)}**\n\n${diagram}`;
  });
  return [...files, ...notesOf(report).map((note) => `> ${prose(note)}`)].join("\n\n");
}

/** Mermaid counts the edges of all boxes together, and the length of the text without its comments. */
function isDrawable(boxes: string[][]): boolean {
  const lines = boxes.flat();
  const edges = lines.filter((line) => line.includes(" --> ")).length;
  return edges <= MERMAID.edges && lines.join("\n  ").length <= MERMAID.characters;
}

/** One diagram, with a box round each file. Past Mermaid's limits each file gets fewer steps, and then some get none. */
export function renderSegmentsMermaid(report: SegmentReport): string {
  const boxesOf = (most: number): string[][] =>
    report.files.map((file, index) => [
      `subgraph f${index}["${mermaidText(file.path)}"]`,
      ...["direction TB", ...diagramLines(stageRuns({ ...file, changedLines: [] }, most), `f${index}s`)].map(
        (line) => `  ${line}`,
      ),
      "end",
    ]);
  let boxes = boxesOf(MOST_NODES);
  for (const most of [20, MOST_STEPS, 3]) if (!isDrawable(boxes)) boxes = boxesOf(most);
  const shown: string[][] = [];
  for (const box of boxes) {
    if (!isDrawable([...shown, box])) break;
    shown.push(box);
  }
  const left = boxes.length - shown.length;
  const rest = left > 0 ? [`rest["${count(left, "more file")} did not fit. Name fewer paths."]`] : [];
  const notes = notesOf(report).map((note) => `%% ${mermaidText(note.replaceAll("`", ""))}`);
  return ["flowchart TD", ...[...shown.flat(), ...rest, ...notes].map((line) => `  ${line}`)].join("\n");
}
