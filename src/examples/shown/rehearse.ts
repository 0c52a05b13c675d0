import { MASK } from "../../credentials/names.js";
import { namesIn } from "../../languages/examples.js";
import type { Reply } from "../../sandbox/protocol.js";
import type { Candidate } from "../candidates/candidate.js";
import { snippetOf } from "../candidates/snippet.js";
import { importsOf, type Runner } from "../runner.js";
import type { Subject } from "../subject.js";
import { laidOut } from "./layout.js";
import type { Quest } from "./search.js";

/** An example as it would be written, and what each of its statements printed. */
export interface Draft {
  lines: string[];
  statements: string[];
  outputs: string[];
}

/** Another season, day and hour than the stopped clock's, and past any date that a test takes for the future. */
const MUCH_LATER = Date.UTC(2191, 10, 27, 23, 41, 7) / 1000;

function isClean({ stopped, error, foreign, warnings, printed }: Reply): boolean {
  return !stopped && !error && !foreign && warnings.length === 0 && !printed;
}

/** Whether these very lines pass, and print what they did at first. */
export async function holds(
  { lines, outputs }: Draft,
  subject: Subject,
  runner: Runner,
  at?: number,
): Promise<boolean> {
  const reply = await runner.show(subject, lines, at);
  return isClean(reply) && reply.passed && JSON.stringify(reply.outputs) === JSON.stringify(outputs);
}

/** Writes the call as an example, with what it prints. Undefined if that is unsafe to write, or follows the clock. */
export async function draftOf(candidate: Candidate, { subject, batch, runner }: Quest): Promise<Draft | undefined> {
  const { importsFor, write, isSafe } = batch.language.examples.showing;
  const body = await laidOut(candidate, subject);
  if (!body) return undefined;
  const names = (await snippetOf(batch.language, candidate))?.statements.flatMap(namesIn) ?? [];
  const all = [...importsFor(importsOf(candidate, subject.unit, batch.after.paths), names), ...body];
  const first = await runner.show(subject, write(all, []));
  if (!isClean(first) || first.outputs.length !== all.length) return undefined;
  const isNeeded = (_: string, index: number): boolean =>
    index >= all.length - body.length || !first.spare.includes(index);
  const [statements, outputs] = [all.filter(isNeeded), first.outputs.filter(isNeeded)];
  const draft = { lines: write(statements, outputs), statements, outputs };
  if (draft.lines.some((line) => line.includes(MASK))) return undefined;
  return isSafe(statements, outputs) && (await holds(draft, subject, runner, MUCH_LATER)) ? draft : undefined;
}
