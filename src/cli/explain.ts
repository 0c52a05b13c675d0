import { loadConfig } from "../config/load.js";
import type { Intent } from "../explain/question.js";
import { renderUnitsMarkdown } from "../render/markdown.js";
import { renderUnitsTerminal } from "../render/terminal.js";
import { explainStanding } from "../review/standing.js";
import { type CommonOptions, type ExampleFlags, exampleSettingsOf, servicesFor } from "./options.js";
import { print } from "./output.js";
import { placeOf } from "./place.js";

export interface ExplainFlags extends CommonOptions, ExampleFlags {
  intent: Intent;
}

export async function runExplain(operands: string[], flags: ExplainFlags): Promise<void> {
  const { repo, root, targets, snapshot } = await placeOf(operands, flags.repo);
  const config = await loadConfig(snapshot);
  const report = await explainStanding({
    snapshot,
    targets,
    intent: flags.intent,
    config,
    examples: exampleSettingsOf(flags, repo ?? undefined),
    ...servicesFor(flags, root, config),
  });
  print(report, flags.format, { text: renderUnitsTerminal, markdown: renderUnitsMarkdown });
  if (report.units.length === 0 && report.skipped.length > 0) process.exitCode = 1;
}
