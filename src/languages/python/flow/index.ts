import type { FlowRules } from "../../flow.js";
import { tablesAfter } from "./columns.js";
import { cutsIn } from "./cuts.js";
import { isSupplied } from "./names.js";
import { isOffered, refusedParameters } from "./packages.js";
import { filesOf, mentionsOf, textOf } from "./paths.js";
import { stepsIn } from "./steps.js";

export const flow: FlowRules = {
  sharesWorkspace: false,
  stepsIn,
  textOf,
  filesOf,
  mentionsOf,
  namespaceOf: () => undefined,
  isSupplied,
  cutsIn,
  tablesAfter,
  isOffered,
  isPassedOn: async () => false,
  importedWhole: async () => [],
  refusedParameters,
};
