import { once } from "node:events";
import { closeSync, fstatSync, mkdirSync, openSync } from "node:fs";
import { dirname, join } from "node:path";
import { languages } from "../../languages/index.js";
import type { Language } from "../../languages/language.js";
import { packagePath } from "../../package-files.js";
import type { Interpreter } from "../../sandbox/interpreter.js";
import type { Launcher } from "../../sandbox/launcher.js";
import { type Allowance, ANALYSIS_LIMITS, type CannotRun } from "../../sandbox/limits.js";
import type { ResultSettings } from "../../sandbox/settings.js";
import { filesUnder, writeUnder } from "./copy.js";
import type { StepFailure } from "./records.js";

/** What all runs of one review share. */
export interface Machine {
  launcher: Launcher;
  /** Or why a language has none. */
  interpreters: Map<Language, Interpreter | CannotRun>;
  data: NonNullable<ResultSettings["data"]>;
  /** Where the clock starts, in seconds. */
  moment: number;
  locale: string;
  seconds: number;
  limits: Allowance;
}

export interface Ending {
  hasFailed: boolean;
  limit: StepFailure["limit"];
  /** The root of the copy, as the command saw it. */
  root: string;
}

/** The command that runs a document's code. */
export const DOCUMENT_RUNNER = "codegloss-document";
export const NO_INTERPRETER = "codegloss has no interpreter for ";
const LOOK_MS = 200;
const ONE_THREAD = ["OMP", "OPENBLAS", "MKL", "NUMEXPR", "R_DATATABLE"].map((name) => `${name}_NUM_THREADS`);

export function quoted(word: string): string {
  return /^[\w./=:,@%+-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The programs that come first on the PATH: the operator's interpreters, and stand-ins for those that render pages. */
function programsOf({ interpreters }: Machine): [name: string, script: string][] {
  const starters = languages.flatMap((language) =>
    language.analysis.programs.map((name): [string, string] => {
      const { setUp, pathOf } = language.analysis;
      const interpreter = interpreters.get(language);
      return interpreter && "program" in interpreter
        ? [name, `${setUp}\nexec ${quoted(pathOf(name, interpreter.program))} "$@"`]
        : [name, `echo "${NO_INTERPRETER}${language.name}" >&2; exit 127`];
    }),
  );
  const runner = [
    `whole="$(cd "$(dirname "$1")" && pwd -P)/$(basename "$1")"`,
    `plan="$CODEGLOSS_DOCUMENTS/\${whole#"$(cd "$CODEGLOSS_TREE" && pwd -P)/"}"`,
    ...languages.map(
      ({ name, analysis }) => `if [ -f "$plan.${name}" ]; then ran=1; ${analysis.documentRunner} || exit; fi`,
    ),
    `[ -n "$ran" ] || { echo "the code of $1 cannot be read" >&2; exit 1; }`,
  ];
  const renderer = [
    `for word; do case "$word" in *.qmd|*.[Rr]md|*.ipynb) [ -f "$word" ] && { ${DOCUMENT_RUNNER} "$word"; exit; };; esac; done`,
    `echo "name the document to run" >&2; exit 1`,
  ];
  return [
    ...starters,
    [DOCUMENT_RUNNER, runner.join("\n")],
    ...["quarto", "jupyter", "jupyter-nbconvert"].map((name): [string, string] => [name, renderer.join("\n")]),
  ];
}

const bytesUnder = (...folders: string[]): number =>
  folders.flatMap((folder) => [...filesUnder(folder).values()]).reduce((sum, { size }) => sum + size, 0);

/** Runs one line of shell from the root of `tree`. What the probes see, and what it prints, is left in `scratch/step`. */
export async function runCommand(command: string, tree: string, scratch: string, machine: Machine): Promise<Ending> {
  for (const folder of ["step/figures", "step/tables", "home", "tmp"])
    mkdirSync(join(scratch, folder), { recursive: true });
  for (const [name, script] of programsOf(machine)) writeUnder(scratch, `bin/${name}`, `#!/bin/sh\n${script}\n`);
  const output = ["stdout", "stderr"].map((name) => openSync(join(scratch, "step", name), "a")) as [number, number];
  const interpreters = [...machine.interpreters.values()].filter((one) => "program" in one);
  const allowed = bytesUnder(tree) + machine.limits.diskBytes;
  const running = await machine.launcher({
    interpreter: {
      program: "/bin/sh",
      version: "",
      files: [...new Set(interpreters.flatMap(({ files }) => files))],
      variables: {},
    },
    tree,
    harness: packagePath("harness"),
    command: () => ["-c", [...languages.map(({ analysis }) => analysis.setUp), command].join("\n")],
    variables: {
      ...Object.fromEntries([...ONE_THREAD, "POLARS_MAX_THREADS", "MC_CORES"].map((name) => [name, "1"])),
      ...Object.assign({}, ...interpreters.map(({ variables }) => variables)),
      LANG: machine.locale,
      LANGUAGE: "en",
      USER: "analyst",
      TZ: "UTC",
      PYTHONHASHSEED: "0",
      SOURCE_DATE_EPOCH: `${machine.moment}`,
      CODEGLOSS_MOMENT: `${machine.moment}`,
    },
    analysis: {
      scratch,
      data: machine.data,
      output,
      limits: machine.limits,
      variables: (places) => ({
        PATH: [
          `${places.scratch}/bin`,
          ...interpreters.map(({ program }) => dirname(program)),
          "/usr/local/bin:/usr/bin:/bin",
        ].join(":"),
        HOME: `${places.scratch}/home`,
        TMPDIR: `${places.scratch}/tmp`,
        CODEGLOSS_TREE: places.tree,
        CODEGLOSS_HARNESS: places.harness,
        CODEGLOSS_STEP: `${places.scratch}/step`,
        CODEGLOSS_DOCUMENTS: `${places.scratch}/documents`,
      }),
    },
  });

  let limit: Ending["limit"];
  const start = performance.now();
  let nextCount = start + 1000;
  const hasSaidTooMuch = (): boolean => output.some((file) => fstatSync(file).size > ANALYSIS_LIMITS.outputBytes);
  function look(): void {
    const now = performance.now();
    if (now - start > machine.seconds * 1000) limit ??= "time";
    if (hasSaidTooMuch()) limit ??= "output";
    if (now > nextCount) {
      if (bytesUnder(tree, scratch) > allowed) limit ??= "disk";
      // Counting takes at most a twentieth of the time.
      nextCount = now + Math.max(1000, 20 * (performance.now() - now));
    }
    if (limit) running.kill();
  }
  const timer = setInterval(look, LOOK_MS);
  try {
    const [status] = await once(running.child, "exit");
    running.kill();
    if (hasSaidTooMuch()) limit ??= "output";
    if (bytesUnder(tree, scratch) >= allowed) limit ??= "disk";
    limit ??= running.passed;
    return { hasFailed: status !== 0 || limit !== undefined, limit, root: running.places.tree };
  } finally {
    clearInterval(timer);
    for (const file of output) closeSync(file);
  }
}
