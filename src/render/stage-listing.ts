import type { SegmentedFile, SegmentReport } from "../review/segmenting.js";
import type { Stage } from "../stages/stage.js";
import { code, shorten } from "../text.js";
import { printable } from "./escape.js";
import { type Pen, penFor, sections, type Terminal } from "./terminal.js";

const COLOURS = {
  library: "blue",
  load: "cyan",
  wrangling: "green",
  analysis: "red",
  visualization: "magenta",
  saving: "yellow",
  comment: "gray",
} as const satisfies Record<Stage, string>;

const STAGE_WIDTH = "visualization".length;

/** Each file's code, with its stages down the margin. */
export function renderSegmentsTerminal(
  report: SegmentReport,
  lines: Map<string, string[]>,
  terminal: Terminal,
): string {
  const pen = penFor(terminal);
  return sections(
    ...report.files.map((file) => listing(pen, file, lines.get(file.path) ?? [], terminal.width)),
    report.skipped.map((file) => pen.line("· ", `Skipped ${code(file.path)}: ${file.reason}`)),
    report.warnings.map((warning) => pen.line("! ", warning, pen.colours.yellow)),
  );
}

function listing({ colours }: Pen, { path, segments }: SegmentedFile, lines: string[], width: number): string[] {
  const digits = String(segments.at(-1)?.endLine ?? 0).length;
  const rows = segments.flatMap(({ startLine, endLine, stage, cell }, index) => {
    const paint = colours[COLOURS[stage]];
    const heading = cell && cell !== segments[index - 1]?.cell ? [colours.dim(`cell ${cell}`)] : [];
    const body = lines.slice(startLine - 1, endLine).map((line, offset) => {
      const text = shorten(
        printable(line.slice(0, width).replaceAll("\t", "  ")).trimEnd(),
        Math.max(width - STAGE_WIDTH - digits - 4, 20),
      );
      const number = String(startLine + offset).padStart(digits);
      return `${paint((offset === 0 ? stage : "").padEnd(STAGE_WIDTH))} ${colours.dim(number)} ${paint("│")} ${text}`.trimEnd();
    });
    return [...heading, ...body];
  });
  return [colours.bold(printable(path)), ...(rows.length > 0 ? rows : [colours.dim("No code.")])];
}
