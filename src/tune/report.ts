import type { Skipped } from "../sources/read.js";
import type { DataSummary } from "./data-files.js";
import type { Scores } from "./score.js";
import type { Training } from "./trainer.js";

interface Common {
  version: 1;
  commit: string;
  skipped: Skipped[];
  warnings: string[];
}

export interface Tuned {
  outcome: "tuned";
  data: DataSummary;
  base: string;
  training: Training;
  /** Null where no code was run. */
  scores: Scores | null;
  /** As `examples.model` takes it. */
  model: string;
  recommended: boolean;
  /** An earlier model that kept the name, since the new one did not win. */
  kept: string | null;
}

/** What `tune --format json` prints. */
export type TuneReport = Common &
  (
    | { outcome: "exported"; data: DataSummary; folder: string }
    | { outcome: "current"; model: string; learntFrom: string; drift: number }
    | Tuned
  );
