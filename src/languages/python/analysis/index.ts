import type { AnalysisRules } from "../../analysis.js";
import { callAt } from "./calls.js";
import { packages } from "./packages.js";
import { randomness } from "./randomness.js";
import { keywords } from "./signatures.js";

export const analysis: AnalysisRules = {
  callAt,
  keywords,
  pathBuilders: /^(Path|join|expanduser|abspath|glob|listdir|makedirs)$/,
  randomness,
  packages,
};
