import { existsSync, readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { Command, Option } from "commander";
import { INTENTS } from "../explain/question.js";
import { GATES } from "../gates.js";
import { packageVersion } from "../package-files.js";
import { STRATEGIES } from "../shots/strategy.js";
import {
  gateList,
  smallNumber,
  strategyList,
  wholeNumber,
  withCommonOptions,
  withExampleOptions,
  withModelOptions,
  withProseOption,
  withReportOptions,
  withRunOptions,
} from "./flags.js";
import { progressBar } from "./progress-bar.js";
import { withResultOptions } from "./result-flags.js";

/** Each command's code is loaded only when it runs. */
export const program = new Command("codegloss")
  .description("Explains changed R and Python code, with a model on your own hardware.")
  .version(packageVersion)
  .exitOverride()
  .configureOutput({
    outputError: (text, write) =>
      write(
        `${text
          .trim()
          .replace("\n", " ")
          .replace(/[^.)]$/, "$&.")} Add --help for the usage.\n`,
      ),
  })
  .addHelpText(
    "after",
    `
Examples:
  codegloss review                                the working tree, against the default branch
  codegloss review --base HEAD~1 --head HEAD      the last commit
  codegloss review --model none                   facts only, at once
  codegloss review --examples                     run the changed code, before and after
  codegloss review --results                      run the analysis, and say which results change
  codegloss explain R/clean.R:drop_minors --intent how
  codegloss segment analysis.R                    the stage of each line
  codegloss docs --check                          missing and stale documentation
  codegloss eval --model none                     which shots suit this repository

Exit status: 0 when done, 1 for findings or a failure, 2 for bad usage, a bad ref or a bad config.`,
  );

withRunOptions(
  program
    .command("review")
    .description("explain what changed between the merge base and head")
    .option("--base <ref>", "the branch or commit to compare with (default: the default branch)")
    .option("--head <ref>", "the commit to review (default: the working tree)")
    .option("--write", "add the offered tests to the working tree (implies --examples)")
    .option("--patch <file>", "save the offered tests as a patch (implies --examples)")
    .option(
      "--fail-on <findings>",
      `exit with 1 on any of ${GATES.join(", ")}, with commas between (default: none)`,
      gateList,
    )
    .option("--post", "review a pull or merge request on GitHub, GitLab or Gitea, and comment on it")
    .option("--pr <number>", "with --post: the request (default: the workflow's or the pipeline's)", wholeNumber)
    .option("--dry-run", "with --post: say what would be written, and write nothing")
    .option("--run-forks", "with --post: run a fork's code too, for examples and results"),
  "html",
  "sarif",
  "codequality",
).action(async (flags) => (await import("./review.js")).runReview(flags));

withRunOptions(
  program
    .command("explain")
    .description("explain code as it stands")
    .argument("<path[:name]...>", "files or folders; a name picks one function, class or block")
    .addOption(new Option("--intent <intent>", "the question to answer").choices(INTENTS).default("what")),
).action(async (operands, flags) => (await import("./explain.js")).runExplain(operands, flags));

withCommonOptions(
  program
    .command("segment")
    .description("show the stages of scripts and notebooks")
    .argument("<path...>", "files or folders, in a repository or not")
    .addOption(
      new Option("--method <method>", "the small encoder, or a language model asked about lines or ranges")
        .choices(["encoder", "lines", "ranges"])
        .default("encoder"),
    )
    .option("--encoder <dir>", "a segmenter that you trained (default: the config's, else the shipped one)")
    .option("--context <lines>", "with --method lines: how many to show on either side", smallNumber, 3)
    .option("--shots <count>", "with --method lines: how many similar labelled lines to show", smallNumber, 0),
  "mermaid",
).action(async (operands, flags) => (await import("./segment.js")).runSegment(operands, flags));

withRunOptions(
  program
    .command("docs")
    .description("find or fix missing and stale documentation")
    .argument("[path...]", "files or folders (default: the whole repository)")
    .addOption(new Option("--check", "list it, and exit with 1 if there is any (the default)").conflicts("write"))
    .option("--write", "write what is missing, and fix what is stale")
    .option("--base <ref>", "also find what the changes since this commit made false (default: HEAD)")
    .option("--guide <dir>", "with --write: also write the code guide there (default: the config's docs.guide)")
    .option("--post", "with --write: offer the fixes of the forge's default branch in a pull or merge request")
    .option("--dry-run", "with --post: say what would be written, and write nothing")
    .option("--no-missing", "leave functions with no documentation alone"),
).action(async (operands, flags) => (await import("./docs.js")).runDocs(operands, flags));

withCommonOptions(
  program
    .command("eval")
    .description("score models and shot strategies on this repository's own documentation")
    .addOption(
      new Option("--strategies <names>", `some of ${STRATEGIES.join(", ")}, with commas between`)
        .argParser(strategyList)
        .default([...STRATEGIES], "all"),
    )
    .option("--against <model...>", "other models to score beside --model")
    .option("--limit <count>", "the most descriptions that a model writes with each strategy", wholeNumber, 50)
    .option("--shots <count>", "how many shots to show (default: the config's shots.k)", smallNumber)
    .option("--data <file>", 'JSON lines with "code" and "explanation", in place of the repository')
    .option("--pool <file>", "with --data: the rows that shots come from (default: the data's other rows)")
    .addOption(
      new Option("--language <name>", "only this one (default: both; python for --data)").choices(["python", "r"]),
    ),
).action(async (flags) => (await import("./eval.js")).runEval(flags));

withExampleOptions(
  withReportOptions(
    program
      .command("tune")
      .description("teach a small model this repository's code, so that it writes better example calls")
      .option("--export <dir>", "only write the training data there")
      .option("--base <model>", "OWNER/NAME on Hugging Face, or a folder", "Qwen/Qwen2.5-Coder-1.5B-Instruct")
      .addOption(new Option("--model <model>").hideHelp())
      .option("--name <name>", "its name in Ollama (default: codegloss- and the repository's folder)")
      .option("--epochs <count>", "how often the data is gone through", wholeNumber, 2)
      .option("--rank <count>", "the size of the LoRA adapter", wholeNumber, 16)
      .option("--if-drifted", "do nothing unless the code has moved far from what that model learnt")
      .addOption(
        new Option("--trainer <python>", "an environment with the training packages (default: one is made)").env(
          "CODEGLOSS_TRAINER",
        ),
      ),
  ),
  "yes, to trace the tests and score the models",
).action(async (flags) => (await import("./tune.js")).runTune(flags));

withExampleOptions(
  withModelOptions(
    program
      .command("serve")
      .description("run the bot for GitHub, GitLab and Gitea; settings come from variables, or .env")
      .addOption(
        new Option("--role <role>", "take webhooks, run reviews, or both")
          .choices(["both", "receiver", "worker"])
          .default("both")
          .env("CODEGLOSS_ROLE"),
      )
      .addOption(new Option("--queue-dir <dir>", "where the embedded queue is kept").env("CODEGLOSS_QUEUE_DIR"))
      .option("--run-forks", "run a fork's code too, for examples and results"),
  ),
).action(async (flags) => (await import("./serve.js")).runServe(flags));

program.hook("preAction", (_program, command) => {
  command.setOptionValue("progress", progressBar(process.stderr));
});

// Only for `serve`: other commands run inside repositories, whose .env is not the operator's.
program.hook("preSubcommand", (_program, command) => {
  if (command.name() !== "serve" || !existsSync(".env")) return;
  const variables = parseEnv(new TextDecoder().decode(readFileSync(".env")));
  for (const [name, value] of Object.entries(variables)) process.env[name] ??= value;
});

program
  .command("init")
  .description("write .codegloss.yml and a GitHub workflow")
  .option("--repo <dir>", "the repository (default: the one that holds the current folder)")
  .option("--action <owner/repository[@ref]>", "where the workflow finds the Action (default ref: this release)")
  .option("--force", "replace files that are already there")
  .action(async (flags) => (await import("./init.js")).runInit(flags));

withRunOptions(program.command("doctor").description("check the set-up, and say what to fix")).action(async (flags) =>
  (await import("./doctor.js")).runDoctor(flags),
);

const demo = withCommonOptions(program.command("demo").description("review a bundled sample change"), "html");
demo.options.find(({ long }) => long === "--repo")?.hideHelp();
demo.action(async (flags) => (await import("./demo.js")).runDemo(flags));

for (const command of program.commands) {
  if (["review", "explain", "docs", "serve", "demo"].includes(command.name())) withProseOption(command);
  if (["review", "serve"].includes(command.name())) withResultOptions(command);
}
