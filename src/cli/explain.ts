import { type ExplainOptions, explain } from "../api/explain.js";
import { renderUnitsMarkdown } from "../render/markdown.js";
import { renderUnitsTerminal } from "../render/terminal.js";
import { type CommonOptions, print } from "./output.js";

export async function runExplain(operands: string[], flags: CommonOptions & ExplainOptions): Promise<void> {
  const report = await explain(operands, flags);
  print(report, flags.format, { text: renderUnitsTerminal, markdown: renderUnitsMarkdown });
  if (report.units.length === 0 && report.skipped.length > 0) process.exitCode = 1;
}
