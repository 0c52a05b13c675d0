import type { Config } from "../config/schema.js";
import type { ExampleOptions } from "../examples/index.js";
import type { ExampleSettings } from "../examples/settings.js";
import type { ExplainedUnit, OfferedTests } from "./report.js";

interface LayerOptions extends Pick<ExampleOptions, "cache" | "openModel" | "progress" | "observe"> {
  config: Config;
  examples?: ExampleSettings;
  fromFork?: boolean;
}

type Layer = <Entry extends ExplainedUnit>(
  units: Entry[],
  code: Pick<ExampleOptions, "targets" | "base" | "head" | "classifier">,
) => Promise<{ units: Entry[]; tests: OfferedTests[]; warnings: string[] }>;

/** What adds examples to a report's units, or undefined if they are not asked for. */
export function exampleLayer(options: LayerOptions): Layer | undefined {
  const { examples: settings, config, fromFork } = options;
  if (!settings || !(settings.enabled ?? config.examples.enabled)) return undefined;
  return async (units, code) => {
    if (fromFork && !settings.runForks) {
      const warning = "No examples: a fork's code is run only where the operator allows it, with run-forks.";
      return { units, tests: [], warnings: code.targets.length > 0 ? [warning] : [] };
    }
    const { findExamples } = await import("../examples/index.js");
    const { evidence, ...rest } = await findExamples({ ...options, ...code, settings, config: config.examples });
    return { ...rest, units: units.map((unit) => ({ ...unit, ...evidence.get(unit.id) })) };
  };
}
