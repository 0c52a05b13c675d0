/** How repository code may be run. These are the operator's alone: no config key sets one. */
export interface SandboxSettings {
  /** Comes before the repository's config. */
  enabled?: boolean;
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
