import type { ShowingRules } from "../../example-writing.js";

const MOST_PRINTED = 12;

/**
 * roxygen2 reads `@` as a tag or an escape, and escapes `%` itself. R CMD check wants ASCII where a package names no
 * encoding. Rd knows R's strings, but takes a quote or a brace between backticks or in a comment as its own.
 */
function isSafe(statements: string[]): boolean {
  const code = statements.join("\n");
  return !/[@\\`]|[^\n -~]/.test(code) && !code.replace(/"[^"\n]*"|'[^'\n]*'/g, "").match(/["'#]/);
}

function transcript(statements: string[], outputs: string[]): string[] {
  return statements.flatMap((statement, index) => {
    const printed = outputs[index] ? outputs[index].split("\n") : [];
    const shown = printed.length > MOST_PRINTED ? [...printed.slice(0, MOST_PRINTED), "…"] : printed;
    return [...statement.split("\n"), ...shown.map((line) => `#> ${line}`.trimEnd())];
  });
}

export const showing: ShowingRules = {
  moduleOf: () => undefined,
  importsFor: () => [],
  unfit:
    /:::|!!|\b(library|require\w*|(expect|local|with|skip)_\w+|test_path|temp(file|dir)|set\.seed|options|Sys\.\w+|setwd)\(|<<-|<- function|^(for|while|if)\b/m,
  empty:
    /\b(NULL|NaN|Inf|NA(_\w+_)?|(c|list|factor|character|numeric|double|integer|logical)\(0?\))(?!\w)|""|\(0\)|c\((?<twice>\w+), \k<twice>\)/,
  listed: (call) => call,
  indent: "  ",
  write: (statements) => statements.flatMap((statement) => statement.split("\n")),
  transcript,
  isSafe,
};
