import { dirname, join } from "node:path";
import type { AnalysisRules } from "../analysis.js";

/** They look at the call that they stand in. */
const REFLECTIVE =
  /^(UseMethod|NextMethod|standardGeneric|callNextMethod|Recall|match\.\w+|sys\.\w+|on\.exit|eval\.parent)\(/;

export const analysis: AnalysisRules = {
  probe: (kind) => `.cg_${kind === "fit" || kind === "metric" ? "value" : kind}`,
  // `. %>% f()` makes a function, and `x %<>% f()` assigns only what its whole chain gives.
  mayWrap: (code, next) =>
    !REFLECTIVE.test(code) && !/^[._]$/.test(code) && !(/^\s*%/.test(next) && /^\.\s*%|%<>%/.test(code)),
  programs: ["Rscript", "R"],
  pathOf: (program, interpreter) => join(dirname(interpreter), program),
  // renv would try to download itself. Its packages come with --r-library.
  setUp: `export R_TESTS="$CODEGLOSS_HARNESS/analysis/r/start.R" RENV_CONFIG_AUTOLOADER_ENABLED=FALSE; unset R_ENABLE_JIT`,
  documentRunner: `CODEGLOSS_DOCUMENT="$1" Rscript -e '.cg_document(Sys.getenv("CODEGLOSS_DOCUMENT"))'`,
  pipeline: { file: "_targets.R", command: "Rscript -e 'targets::tar_make()'" },
  neverEnds: /^[^#\n]*\b(shinyApp|runApp|shinyServer|shinyUI|fluidPage|navbarPage|deployApp)\(|^runtime: *shiny/m,
  takesArguments: /\b(commandArgs|docopt|optparse|argparse)\b/,
  listsFiles: /\b(list\.files|dir|dir_ls|Sys\.glob|tar_source|sourceDirectory)\(/,
  echo: /^Call:.*\n(?:.+\n)*|^(?:data: {2}| +Data: | ?Subset: +[a-z!(]| *(?:Formula|Fit|Fixed(?: effects)?): .*~).*\n|^ *\[\d+\] /gm,
  failureIn(stderr) {
    const last = stderr.slice(Math.max(stderr.lastIndexOf("\nError"), 0)).trim();
    const [, message] =
      /^Error(?: in [\s\S]*? ?: ?\s|:\s)(?:! )?([\s\S]*?)(?:\n(?:Calls: |In addition: |Execution halted)|$)/.exec(
        last,
      ) ?? [];
    if (!message) return undefined;
    // The name of a file that cannot be opened is in the warning before.
    const cause =
      /cannot open the connection/.test(message) &&
      stderr.match(/cannot open (?:compressed )?(?:file|URL) .*|URL '.*/g)?.at(-1);
    return { message: cause || message, frames: [] };
  },
  missingPackage: /there is no package called [‘'"]([\w.]+)|[Pp]ackage [‘'"]([\w.]+)[’'"] (?:is )?required/,
};
