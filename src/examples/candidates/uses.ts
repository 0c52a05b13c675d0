import { walk } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import { argumentsOf, calleeName, type Syntax } from "../../languages/syntax.js";
import type { Subject } from "../subject.js";
import type { Candidate } from "./candidate.js";
import type { Snippet } from "./snippet.js";

export interface Use {
  call: Syntax;
  /** What a pipe or a dot passes it. */
  subject: Syntax | undefined;
}

/** The calls of an entry, and of what an entry returned. */
export function usesIn({ statements, file }: Snippet, { entries }: Subject, imports: string[]): Use[] {
  const uses: Use[] = [];
  for (const statement of statements) {
    walk(statement, (call, above) => {
      const [callee] = call.children;
      const isReturned = callee?.type === "call" || (statement === statements.at(-1) && above.length === 0);
      if (call.type !== "call" || !(entries.has(calleeName(call) ?? "") || isReturned)) return;
      if (above.some(({ type }) => /function|lambda/.test(type))) return;
      const receiver = callee?.type === "member" && callee.value === "." ? callee.children[0] : undefined;
      const isModule = receiver?.type === "name" && imports.some((line) => line.split(/[ .]/).includes(receiver.value));
      const piped = file.language.examples.mining.isPiped(call, above[0]) ? above[0]?.children[0] : undefined;
      uses.push({ call, subject: isModule ? undefined : (receiver ?? piped) });
    });
  }
  return uses;
}

/** The function that a call means, if it is the subject or leads to it. */
export function calleeOf({ call }: Use, { entries, unit }: Subject): Unit | undefined {
  const name = calleeName(call) ?? "";
  const isOwn = name === unit.file.language.calledAs(unit);
  return entries.get(name) ?? (isOwn ? unit : undefined);
}

export function inputsOf(snippet: Snippet, subject: Subject, { imports }: Candidate): Syntax[] {
  return usesIn(snippet, subject, imports).flatMap(({ call, subject: first }) => [
    ...(first ? [first] : []),
    ...argumentsOf(call).flatMap(({ keyword, value }) => (value && !keyword.startsWith("*") ? [value] : [])),
  ]);
}
