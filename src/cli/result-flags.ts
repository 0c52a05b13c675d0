// The flags for running the analysis, and the variables that stand in for them.
import { type Command, Option } from "commander";
import { UsageError } from "../errors.js";

const LEVELS = ["status", "statistics", "values"];

const linesOf = (text: string): string[] => text.split("\n").flatMap((line) => line.trim() || []);

/** Commander's own reading of a variable takes `false` for true, and an empty one for a value. */
const VARIABLES: Record<string, { name: string; expected?: string; read(text: string): unknown }> = {
  results: {
    name: "CODEGLOSS_RESULTS",
    expected: "true or false",
    read: (text) => (/^(true|1)$/i.test(text) ? true : /^(false|0)$/i.test(text) ? false : undefined),
  },
  run: { name: "CODEGLOSS_RUN", read: linesOf },
  data: { name: "CODEGLOSS_DATA", read: linesOf },
  dataShow: {
    name: "CODEGLOSS_DATA_SHOW",
    expected: "status, statistics or values",
    read: (text) => LEVELS.find((level) => level === text),
  },
};

function readVariables(command: Command): void {
  for (const [key, { name, expected, read }] of Object.entries(VARIABLES)) {
    const text = process.env[name]?.trim();
    if (!text || command.getOptionValue(key) !== undefined) continue;
    const value = read(text);
    if (value === undefined) throw new UsageError(`${name} must be ${expected}.`);
    // A flag comes before a variable, and --run implies --results.
    if (key !== "results" || command.getOptionValueSource("run") !== "cli") {
      command.setOptionValueWithSource(key, value, "env");
    }
  }
}

export function withResultOptions(command: Command): Command {
  const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .option(
      "--results",
      "run the analysis before and after, in a sandbox (default: the config decides; env: CODEGLOSS_RESULTS)",
    )
    .option("--no-results", "do not run it, whatever the config says")
    .option(
      "--run <command>",
      "what runs it, from the root (repeatable; implies --results; default: inferred; env: CODEGLOSS_RUN)",
      repeated,
    )
    .option(
      "--data <dir[:place]>",
      "data that is not committed, mounted read-only (repeatable; env: CODEGLOSS_DATA)",
      repeated,
    )
    .addOption(
      new Option(
        "--data-show <level>",
        "how much to tell of a run on --data (default: status; env: CODEGLOSS_DATA_SHOW)",
      ).choices(LEVELS),
    )
    .hook("preAction", readVariables);
}
