import { execFileSync } from "node:child_process";
import { expect } from "@jest/globals";
import { bind } from "../../src/program/binder.js";
import { formalsFrom } from "../../src/program/catalogue/generated.js";
import { PYTHON, testIn } from "../support/examples.js";

/** Each call of up to three arguments with these keywords. An argument's value is its place. */
function callsOf(keywords) {
  const longer = (calls) => calls.flatMap((call) => keywords.map((keyword) => [...call, keyword]));
  return [[], ...longer([[]]), ...longer(longer([[]])), ...longer(longer(longer([[]])))];
}

const codeOf = (call) => call.map((keyword, at) => (keyword ? `${keyword}=${at}` : at)).join();

/** The formal of each argument, or "fails". */
function bound(signature, call, abbreviates) {
  const given = call.map((keyword) => ({ keyword, spreads: false }));
  const { formals, misfit } = bind(given, formalsFrom(signature.split(", ")), { abbreviates });
  const fails = misfit && !(abbreviates && misfit.problem === "missing");
  return `${signature}: ${codeOf(call)}: ${fails ? "fails" : formals.map(({ name }) => name)}`;
}

const cases = (signatures, calls) => signatures.flatMap((signature) => calls.map((call) => [signature, call]));
const linesOf = (program, args, input) =>
  execFileSync(program, args, { input, encoding: "utf8" }).split("\n").slice(0, -1);

testIn("R")("arguments are bound as R binds them", () => {
  const all = cases(
    ["value, verbose=1", "va, value=1, ...", "x, ..., value=1"],
    callsOf(["", "v", "va", "value", "z"]),
  );
  const program = `
    show <- function(label, f, call) cat(label, tryCatch({
      given <- as.list(match.call(f, call, expand.dots = FALSE))[-1]
      paste(rep(names(given), lengths(given))[order(as.numeric(unlist(given)))], collapse = ",")
    }, error = function(error) "fails"), "\\n", sep = "")
    ${all.map(([s, call]) => `show("${s}: ${codeOf(call)}: ", function(${s}) 0, quote(f(${codeOf(call)})))`).join("\n")}\n`;
  expect(all.map(([signature, call]) => bound(signature, call, true))).toEqual(linesOf("Rscript", ["-"], program));
});

testIn("Python")("arguments are bound as Python binds them", () => {
  const all = cases(
    ["a, b=-1", "a, /, b=-1, *, c=-1", "a, *rest, b=-1, **more"],
    callsOf(["", "a", "b", "c"]).filter(
      (call) => !call.some((keyword, at) => (keyword ? call.indexOf(keyword) < at : call[at - 1])),
    ),
  );
  const program = `
def show(label, call):
    try:
        taken = call().items()
        held = [(v, name) for name, one in taken for v in (one.values() if name == "more" else one if name == "rest" else [one])]
        print(label + ",".join(name for value, name in sorted(held) if value >= 0))
    except TypeError:
        print(label + "fails")
${all.map(([s, call]) => `show("${s}: ${codeOf(call)}: ", lambda: (lambda ${s}: locals())(${codeOf(call)}))`).join("\n")}\n`;
  expect(all.map(([signature, call]) => bound(signature, call, false))).toEqual(linesOf(PYTHON, ["-"], program));
});
