import { keywordIn, type RandomnessRules } from "../../analysis.js";
import { fullName } from "./calls.js";
import { isLocal } from "./packages.js";

const DRAWS = [
  /^numpy\.random\.(?!seed|[gs]et_state|[A-Z](?!andomState$))\w+$/,
  /^random\.(random|randint|randrange|choices?|sample|shuffle|uniform|gauss|\w+variate)$/,
  /^scipy\.stats\.\w+\.rvs$/,
  /^sklearn\..*\.(\w*ShuffleSplit|RandomForest\w+|ExtraTrees\w+|RandomizedSearchCV|resample|shuffle)$/,
];

export const randomness: RandomnessRules = {
  draws({ node, title, given }, file) {
    const name = node.children[0] && fullName(node.children[0], file);
    const shuffle = keywordIn(given, "shuffle")?.value;
    if (!name) return title === "sample()" && given.some(({ value }) => /^(n|frac)$/.test(value));
    if (/^sklearn\..*\.train_test_split$/.test(name)) return (shuffle ?? "True") === "True";
    if (/^sklearn\..*KFold$/.test(name)) return shuffle === "True";
    return DRAWS.some((pattern) => pattern.test(name));
  },
  runBy(file, paths) {
    const modules = [...file.imports.values()].flatMap(({ module, member }) => [...module.split("."), member ?? ""]);
    const names = [...new Set(modules)].filter(Boolean);
    return paths.filter((path) => path.endsWith(".py") && names.some((name) => isLocal(name, path)));
  },
};
