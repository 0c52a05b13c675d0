import { loadConfig } from "../config/load.js";
import { withProse } from "../config/schema.js";
import type { Intent } from "../explain/question.js";
import type { ExplainReport } from "../review/report.js";
import { explainStanding } from "../review/standing.js";
import { type ExampleOptions, type Options, sandboxSettingsOf, servicesFor } from "./options.js";
import { placeOf } from "./place.js";

export interface ExplainOptions extends Options, ExampleOptions {
  /** The question to answer. Default: `what`. */
  intent?: Intent;
  /** Is given the report without explanations, before a model is opened. */
  onFacts?: (report: ExplainReport) => void;
}

/** Explains code as it stands. Each path is a file or a folder, or `FILE:NAME` for one function, class or block. */
export async function explain(paths: string[], options: ExplainOptions = {}): Promise<ExplainReport> {
  const { repo, root, targets, snapshot } = await placeOf(paths, options.repo);
  const config = withProse(await loadConfig(snapshot), options);
  return explainStanding({
    snapshot,
    targets,
    intent: options.intent ?? "what",
    onFacts: options.onFacts,
    config,
    examples: sandboxSettingsOf(options, repo ?? undefined),
    ...servicesFor(options, root, config),
  });
}
