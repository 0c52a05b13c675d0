import type { Place } from "../changes/facts/fact.js";
import type { Change, Fact, Report } from "../review/report.js";
import { code, digest, spansOf } from "../text.js";
import { failedExamplesOf, failuresOf } from "./breakages.js";
import { printable } from "./escape.js";
import { titleOf } from "./findings.js";

// What is wrong with a change, one place at a time, for the tools of a CI system.

export const RULES = {
  breakage: "The change makes code fail",
  "possible-breakage": "The change makes code fail, unless something unknown keeps it working",
  hazard: "The change brings in a known pitfall",
  "stale-docs": "The change makes documentation false",
};

export interface Problem {
  rule: keyof typeof RULES;
  /** One line, with code spans. */
  text: string;
  path: string;
  /** Of the file in head. In a Jupyter notebook, of its JSON. */
  line: number;
  /** It outlives a rewording, and lines that are added above. */
  fingerprint: string;
}

type Found = Omit<Problem, "fingerprint"> & { identity: unknown[] };

/** A place in a notebook counts lines of code, so the changed unit around it stands for it, or else the file. */
function placeIn({ changes }: Report, { path, line, cell }: Place): Pick<Problem, "path" | "line"> {
  if (!cell) return { path, line: Math.max(line, 1) };
  const units = changes.filter((unit) => unit.status !== "removed" && unit.path === path && unit.cell === cell);
  return {
    path,
    line: (units.find(({ startLine, endLine }) => startLine <= line && line <= endLine) ?? units[0])?.fileLine ?? 1,
  };
}

/** What was removed has no line in head. */
function placeOf({ path, status, cell, fileLine, changedLines, startLine }: Change): Pick<Problem, "path" | "line"> {
  return { path, line: status === "removed" ? 1 : cell ? (fileLine ?? 1) : (changedLines.head[0] ?? startLine) };
}

/** The fields that tell a fact from others of its change. */
function identityOf(fact: Fact): unknown[] {
  switch (fact.type) {
    case "failure":
      return [fact.failure.of, "name" in fact.failure ? fact.failure.name : fact.failure.library];
    case "breaksCaller":
      return [fact.caller, fact.problem.problem];
    case "brokenCall":
      return [fact.callee, fact.problem.problem];
    case "interface":
      return [fact.subject, fact.loss];
    case "hazard":
      return [fact.hazard];
    default:
      return [];
  }
}

function problemsIn(change: Change, report: Report): Found[] {
  return change.facts.flatMap((fact): Found[] => {
    const identity = [change.id, fact.type, ...identityOf(fact)];
    const { kind, text, places = [] } = fact;
    if (kind === "interface") return [{ rule: "breakage", text, ...placeOf(change), identity }];
    if (kind === "hazard") {
      return change.placement === "ignored" || fact.minor
        ? []
        : [{ rule: "hazard", text, ...placeOf(change), identity }];
    }
    const isRisk = kind === "risk";
    return places.map((place) => ({
      rule: isRisk ? "possible-breakage" : "breakage",
      text: failuresOf({ ...change, facts: [{ ...fact, said: undefined, places: [place] }] }, isRisk)[0] ?? text,
      ...placeIn(report, place),
      identity,
    }));
  });
}

export function problemsOf(report: Report): Problem[] {
  const unparsed = report.skipped
    .filter(({ broken }) => broken)
    .map(
      ({ path, reason }): Found => ({
        rule: "breakage",
        text: `${code(path)} does not parse: ${reason}`,
        path,
        line: 1,
        identity: ["syntax"],
      }),
    );
  const failed = [false, true].flatMap((isRisk) =>
    failedExamplesOf(report, isRisk).map(
      ({ change, text }): Found => ({
        rule: isRisk ? "possible-breakage" : "breakage",
        text,
        ...placeOf(change),
        identity: [change.id, "example"],
      }),
    ),
  );
  const stale = (report.docs?.findings ?? [])
    .filter(({ kind }) => kind !== "question")
    .map(
      (finding): Found => ({
        rule: "stale-docs",
        text: `${code(titleOf(finding))}: ${finding.text}`,
        ...placeIn(report, { ...finding, cell: finding.cell ?? undefined }),
        identity: [finding.name],
      }),
    );
  const found = [...unparsed, ...report.changes.flatMap((change) => problemsIn(change, report)), ...failed, ...stale];
  // GitLab drops all but one of those that share a fingerprint, so equals are numbered in the order of their lines.
  const seen = new Map<string, number>();
  return found
    .sort((a, b) => a.path.localeCompare(b.path, "en") || a.line - b.line)
    .map(({ identity, ...problem }) => {
      const key = JSON.stringify([problem.rule, problem.path, identity]);
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return { ...problem, fingerprint: digest(`${key} ${seen.get(key)}`) };
    });
}

/** For a field that is not Markdown. */
export function plainText(text: string): string {
  return printable(
    spansOf(text)
      .map((span) => span.text)
      .join(""),
  );
}
