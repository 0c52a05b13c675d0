import type { Document, Language } from "../language.js";
import { tokensFrom } from "./lexer.js";

// Snakemake's rules as Python, line for line: `rule a:` becomes `with rule("a"):`, and `input: "x"` becomes `input("x")`.

const RULE = /^(\s*)(?:rule|checkpoint|module|subworkflow|use rule .*?\bas)\b\s*([\w*]*)(?:\s+with)?\s*:\s*(#.*)?$/;
const DIRECTIVE = /^(\s*)(\w+)\s*:(?!=)\s*(.*)$/;
const AT_TOP =
  /^(configfile|include|report|container|containerized|singularity|conda|workdir|localrules|ruleorder|wildcard_constraints|envvars|pepfile|pepschema|scattergather|onstart|onsuccess|onerror)$/;
const HOLDS_CODE = /^(run|onstart|onsuccess|onerror)$/;

export function isSnakefile(path: string): boolean {
  return /(^|\/)snakefile$|\.smk$/i.test(path);
}

const indentOf = (line: string): number => line.search(/\S/);
const isCode = (line: string): boolean => /^\s*[^\s#]/.test(line);

export function snakefileCode(text: string, language: Language): Omit<Document, "path"> {
  const lines = text.split("\n");
  /** The last line of code that is indented under this one, or lies in one of its strings or brackets. */
  function endOf(first: number): number {
    const rest = lines.slice(first).join("\n");
    let [line, last, depth] = [first, first, 0];
    for (const token of tokensFrom(rest)) {
      line += token.text.split("\n").length - 1;
      const next = lines[line] ?? "";
      if (token.text === "\n" && depth <= 0 && isCode(next) && indentOf(next) <= indentOf(lines[first] ?? "")) break;
      if (!/^[\s#]/.test(token.text)) last = line;
      depth = token.depth;
    }
    return last;
  }
  function close(last: number): void {
    const line = lines[last] ?? "";
    const comment = /"""|'{3}/.test(line) ? undefined : [...tokensFrom(line)].find(({ text }) => text.startsWith("#"));
    lines[last] = `${line.slice(0, comment?.start).trimEnd()})${comment ? `  ${comment.text}` : ""}`;
  }

  let ruleEnd = -1;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? "";
    const [isRule, margin, name] = RULE.exec(line) ?? [];
    const [, indent, directive = "", rest] = DIRECTIVE.exec(line) ?? [];
    if (isRule) {
      ruleEnd = endOf(at);
      lines[at] = `${margin}with rule("${name}"):`;
    } else if (/^\s*use rule /.test(line)) lines[at] = line.replace("use rule", "pass  # $&");
    else if (directive && (at <= ruleEnd || AT_TOP.test(directive))) {
      const last = endOf(at);
      lines[at] = HOLDS_CODE.test(directive) ? `${indent}if ${directive}: ${rest}` : `${indent}${directive}(${rest}`;
      if (!HOLDS_CODE.test(directive)) close(last);
      at = last;
    }
  }
  // Snakemake has more syntax than this knows, so an error here may be ours.
  const whole = { startLine: 1, endLine: lines.length, form: "script", runs: true, isTolerant: true } as const;
  return { lines, chunks: [{ language, ...whole }] };
}
