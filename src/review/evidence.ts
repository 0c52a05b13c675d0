import { isCode } from "../changes/index.js";
import type { Config } from "../config/schema.js";
import type { ExampleOptions } from "../examples/index.js";
import type { SandboxSettings } from "../sandbox/settings.js";
import type { Comparison } from "./comparison.js";
import type { ExplainedUnit, OfferedTests } from "./report.js";

interface LayerOptions extends Pick<ExampleOptions, "cache" | "openModel" | "progress" | "observe"> {
  config: Config;
  examples?: SandboxSettings;
  fromFork?: boolean;
  /** Writes the calls in place of `openModel`. */
  openExampleModel?: ExampleOptions["openModel"];
}

type Code = Pick<ExampleOptions, "targets" | "changed" | "base" | "head" | "classifier">;

type Layer = <Entry extends ExplainedUnit>(
  units: Entry[],
  code: Code,
) => Promise<{ units: Entry[]; tests: OfferedTests[]; warnings: string[] }>;

/** What adds examples to a report's units, or undefined if they are not asked for. */
export function exampleLayer(options: LayerOptions): Layer | undefined {
  const { examples: settings, config, fromFork, openExampleModel: openModel = options.openModel } = options;
  if (!settings || !(settings.enabled ?? config.examples.enabled)) return undefined;
  return async (units, code) => {
    if (fromFork && !settings.runForks) {
      const warning = "No examples: a fork's code is run only where the operator allows it, with run-forks.";
      return { units, tests: [], warnings: code.targets.length > 0 ? [warning] : [] };
    }
    const { findExamples } = await import("../examples/index.js");
    const { evidence, ...rest } = await findExamples({
      ...options,
      ...code,
      openModel,
      settings,
      config: config.examples,
    });
    return { ...rest, units: units.map((unit) => ({ ...unit, ...evidence.get(unit.id) })) };
  };
}

/** Of the wanted changes, those that have new behaviour to show. */
export function codeToRun({ changes, baseFiles, headFiles, classifier }: Comparison, wanted: ExplainedUnit[]): Code {
  const byId = new Map(changes.map((change) => [change.id, change]));
  const targets = wanted.flatMap(({ id }) => {
    const change = byId.get(id);
    return change?.after &&
      isCode(change) &&
      !change.after.whole &&
      (change.status === "added" || change.edits.length > 0)
      ? [change]
      : [];
  });
  // Changed behaviour comes before new code, under the cap.
  targets.sort((a, b) => Number(!a.before) - Number(!b.before));
  return {
    targets,
    changed: changes.filter(({ isTest }) => !isTest).length,
    base: baseFiles,
    head: headFiles,
    classifier,
  };
}
