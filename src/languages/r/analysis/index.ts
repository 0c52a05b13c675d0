import type { AnalysisRules } from "../../analysis.js";
import { callAt } from "./calls.js";
import { packages } from "./packages.js";
import { randomness } from "./randomness.js";
import { keywords } from "./signatures.js";

export const analysis: AnalysisRules = {
  callAt,
  keywords,
  pathBuilders: /^(file\.path|paste0?|path|path\.expand|normalizePath|glue|sprintf|list\.files|dir\.create)$/,
  randomness,
  packages,
};
