import { type ExplainOptions, explain } from "../api/explain.js";
import { renderUnitsMarkdown } from "../render/markdown.js";
import { renderUnitsRest, renderUnitsTerminal } from "../render/terminal.js";
import { type CommonOptions, printerInParts } from "./output.js";

export async function runExplain(operands: string[], flags: CommonOptions & ExplainOptions): Promise<void> {
  const renderers = { text: renderUnitsTerminal, markdown: renderUnitsMarkdown, rest: renderUnitsRest };
  const { onFacts, finish } = printerInParts(flags.format, renderers);
  const report = await explain(operands, { ...flags, onFacts });
  finish(report);
  if (report.units.length === 0 && report.skipped.length > 0) process.exitCode = 1;
}
