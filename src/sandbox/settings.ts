import type { Allowance } from "./limits.js";

/** What the operator says of running the analysis. It comes before the repository's config. */
export interface ResultSettings {
  enabled?: boolean;
  run?: string[];
  /** Folders that are not committed, and where the analysis expects each. */
  data?: { folder: string; place: string }[];
  /** How much may be posted of a run on those. By default, only whether each result changed. */
  dataShow?: "status" | "statistics" | "values";
  /** The report is for a page on the operator's own machine, and holds the figures. */
  keepsPictures?: boolean;
  /** In place of `ANALYSIS_LIMITS`, so that a test can pass a limit cheaply. No flag sets it. */
  limits?: Partial<Allowance>;
}

/** How repository code may be run. These are the operator's alone: no config key sets one. */
export interface SandboxSettings {
  /** Comes before the repository's config. */
  enabled?: boolean;
  results?: ResultSettings;
  /** An interpreter, or the folder of a virtualenv or conda environment. By default, the one on the PATH. */
  python?: string;
  rscript?: string;
  /** More folders of R packages, such as renv's. */
  rLibraries: string[];
  unsandboxed: boolean;
  runForks: boolean;
  /** A folder that holds the code under review, from which no interpreter is started. */
  checkout?: string;
  /** For finding and asking the interpreters. None of it reaches repository code. */
  env: Record<string, string | undefined>;
}
