/** What a language's calls mean to an analysis. */
export type AnalysisRules = Record<string, never>;
