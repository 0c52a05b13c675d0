import { parametersOf } from "../languages/syntax.js";
import { SANDBOX_LIMITS } from "../sandbox/limits.js";
import type { Reply, Stop } from "../sandbox/protocol.js";
import { code, shorten } from "../text.js";
import type { Candidate } from "./candidates/candidate.js";
import type { Verdict } from "./example.js";
import { adviceOn, NO_FILE } from "./needed-data.js";
import { reachOf } from "./places.js";
import type { Subject } from "./subject.js";

export interface Run {
  candidate: Candidate;
  before: Reply | undefined;
  after: Reply;
}

/** A run is evidence, or was lost. Only a loss that someone could mend, or should hear of, has a `problem`. */
export type Judgement = { verdict: Verdict } | { verdict?: undefined; problem?: string };

export type Judged = Run & Judgement;

const WIDTH = 120;
export const MISSING_PACKAGE = /^ModuleNotFoundError|no package called|(is|are) (not installed|required)\b/;
const STOPS: Record<Stop, string> = {
  time: "did not finish in time",
  memory: `needed more than ${SANDBOX_LIMITS.memoryBytes / 2 ** 30} GB of memory`,
  processes: `started more than ${SANDBOX_LIMITS.processes} processes`,
  output: `printed more than ${SANDBOX_LIMITS.outputBytes / 1000} kB`,
  crash: "ended the interpreter",
  unreadable: "gave a value that cannot be shown",
};

/** Equal when two runs did the same, as far as can be shown. */
export function shownKey({ stopped, parts, error, warnings, printed, mutated, wrote }: Reply): string {
  return JSON.stringify([stopped, parts, error, warnings, printed, mutated, wrote]);
}

/** Equal when two runs did the same, to the end of each value. */
export function outcomeKey(reply: Reply): string {
  return shownKey(reply) + JSON.stringify([reply.checksum, reply.mutatedChecksums]);
}

export function showsChange({ verdict }: Judgement): boolean {
  return verdict === "fails" || verdict === "differs" || verdict === "works";
}

/** A made-up call that has begun to work may be nonsense that the old code rightly refused. */
export function isTelling(run: Judged): boolean {
  return showsChange(run) && (run.verdict !== "works" || run.candidate.origin === "mined");
}

export function judge({ candidate, before, after }: Run, subject: Subject): Judgement {
  const replies = before ? [before, after] : [after];
  const call = code(shorten(oneLine(candidate.call), 60));
  const stop = replies.find(({ stopped }) => stopped)?.stopped;
  const when =
    !before || (before.stopped && after.stopped) ? "" : after.stopped ? " after the change" : " before the change";
  if (stop) return { problem: `${call} ${STOPS[stop]}${when}, and was stopped` };
  const needs = replies.flatMap((reply) => reply.needs ?? []);
  if (needs.length > 0) {
    const error = replies.find((reply) => reply.needs && NO_FILE.test(reply.error ?? ""))?.error;
    return {
      problem: `${error ? `it failed with ${code(shorten(oneLine(error), 80))}, as ` : ""}it needs ${adviceOn([...new Set(needs)])}`,
    };
  }
  const foreign = replies.find((reply) => reply.foreign)?.foreign;
  if (foreign) return { problem: `${code(foreign)} was loaded from outside the code under review` };
  const lacking = replies.find(({ error }) => MISSING_PACKAGE.test(error ?? ""))?.error;
  if (lacking) return { problem: `a package is missing: ${code(shorten(oneLine(lacking), WIDTH))}` };
  if (after.inSetup) return { problem: `the set-up failed: ${code(shorten(oneLine(after.error ?? ""), WIDTH))}` };
  if (before?.inSetup) return {};

  const [old, current] = [reachOf(subject, before?.marks ?? []), reachOf(subject, after.marks)];
  const what = candidate.origin === "synthetic" ? "made-up inputs did not fit" : `${call} failed`;
  const failed = after.error && { problem: `${what}: ${code(shorten(oneLine(after.error), WIDTH))}` };
  // Outside a package, a name may be missing only because the analysis was not run.
  const isUnloaded = (reply: Reply, entered: boolean): boolean => reply.absent && !(entered && subject.home.packaged);
  if (isUnloaded(after, current.entered) || (before && isUnloaded(before, old.entered))) return failed || {};
  if (old.places.length + current.places.length === 0) return failed || {};

  // A made-up call that fails by accident says nothing of the code.
  const isGuess = candidate.origin === "synthetic" && !candidate.distance;
  const isMeant = candidate.origin === "mined" || (!isGuess && (old.raised || current.raised));
  if (replies.every(({ error }) => error) && !(isMeant && (before || current.entered))) return failed || {};
  if (!before) return { verdict: "new" };
  if (outcomeKey(before) === outcomeKey(after) || (before.error && before.error === after.error)) {
    if (replies.some(({ partial }) => partial)) return { problem: "its result is too large to be compared in full" };
    if (after.opaque) return { problem: "its result, such as a plot, cannot be compared" };
    // Two functions that are never called, or two tables that made-up rows never reach, are alike whatever changed.
    const isBlank =
      after.kind === "function" || (candidate.origin === "synthetic" && after.value?.startsWith("0 rows"));
    return isBlank ? {} : { verdict: "same" };
  }

  const isRefused = (before.error && !old.entered) || (after.error && !current.entered);
  // The callers of a private function change with its parameters.
  if (isRefused && !subject.unit.file.language.isPublic(subject.unit)) return {};
  if ((before.error && !old.entered) || passesNewParameter(candidate, subject)) {
    return after.error ? {} : { verdict: "accepts" };
  }
  return { verdict: before.error ? (after.error ? "differs" : "works") : after.error ? "fails" : "differs" };
}

/** The old code may have taken it for something else, through `...` or `**kwargs`. */
function passesNewParameter({ origin, setup, call }: Candidate, { unit, before = unit }: Subject): boolean {
  const named = new Set([...setup, call].join("\n").match(/[\p{L}\d_.]+(?= ?=[^=])/gu));
  const old = parametersOf(before.syntax).map(({ name }) => name);
  return origin !== "mined" && parametersOf(unit.syntax).some(({ name }) => named.has(name) && !old.includes(name));
}

function oneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " ").trim();
}

function aspectsOf({ value, error, warnings, printed, mutated, wrote }: Reply): string[] {
  return [
    error ?? value ?? "",
    warnings.length > 0 ? `warns: ${warnings.join(" / ")}` : "",
    printed.trim() ? `prints: ${printed.trim().replace(/\s*\n\s*/g, " ⏎ ")}` : "",
    mutated.map(([name, now]) => `changes ${name} to ${now}`).join("; "),
    wrote.length > 0 ? `writes ${wrote.join(", ")}` : "",
  ].map(oneLine);
}

/** Shortens both, so that where they part stays in sight. */
function contrasted(a: string, b: string): [string, string] {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const cut = (text: string): string =>
    shorten(a !== b && shared > WIDTH - 20 ? `${text.slice(0, 30)}…${text.slice(shared - 25)}` : text, WIDTH);
  return [cut(a), cut(b)];
}

/** For runs that differ only past what can be shown: the first checksum that tells them apart. */
function checksumsOf(before: Reply, after: Reply): [string, string][] {
  const [old = [], current = []] = [before, after].map(({ checksum, mutated, mutatedChecksums }) => [
    `checksum of all its values: ${checksum.slice(0, 8)}`,
    ...mutated.map(([name], index) => `checksum of ${name}: ${mutatedChecksums[index]?.slice(0, 8)}`),
  ]);
  const index = current.findIndex((text, i) => text !== old[i]);
  return index < 0 || after.error ? [] : [[old[index] ?? "", current[index] ?? ""]];
}

/** Each side in one line. Where the outlines of two values agree, the first piece that does not is added. */
export function resultsOf({ before, after }: Run): { before: string; after: string } {
  // Libraries warn of and print much that the change has no part in.
  const shared = before?.warnings.filter((warning) => after.warnings.includes(warning)) ?? [];
  const isChatter = before?.printed === after.printed && after.kind !== "none";
  const own = (reply: Reply): Reply => ({
    ...reply,
    warnings: reply.warnings.filter((text) => !shared.includes(text)),
    printed: isChatter ? "" : reply.printed,
  });
  const [old, current] = [aspectsOf(own(before ?? after)), aspectsOf(own(after))];
  const pairs = current.map((text, index) => contrasted(old[index] ?? "", text));
  const length = Math.max(before?.parts.length ?? 0, after.parts.length);
  const index = Array.from({ length }).findIndex((_, i) => String(before?.parts[i]) !== String(after.parts[i]));
  if (before && old[0] === current[0] && index >= 0) {
    const piece = ({ parts }: Reply): string => oneLine(parts[index]?.filter(Boolean).join(": ") ?? "nothing more");
    pairs.splice(1, 0, contrasted(piece(before), piece(after)));
  }
  if (before && pairs.every(([a, b]) => a === b)) pairs.push(...checksumsOf(before, after));
  const joined = (side: 0 | 1): string =>
    pairs
      .map((pair) => pair[side])
      .filter(Boolean)
      .join("; ");
  return { before: before ? joined(0) : "", after: joined(1) };
}
