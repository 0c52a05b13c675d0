import type { ShowingRules } from "../../example-writing.js";
import { moduleAt } from "./modules.js";

/** What would end the docstring, be read as an escape or a directive, or be stripped by an editor. */
const UNSAFE = /"""|'''|\\|doctest:|[^\S\n]$|[^\P{C}\n]|[\u2028\u2029]/mu;
/** What doctest would run, or a docstring's parser would take for a heading or a field. */
const NOT_OUTPUT = /^\s*(>>>|\.\.\.|[-=~^]{3,}$|:\w|[A-Z][\w ]*:$|Traceback|<BLANKLINE>)/m;
/** Its order follows the hashes of its strings, which two processes may share by luck. */
const SET_OF_STRINGS = /\{\(?b?'[^{}:]*, [^{}:]*\}/;
const LONGEST_OUTPUT = { lines: 12, characters: 76 };

function linesOf(output: string): string[] {
  return output ? output.replace(/\n$/, "").split("\n") : [];
}

function isSafe(statements: string[], outputs: string[]): boolean {
  const printed = outputs.flatMap(linesOf);
  return (
    ![...statements, ...outputs].some((text) => UNSAFE.test(text)) &&
    !outputs.some((text) => NOT_OUTPUT.test(text) || SET_OF_STRINGS.test(text)) &&
    printed.length > 0 &&
    printed.length <= LONGEST_OUTPUT.lines &&
    printed.every((line) => line.length <= LONGEST_OUTPUT.characters)
  );
}

function write(statements: string[], outputs: string[]): string[] {
  return statements.flatMap((statement, index) => [
    ...statement.split("\n").map((line, row) => `${row === 0 ? ">>>" : "..."} ${line}`),
    ...linesOf(outputs[index] ?? "").map((line) => line || "<BLANKLINE>"),
  ]);
}

function boundBy(line: string): string {
  return line.split(" ").at(-1)?.split(".")[0] ?? "";
}

export const showing: ShowingRules = {
  moduleOf(path, paths) {
    const { name, packaged } = moduleAt(path, paths);
    return packaged ? name : undefined;
  },
  importsFor(imports, names) {
    const order = (line: string): string => line.replace(/^import/, "");
    const used = imports.filter((line) => names.includes(boundBy(line))).sort((a, b) => (order(a) < order(b) ? -1 : 1));
    // `import a.b` adds nothing to `import a`, if the call passes without it.
    return used.filter((line) => !/^import \w+\.\S+$/.test(line) || !used.includes(`import ${boundBy(line)}`));
  },
  unfit:
    /\b(pytest|unittest|hypothesis|freezegun|mock|Mock|monkeypatch|self_\w+|tmp_?(path|dir)|tempfile|tests?|testing\w*|random|open|(utc)?now|today|__\w+__)\b|^(def|class|for|while|with|if|try|del|@)\b/m,
  empty:
    /\b(None|nan|inf|NaN|NaT|object\(\))|(?<![\w)\]])(\[\]|\(\))|\(0\)|\{\}|""|''|Empty DataFrame|<\w[\w. ]* object/,
  listed(call, [check]) {
    if (check?.actual === "list(result)") return `list(${call})`;
    return check?.actual.startsWith("[list(item)") ? `[list(item) for item in ${call}]` : call;
  },
  indent: "    ",
  write,
  transcript: write,
  isSafe,
};
