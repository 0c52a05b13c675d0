import { posix } from "node:path";
import type { FlowRules } from "../../flow.js";
import { tablesAfter } from "./columns.js";
import { cutsIn } from "./cuts.js";
import { isSupplied } from "./names.js";
import { importedWhole, isOffered, isPassedOn, namespaceOf, refusedParameters } from "./packages.js";
import { textOf } from "./paths.js";
import { stepsOf } from "./steps.js";

export const flow: FlowRules = {
  sharesWorkspace: true,
  stepsIn: (file, chunk) => stepsOf(chunk.statements, file),
  textOf,
  filesOf: () => [],
  mentionsOf: (path) => [[posix.basename(path)]],
  namespaceOf,
  isSupplied,
  cutsIn,
  tablesAfter,
  isOffered,
  isPassedOn,
  importedWhole,
  refusedParameters,
};
