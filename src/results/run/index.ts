import { mkdtempSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { withoutCredentials } from "../../credentials/text.js";
import { readTexts, type Snapshot } from "../../git/snapshot.js";
import { holdsCode } from "../../languages/document.js";
import { languageOf } from "../../languages/index.js";
import { openProject } from "../../program/open.js";
import type { Project } from "../../program/project.js";
import type { Classifier } from "../../sources/classify.js";
import { searchOf } from "../../sources/search.js";
import { type Step, titleOf } from "../plan.js";
import { codeOf, vocabularyOf, wordsIn } from "../vocabulary.js";
import { copyAll, filesUnder, writeUnder } from "./copy.js";
import { instrumented } from "./instrument.js";
import { observed } from "./observe.js";
import type { Run } from "./records.js";
import { type Machine, runCommand } from "./shell.js";

export interface RunOptions {
  machine: Machine;
  steps: Step[];
  classifier: Classifier;
  /** For the copies. The files that runs wrote stay in its `store`. */
  folder: string;
}

/** Of the scripts that nothing names, which a command may still reach through a folder or a pattern. */
const UNNAMED_BYTES = 300_000;
const WORKFLOW = /(^|\/)((gnu)?makefile|snakefile|justfile|dvc\.yaml)$|\.(sh|mk|smk)$/i;

/** The commands, and the text of the shell scripts and workflows that they may start. */
async function withWorkflows(snapshot: Snapshot, commands: string[]): Promise<string[]> {
  const isStarted = (path: string): boolean =>
    commands.some(
      (command) => command.includes(posix.basename(path)) || /\b(make|snakemake|just|dvc|bash|sh)\b/.test(command),
    );
  const workflows = [...snapshot.entries.keys()].filter((path) => WORKFLOW.test(path) && isStarted(path));
  return [...commands, ...(await readTexts(snapshot, workflows.slice(0, 50))).values()];
}

/** The files that get probes: those that the commands name, those that these name, and then some others. */
function watchedIn(snapshot: Snapshot, project: Project, commands: string[]): string[] {
  const left = new Set([...snapshot.entries.keys()].filter((path) => holdsCode(path) && !project.isTest(path)));
  const texts = [...commands, "__init__"];
  if (commands.some((command) => command.includes("tar_make"))) texts.push("_targets");
  const named: string[] = [];
  for (const text of texts) {
    const words = new Set(text.match(/[\p{L}\d_]+/gu));
    for (const path of left) {
      const { name, base } = posix.parse(path);
      if (!text.includes(base) && !(languageOf(path) && words.has(name))) continue;
      left.delete(path);
      named.push(path);
      texts.push(project.filesAt(path)[0]?.source.text.replace(/^\s*#.*/gm, "") ?? "");
    }
  }
  let bytes = 0;
  const others = [...left].filter((path) => {
    bytes += languageOf(path) ? (snapshot.entries.get(path)?.size ?? 0) : 0;
    return languageOf(path) && bytes <= UNNAMED_BYTES;
  });
  const listsFiles = named
    .flatMap(project.filesAt)
    .some(({ language, source }) => language.analysis.listsFiles.test(source.text));
  return listsFiles || named.length === 0 ? [...named, ...others] : named;
}

/** The commands as this side has them. A script that it lacks is passed over. */
export function commandsFor(steps: Step[], snapshot: Snapshot): (Step["versions"][number] | undefined)[] {
  return steps.map(({ versions }) => versions.find(({ needs }) => !needs || snapshot.entries.has(needs)));
}

function removeLeft(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true });
  } catch {
    // It goes with the folder around it.
  }
}

/** Runs the steps in order, in one copy of the snapshot. */
export async function runAnalysis(
  snapshot: Snapshot,
  { machine, steps, classifier, folder }: RunOptions,
): Promise<Run> {
  const commands = commandsFor(steps, snapshot);
  const project = await openProject(snapshot, classifier, []);
  const { contentOf } = await searchOf(snapshot, classifier);
  const shell = await withWorkflows(
    snapshot,
    commands.flatMap((one) => (one ? [one.command, one.needs ?? ""] : [])),
  );
  const watched = watchedIn(snapshot, project, shell);
  const code = new Map(
    watched.flatMap((path) => {
      const content = contentOf(path);
      return content ? [[path, instrumented(path, content, project)] as const] : [];
    }),
  );
  const { names, strings, labels } = vocabularyOf(codeOf(watched.flatMap(project.filesAt)));
  const run: Run = {
    observations: [],
    failures: [],
    isUnseeded: false,
    code: watched,
    branches: [...code.values()].flatMap(({ sites }) => sites.flatMap((one) => (one.isConditional ? one.shape : []))),
    steps: commands.flatMap((one, step) => (one ? step : [])),
    vocabulary: {
      names: [...names],
      strings: [...new Set([...strings, ...shell.flatMap((text) => wordsIn(titleOf(withoutCredentials(text))))])],
      labels: [...labels],
    },
  };

  const home = mkdtempSync(join(folder, "run-"));
  const tree = join(home, "tree");
  try {
    await copyAll(snapshot, tree, new Map([...code].flatMap(([path, { script }]) => (script ? [[path, script]] : []))));
    for (const [step, version] of commands.entries()) {
      if (!version) continue;
      // A new one each time, since the last command could have left links in its own.
      const scratch = join(home, `${step}`);
      for (const [path, { plans }] of code)
        for (const [language, plan] of plans) writeUnder(scratch, `documents/${path}.${language}`, plan);
      const before = filesUnder(tree);
      const ending = await runCommand(version.command, tree, scratch, machine);
      const written = [...filesUnder(tree)].flatMap(([path, { stamp }]) =>
        before.get(path)?.stamp === stamp || holdsCode(path) ? [] : path,
      );
      // Any of them may be cut short, and must be neither compared nor read by a later step.
      if (ending.limit === "disk") for (const path of written.splice(0)) removeLeft(join(tree, path));
      const path = version.needs ?? "";
      const found = await observed({
        ...ending,
        step,
        path,
        tree,
        folder: join(scratch, "step"),
        home: join(scratch, "home"),
        mostFiles: machine.limits.files,
        written: written.sort(),
        store: join(folder, "store"),
        code: [...code.values()],
      });
      run.observations = run.observations.concat(found.observations);
      run.failures.push(...found.failures);
      run.isUnseeded ||= found.isUnseeded;
    }
    return run;
  } finally {
    removeLeft(home);
  }
}
