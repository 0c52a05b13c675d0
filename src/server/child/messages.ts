import type { Prose } from "../../explain/outcome.js";
import type { GitHubSettings } from "../../forges/github/settings.js";
import type { SandboxSettings } from "../../sandbox/settings.js";
import type { Work } from "../queue/work.js";
import type { Ending } from "../queue/worker.js";

/** The operator's choices for every review. */
export interface ReviewSettings {
  model: string | undefined;
  prose?: Prose;
  cacheRoot: string;
  examples: Omit<SandboxSettings, "env">;
}

export interface Assignment extends ReviewSettings {
  work: Work;
  /** How many tries came before. */
  earlier: number;
  /** With a token for this one repository. */
  github?: GitHubSettings & { appId: number };
}

export type ToChild = { type: "start"; assignment: Assignment } | { type: "granted" | "refused" };

export type FromChild =
  | { type: "note"; text: string }
  | { type: "mirror"; path: string }
  | { type: "write" }
  | { type: "linger" }
  | { type: "end"; ending: Ending };
