import type { AnalysisRules } from "../../analysis.js";

export const analysis: AnalysisRules = {};
