import { words } from "../../../text.js";
import type { ParsedFile } from "../../language.js";
import type { Syntax } from "../../syntax.js";
import { importedName } from "../imports.js";
import { catalogue } from "./catalogue.js";

/** The commonest of the standard library's modules, which load in the same way wherever they stand. */
const STANDARD = words(`__future__ abc argparse collections contextlib copy csv dataclasses datetime enum functools gc
  glob gzip hashlib importlib inspect io itertools json logging math multiprocessing operator os pathlib pickle platform
  pprint random re shutil site string subprocess sys tempfile time traceback typing unittest urllib warnings`);

const SETS_PATH = /^(sys\.path(\.(append|insert|extend))?|os\.chdir|site\.addsitedir)$/;
const SETS_ENVIRONMENT = /^(os\.(environ(\.(update|setdefault))?|putenv)|dotenv\.load_dotenv)$/;

export function preparesLoads(statement: Syntax, file: ParsedFile): ((module: string) => boolean) | undefined {
  const [first] = statement.type === "assign" || statement.type === "call" ? statement.children : [];
  const subject = first?.type === "index" ? first.children[0] : first;
  const name = (subject && importedName(subject, file)) ?? "";
  const setsPath = SETS_PATH.test(name);
  if (!setsPath && !SETS_ENVIRONMENT.test(name)) return undefined;
  return (module) => {
    const [library = ""] = module.split(".");
    const isInstalled = catalogue.described().some((known) => known.name === library);
    return !STANDARD.has(library) && library !== "dotenv" && !(setsPath && isInstalled);
  };
}
