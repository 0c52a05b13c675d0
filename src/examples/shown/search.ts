import { calleeName, isLiteral, nodesOf } from "../../languages/syntax.js";
import type { Reply } from "../../sandbox/protocol.js";
import { distinct } from "../../sets.js";
import { type Candidate, keyOf, lengthOf } from "../candidates/candidate.js";
import { snippetOf } from "../candidates/snippet.js";
import { synthesised } from "../candidates/synthesise.js";
import { applied } from "../candidates/vary.js";
import { MISSING_PACKAGE } from "../compare.js";
import { reachOf } from "../places.js";
import type { Batch, Runner } from "../runner.js";
import type { Subject } from "../subject.js";
import { withInputNamed } from "./layout.js";

interface Worked {
  candidate: Candidate;
  reply: Reply;
}

export interface Quest {
  subject: Subject;
  batch: Batch;
  runner: Runner;
  hasTime(): boolean;
  /** Is given each error that a call ended in. */
  errors: Set<string>;
}

const MOST = { characters: 320, setup: 3, runs: 24, working: 8, factories: 2 };
/** With fewer characters or different values, a call is no easier to read, and likelier to be a corner case. */
const SHORT_ENOUGH = 50;
const VALUES_ENOUGH = 3;

function isFit(candidate: Candidate, { unit }: Subject): boolean {
  const { imports, setup, call, standIn } = candidate;
  const { unfit, importsFor } = unit.file.language.examples.showing;
  const statements = [...setup, call];
  return (
    !standIn &&
    setup.length <= MOST.setup &&
    lengthOf(candidate) <= MOST.characters &&
    !statements.some((text) => text.includes("\n")) &&
    !unfit.test([...importsFor(imports, statements.join(" ").split(/\W+/)), ...statements].join("\n"))
  );
}

/** Whether the last statement itself calls the function, or calls what the function gave. */
async function isAbout(candidate: Candidate, { unit, entries }: Subject): Promise<boolean> {
  const { language } = unit.file;
  const last = (await snippetOf(language, candidate))?.statements.at(-1);
  const names =
    unit.owner && !/\.(__\w+__|initialize)$/.test(unit.name)
      ? [language.calledAs(unit)]
      : language.examples.entriesOf(unit);
  const isNamed = (name: string | undefined): boolean =>
    name !== undefined && names.includes(name) && entries.has(name);
  const final =
    last && language.examples.mining.isPiped(last.children.at(-1) ?? last, last) ? last.children.at(-1) : last;
  if (final?.type === "member") return unit.owner !== undefined && isNamed(final.children[1]?.value);
  return isNamed(calleeName(final)) || (final?.type === "call" && isNamed(calleeName(final.children[0])));
}

/** In characters: what makes a call slow to read, or unlike the function's usual use. */
function costOf(candidate: Candidate, { subject, batch }: Quest): number {
  const { setup, call, source, origin, distance = 0 } = candidate;
  const { examples } = subject.unit.file.language;
  const isFromTest = source !== null && batch.after.project.isTest(source);
  const values = new Set([...setup, call].join(" ").match(/"[^"]*"|'[^']*'|\b\d[\d._]*/g));
  return (
    Math.max(lengthOf(candidate), SHORT_ENOUGH) +
    10 * Math.max(VALUES_ENOUGH - values.size, 0) +
    15 * setup.length +
    40 * Object.keys(examples.values.imports).filter((name) => call.includes(`${name}.`)).length +
    10 * distance +
    (origin === "synthetic" ? 200 : isFromTest ? 40 : 0) +
    (examples.showing.empty.test([...setup, call].join("\n")) ? 80 : 0)
  );
}

function hasWorked({ stopped, error, foreign, warnings, wrote, marks }: Reply, subject: Subject): boolean {
  return !stopped && !error && !foreign && warnings.length + wrote.length === 0 && reachOf(subject, marks).entered;
}

async function workingAmong(candidates: Candidate[], quest: Quest): Promise<Worked[]> {
  const { subject, runner, hasTime } = quest;
  const fit = candidates.filter((candidate) => isFit(candidate, subject));
  const found: Worked[] = [];
  let runs = 0;
  let guessed: string | undefined;
  const rank = (candidate: Candidate): number => (candidate.origin === "synthetic" ? 0 : costOf(candidate, quest));
  for (const candidate of fit.sort((a, b) => rank(a) - rank(b))) {
    if (runs >= MOST.runs || found.length >= MOST.working || !hasTime()) break;
    if (!(await isAbout(candidate, subject))) continue;
    const reply = await runner.run(subject, candidate, true);
    // One call that hangs is enough to wait for.
    runs += reply.stopped ? MOST.runs / 2 : 1;
    if (reply.error) quest.errors.add(reply.error);
    if (!hasWorked(reply, subject)) continue;
    if (candidate.origin === "synthetic") {
      // The likeliest kinds of input come first. Others may get through by luck.
      guessed ??= String(reply.inputs);
      if (guessed !== String(reply.inputs)) continue;
    }
    if (!reply.echo || reply.printed) found.push({ candidate, reply });
  }
  return found;
}

/** A function that is given back shows nothing until it is called. */
async function withFactoriesCalled(found: Worked[], quest: Quest): Promise<Worked[]> {
  const plain = found.filter(({ reply }) => reply.kind !== "function");
  if (plain.length > 0) return plain;
  const calls = found.slice(0, MOST.factories).flatMap(({ candidate }) => applied(candidate, quest.batch.language));
  return (await workingAmong(calls, quest)).filter(({ reply }) => reply.kind !== "function");
}

/** A call that changes its input is followed by that input. Undefined where there is nothing to show. */
async function inView({ candidate, reply }: Worked, subject: Subject): Promise<Candidate | undefined> {
  const { listed } = subject.unit.file.language.examples.showing;
  if (reply.kind !== "none" || reply.printed || reply.opaque)
    return { ...candidate, call: listed(candidate.call, reply.checks) };
  const [changed] = reply.mutated[0] ?? [];
  if (changed === undefined) return undefined;
  const isFirstAlone = reply.inputs.slice(1).every((kind) => /^(number|string|flag)$/.test(kind));
  const named = /^\w+$/.test(changed)
    ? { ...candidate, name: changed }
    : isFirstAlone && (await withInputNamed(candidate, subject));
  return named ? { ...named, setup: [...named.setup, named.call], call: named.name } : undefined;
}

/** Nothing came of nothing, or of a guess. */
function isCornerCase({ candidate, reply }: Worked, { unit }: Subject): boolean {
  const { empty } = unit.file.language.examples.showing;
  const value = reply.kind === "none" ? "" : (reply.value ?? "");
  const isEmpty = /^0 rows/.test(value) || value.match(empty)?.[0] === value;
  return isEmpty && (candidate.origin === "synthetic" || empty.test(candidate.call));
}

/** A result that has gaps, or only spells an input, says less of what the function is for. */
async function dullnessOf({ candidate, reply }: Worked, { unit }: Subject): Promise<number> {
  const { language } = unit.file;
  const value = reply.kind === "none" ? "" : (reply.value ?? "");
  const statements = (await snippetOf(language, candidate))?.statements ?? [];
  const literals = statements.flatMap((statement) => nodesOf(statement)).filter(isLiteral);
  const isSpelt = literals.some((node) => node.value === value.replace(/^["']|["']$/g, ""));
  return (isSpelt ? 60 : 0) + (language.examples.showing.empty.test(value) ? 80 : 0);
}

/** The error, if the function's own file needs a package that is not installed. One that only a test needs is none. */
export async function missingPackage({ subject, runner, errors }: Quest): Promise<string | undefined> {
  const imported = [...subject.unit.file.imports.values()].map(({ module }) => module.split(".")[0]);
  const isOwn = (error: string): boolean => error.split(/\W+/).some((word) => word && imported.includes(word));
  const inLoading = (await runner.show(subject, [])).error ?? "";
  return [inLoading, ...[...errors].filter(isOwn)].find((error) => MISSING_PACKAGE.test(error));
}

/** Calls that ran the function cleanly and have something to show, the best first. */
export async function callsToShow(mined: Candidate[], quest: Quest): Promise<Candidate[]> {
  const { subject, batch } = quest;
  const own = await workingAmong(mined, quest);
  // A call with values of any kind may run by luck, and would teach the wrong use.
  const madeUp = await workingAmong((await synthesised(subject.unit, subject, batch.after)).likely, quest);
  const costs = new Map<Candidate, number>();
  for (const found of [own, madeUp]) {
    for (const worked of await withFactoriesCalled(found, quest)) {
      const shown = isCornerCase(worked, subject) ? undefined : await inView(worked, subject);
      if (shown) costs.set(shown, costOf(worked.candidate, quest) + (await dullnessOf(worked, subject)));
    }
  }
  return distinct(
    [...costs].sort((a, b) => a[1] - b[1]).map(([candidate]) => candidate),
    keyOf,
  );
}
