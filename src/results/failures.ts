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
const NO_PROGRAM = /(?:^|: )([\w.+-]+): (?:command )?not found|^make: ([\w.+-]+): No such file/m;

/** An error's message may quote a record, so only these and the code's own words are repeated. */
const OF_ERRORS = words(`
  a about all allowed already an any applicable applied are argument arguments array assign at atomic attribute attributeerror axis bad be
  because been binary broadcast but by call callable called can cannot caused character class closure coerced column columns compute
  computing condition constant contain contains contrasts convert could data default defined deprecated did different differing
  dimensions division do does doesn each either element elements empty end equal evaluating exactly exist expected expects factor factors
  failed false file find finite first float found frame from function given got greater has have here if importerror incompatible
  inconsistent incorrect index indexerror inf infinite input int integer invalid is it item key keyerror keyword least length lengths
  less level levels list logical match matrix may mean missing module more must na name nameerror names nan needed new no non none
  nonetype not null number numbers numeric object of one only operand operands operator out package parameter parse pipeline
  positional problem range read removed replacement requires required result row runtimeerror same sample samples selected shape
  shapes should singular size str string subscript subscriptable subset such supplied supported syntax syntaxerror t takes target than that there
  this to too true two type typeerror types undefined unexpected unknown unsupported unused use used valueerror variables vector
  vectors was were when where which while with without you zero zerodivisionerror assertionerror bounds document run code`);

export function causeOf({ limit, message }: StepFailure, machine: Machine, rules: Rules): FailureCause {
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
  const told = safe(message);
  // What is left of a crash's dump says nothing.
  return { why: "error", message: wordsIn(told).length >= told.split("…").length - 1 ? told : "" };
}
