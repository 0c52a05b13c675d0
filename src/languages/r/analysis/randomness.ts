import { posix } from "node:path";
import { functionsOfFile, nodesOfFile, type RandomnessRules } from "../../analysis.js";
import { words } from "../../flow.js";
import { calleeName, nodesOf } from "../../syntax.js";

const DRAWS = words(`sample sample.int sample_n sample_frac slice_sample rnorm runif rbinom rpois rexp rgamma rbeta
  rchisq rlnorm rweibull rnbinom rgeom rlogis rmultinom mvrnorm rmvnorm initial_split vfold_cv bootstraps
  createDataPartition createFolds sample.split randomForest ranger boot`);

export const randomness: RandomnessRules = {
  draws({ node, callee }, file) {
    const name = calleeName(node) ?? "";
    return DRAWS.has(name) && callee?.value !== "$" && !functionsOfFile(file).has(name);
  },
  runBy(file, paths) {
    const sourced = nodesOfFile(file)
      .filter((node) => /^(source|sys\.source|load_all|read_chunk)$/.test(calleeName(node) ?? ""))
      .map((call) => nodesOf(call.children[1] ?? call).findLast((node) => node.type === "string")?.value ?? "")
      .map((name) => paths.filter((path) => posix.basename(path) === posix.basename(name)));
    if (sourced.some((found) => found.length === 0)) return undefined;
    return [...sourced.flat(), ...paths.filter((path) => posix.basename(path) === ".Rprofile")];
  },
};
