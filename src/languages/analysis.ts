/**
 * What a probe watches:
 * - `value`: what a call gives, which may be a table, a model or a test. `fit`: a model that was fitted in place;
 * - `metric`: a score. `subset`: the rows that a step leaves;
 * - `prints`: a call that prints. `statement`: a top-level expression, whose value may be printed;
 * - `path`: where a file is about to be written.
 */
export type ProbeKind = "value" | "fit" | "metric" | "subset" | "prints" | "statement" | "path";

/** What a language says of running a whole analysis. Its half of the probes is in `harness/analysis`. */
export interface AnalysisRules {
  /** The function that a probe calls, with its number, the value, and perhaps what went in. */
  probe(kind: ProbeKind): string;
  /** Whether this code means the same as an argument of a call. `next` is the start of what follows it. */
  mayWrap(code: string, next: string): boolean;
  /** The names by which commands start the interpreter. The first runs a script. */
  programs: string[];
  /** Where one of them is, given the operator's interpreter. */
  pathOf(program: string, interpreter: string): string;
  /** A line of shell after which the interpreter starts with the probes. */
  setUp: string;
  /** A line of shell that runs the code of the document `"$1"`. */
  documentRunner: string;
  /** A file that describes a whole pipeline, and the command that makes it. */
  pipeline?: { file: string; command: string };
  /** Scripts that are no analysis, by their text: apps and installers. */
  neverEnds: RegExp;
  takesArguments: RegExp;
  /** Code that takes in all the files of a folder. */
  listsFiles: RegExp;
  /** The parts of printed text that only repeat the code, or number the lines. */
  echo: RegExp;
  /** The error that ended it, and the lines of the project that led there, the innermost last. */
  failureIn(stderr: string): { message: string; frames: { path: string; line: number }[] } | undefined;
  /** Its first group that matches is the name. */
  missingPackage: RegExp;
}
