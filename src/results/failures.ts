import { languages } from "../languages/index.js";
import { CannotRun } from "../sandbox/limits.js";
import { shorten, words } from "../text.js";
import type { Rules } from "./compare/rules.js";
import type { FailureCause } from "./result.js";
import type { StepFailure } from "./run/records.js";
import { type Machine, NO_INTERPRETER } from "./run/shell.js";
import { masked, wordsIn } from "./vocabulary.js";

const NETWORK =
  /resolve host|name resolution|name or service not known|nodename nor servname|network is unreachable|URLError|ConnectionError|cannot open URL|URL '|Max retries exceeded/i;
const NO_FILE =
  /No such file|does not exist|not exist\b|doesn't exist|cannot open|cannot change working directory|non-existent directory|FileNotFoundError|Read-only file system/i;
const NO_ARGUMENTS = /arguments are required|Missing (option|argument)|^usage:/im;
const NO_PROGRAM = /(?:\bsh|(?:sh: |line )\d+): ([\w.+-]+): (?:command )?not found|^make: ([\w.+-]+): No such file/m;

/** An error's message may quote a record, so only these and the code's own words are repeated. */
const OF_ERRORS = words(`
  a about accept accepts accessed again all allocate allowed already also ambiguous an any applicable applied apply
  are arg args argument arguments array assertionerror assign assignment at atomic attribute attributeerror available
  axis bad be because been binary binding bounds broadcast but by byte call callable called can cannot cast caused
  character class closure code codec coerce coerced color column columns comparison compute computing concatenate
  condition constant contain contains contrasts converge conversion convert could data datetime decode default defined
  deprecated did different differing dimension dimensions divisible division do document does doesn dtype duplicate
  duplicated each either element elements empty end enough equal evaluate evaluating exactly exceeded except exist
  expected expects explicitly expression factor factors failed false feature features file find finite first fit
  flexible float formal format formula found frame from function generated given got greater has hashable have here
  identifier if ignored implemented implicitly importerror include incompatible inconsistent incorrect index
  indexerror indices inf infinite inner input instance instead int integer interpreted into invalid is it item
  iterable its key keyerror keys keyword label labels large least length lengths less level levels like line list
  logical long many mapping match matched matrix may mean method mismatch missing modified module more multiple must
  na name nameerror names nan needed needs negative new no non none nonetype normal not null number numbers numeric
  object of often one only operand operands operation operator other out overflow package parameter parse perform
  pipeline please positional positive possible present problem provide provided range read recursion reduction
  reference relative removed replace replacement require required requires resolve result row run runtimeerror same
  sample samples selected sequence set shape shapes should singular size slice small specified specify split start
  stop str string subscript subscriptable subset such supplied support supported symbol syntax syntaxerror t table
  takes target terminated test than that there this to token too true truth tuple two type typeerror types unable
  undefined unexpected unhashable unique unknown unpack unrecognized unsupported until unused use used using valid
  valueerror variables vector vectors version via was were when where which while with without wrong you zero
  zerodivisionerror oserror errno space left device`);

/** The sandbox is to blame for it, and where the authors work there would have been a result. */
export function isOfSandbox(message: string): boolean {
  return NETWORK.test(message) || languages.some(({ analysis }) => analysis.missingPackage.test(message));
}

export function causeOf(
  { limit, message }: StepFailure,
  machine: Machine,
  rules: Rules,
  lacksArguments = false,
): FailureCause {
  if (limit) return limit === "time" ? { why: limit, seconds: machine.seconds } : { why: limit };
  const safe = (text: string): string =>
    shorten(
      (rules.show === "values" ? text : masked(text, rules.vocabulary, OF_ERRORS)).replace(/\s+/g, " ").trim(),
      200,
    );
  for (const language of languages) {
    const interpreter = machine.interpreters.get(language);
    if (message.includes(NO_INTERPRETER + language.name) && interpreter instanceof CannotRun)
      return { why: "set-up", message: interpreter.message };
    const name = language.analysis.missingPackage.exec(message)?.slice(1).find(Boolean);
    if (name) return { why: "package", name: shorten(name, 60) };
  }
  if (lacksArguments) return { why: "arguments" };
  if (NETWORK.test(message)) return { why: "network" };
  const program = NO_PROGRAM.exec(message)?.slice(1).find(Boolean);
  if (program) return { why: "program", name: shorten(program, 60) };
  if (NO_FILE.test(message) && !/\bcolumns?\b/i.test(message)) {
    const name = /[‘'"`]([^’'"`\n]*[./\\][^’'"`\n]*)[’'"`]/.exec(message)?.[1];
    if (!name && /working directory/.test(message)) return { why: "absolute path", name: "setwd()" };
    // The home folder, as the sandbox has it.
    const spelt = name?.replace(/^\/.*?\/home\/(?=.)/, (start) => (/codegloss/.test(start) ? "~/" : start));
    if (spelt) return { why: /^([/~]|\w:)/.test(spelt) ? "absolute path" : "file", name: safe(spelt) };
  }
  if (NO_ARGUMENTS.test(message)) return { why: "arguments" };
  if (/MemoryError|cannot allocate/.test(message)) return { why: "memory" };
  if (/File too large|File size limit exceeded/.test(message)) return { why: "disk" };
  const told = safe(message);
  // What is left of a crash's dump says nothing.
  return { why: "error", message: wordsIn(told).length >= told.split("…").length - 1 ? told : "" };
}
