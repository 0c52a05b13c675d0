/** Where a call comes from: the repository, a mined call with other arguments, the parameters' use, or the model. */
export const ORIGINS = ["mined", "varied", "synthetic", "generated"] as const;
export type Origin = (typeof ORIGINS)[number];

/**
 * What a change did to one call, from what a reviewer most needs to see:
 * - `fails`: it worked before, and fails now;
 * - `differs`: another value, error, warning, printed text or changed argument;
 * - `works`: it failed before, and works now;
 * - `accepts`: it passes an argument that the old code did not take;
 * - `same`: nothing that was observed;
 * - `new`: there is no old code to compare with.
 */
export const VERDICTS = ["fails", "differs", "works", "accepts", "same", "new"] as const;
export type Verdict = (typeof VERDICTS)[number];

/** The values that a changed expression took in head. */
export interface Probe {
  line: number;
  code: string;
  /** The first few that differ, in order. */
  values: string[];
}

/** A call that ran the changed lines, and gave the same result twice. All its text is plain, and untrusted. */
export interface Example {
  /** May span lines. For a block, it is the block's result, and `setup` holds the inputs. */
  call: string;
  /** Statements that ran before the call, without imports. */
  setup: string[];
  /** One line. Empty when the verdict is `new`. */
  before: string;
  after: string;
  differs: boolean;
  verdict: Verdict;
  origin: Origin;
  /** The file that it, or the call that it varies, was found in. */
  source: string | null;
  probes: Probe[];
  /** Other changed functions that it ran, which may be the cause of a difference. */
  alsoRuns: string[];
  /** It fails in the same way with this unit's edit undone, and no other unit shows that failure. */
  causedElsewhere?: true;
  /** It fails, but the repository makes no such call, and other calls still work. */
  isCornerCase?: true;
}

/** How the search for one unit's examples went. */
export interface Trial {
  tried: number;
  /** Those that ran the changed lines and could be compared. */
  reached: number;
  /** Why calls were lost, such as a missing package or a passed limit. Text with code spans, one line each. */
  problems: string[];
}

/** Tests for one file. Each passed on head under the real runner, and failed when its function was broken. */
export interface OfferedTests {
  path: string;
  framework: "pytest" | "unittest" | "testthat";
  names: string[];
  /** A unified diff against head, for `git apply`. */
  patch: string;
  /** The same as an insertion after one line of head, with `\n` for line ends. Null for a new file. */
  insertion: { line: number; lineText: string; text: string } | null;
}
