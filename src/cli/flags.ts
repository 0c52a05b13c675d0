// Flags that several commands take, and readers of their values. `api/options.ts` makes settings of them.
import { delimiter } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { PROSE } from "../explain/outcome.js";
import { GATES, type Gate, gatesIn } from "../gates.js";
import { STRATEGIES, type Strategy } from "../shots/strategy.js";

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

export function smallNumber(text: string): number {
  if (!/^\d\d?$/.test(text)) throw new InvalidArgumentError("It must be a whole number from 0 to 99.");
  return Number(text);
}

export function strategyList(text: string): Strategy[] {
  const names = text.split(",").map((name) => name.trim());
  const known = STRATEGIES.filter((strategy) => names.includes(strategy));
  if (known.length < new Set(names).size) throw new InvalidArgumentError(`Choose from ${STRATEGIES.join(", ")}.`);
  return known;
}

export function gateList(text: string, earlier: Gate[] = []): Gate[] {
  const gates = gatesIn(text);
  if (!gates) throw new InvalidArgumentError(`Choose from ${GATES.join(", ")}.`);
  return [...new Set([...earlier, ...gates])];
}

const cacheOption = (): Option =>
  new Option("--cache-dir <dir>", "where models and results are kept").env("CODEGLOSS_CACHE_DIR");

const modelOption = (): Option =>
  new Option(
    "--model <model>",
    "ollama:NAME, openai:NAME, embedded, embedded:OWNER/NAME, embedded:./FOLDER or none",
  ).env("CODEGLOSS_MODEL");

export function withProseOption(command: Command): Command {
  const help =
    "show only the claims that something backs, or the model's own words (default: the config's, or checked)";
  return command.addOption(new Option("--prose <mode>", help).choices(PROSE));
}

export function withReportOptions(command: Command, ...formats: string[]): Command {
  return command
    .option("--repo <dir>", "the repository (default: the one that holds the current folder)")
    .addOption(
      new Option("--format <format>", "how to print the result")
        .choices(["text", "markdown", "json", ...formats])
        .default("text"),
    )
    .addOption(cacheOption());
}

export function withCommonOptions(command: Command, ...formats: string[]): Command {
  return withReportOptions(command, ...formats).addOption(modelOption());
}

export function withModelOptions(command: Command): Command {
  return command.addOption(cacheOption()).addOption(modelOption());
}

export function withExampleOptions(command: Command, byDefault = "the config decides"): Command {
  return command
    .option("--examples", `run examples of the code in a sandbox (default: ${byDefault})`)
    .option("--no-examples", "run no code, whatever the config says")
    .addOption(
      new Option("--python <path>", "for examples: an interpreter, a virtualenv or a conda environment").env(
        "CODEGLOSS_PYTHON",
      ),
    )
    .addOption(new Option("--rscript <path>", "for examples: the Rscript to run").env("CODEGLOSS_RSCRIPT"))
    .addOption(
      new Option("--r-library <dir>", "for examples: another folder of R packages (repeatable)")
        .env("CODEGLOSS_R_LIBRARY")
        .argParser((dirs, earlier: string[] = []) => [...earlier, ...dirs.split(delimiter).filter(Boolean)]),
    )
    .option("--unsandboxed", "run examples with no sandbox, so with your files and network: for trusted code only");
}

export function withRunOptions(command: Command, ...formats: string[]): Command {
  return withExampleOptions(withCommonOptions(command, ...formats));
}
