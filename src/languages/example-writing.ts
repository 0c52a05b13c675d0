import type { Unit } from "./language.js";

// How a language writes an example down: as a test, or in documentation.

export interface Check {
  actual: string;
  expected: string;
  /** Equal but for rounding. */
  near: boolean;
}

export interface RecordedTest {
  name: string;
  imports: string[];
  /** Scripts to load, and the names to take from the last of them. */
  load: string[];
  takes: string[];
  setup: string[];
  call: string;
  checks: Check[];
  error?: { class: string; message: string };
  warnings: string[];
}

export type Framework = "pytest" | "unittest" | "testthat";

export interface TestingRules {
  /** Where tests of this file go, the best first. The last may be new; the others are used only if they exist. */
  filesFor(path: string, paths: ReadonlySet<string>): string[];
  /** `sample` is the test file, or else another of the project's. */
  frameworkOf(sample: string | undefined): Framework;
  nameOf(unit: Unit, index: number): string;
  write(tests: RecordedTest[], into: { path: string; framework: Framework; text: string }): string;
  /** Blank lines between top-level statements. */
  gap: number;
}

/** How an example is written in a function's documentation. */
export interface ShowingRules {
  /** The module among whose names the example runs, if it is imported by name. */
  moduleOf(path: string, paths: ReadonlySet<string>): string | undefined;
  /** Those of a call's imports that its example shows. `names` are the ones that the call reads. */
  importsFor(imports: string[], names: string[]): string[];
  /** Code that belongs in a test, or needs what a reader may not have. */
  unfit: RegExp;
  /** Values that say nothing of a function's usual work, as arguments or as its result. */
  empty: RegExp;
  /** The call, made to print its items if it gives an iterator. `checks` are what a test could assert of it. */
  listed(call: string, checks: Check[]): string;
  /** One level, inside brackets. */
  indent: string;
  /** `outputs` has what each statement prints, where that is known. */
  write(statements: string[], outputs: string[]): string[];
  /** As a reader would see it at the prompt. */
  transcript(statements: string[], outputs: string[]): string[];
  /** Whether every tool that reads the documentation takes these statements and outputs as they are. */
  isSafe(statements: string[], outputs: string[]): boolean;
}

export const RECORDED_NOTE =
  "Records what the code does today, as run by codegloss. Check that this is what it should do.";
