import type { Report } from "../review/report.js";
import { printableJson } from "./escape.js";
import { type Problem, plainText, problemsOf } from "./problems.js";

const SEVERITIES: Record<Problem["rule"], string> = {
  breakage: "critical",
  "possible-breakage": "major",
  hazard: "major",
  "stale-docs": "minor",
};

/** GitLab's code quality report, which is a part of Code Climate's format. */
export function renderCodeQuality(report: Report): string {
  return printableJson(
    problemsOf(report).map(({ rule, text, path, line, fingerprint }) => ({
      type: "issue",
      check_name: `codegloss/${rule}`,
      description: plainText(text),
      categories: [rule === "stale-docs" ? "Clarity" : "Bug Risk"],
      severity: SEVERITIES[rule],
      fingerprint,
      location: { path, lines: { begin: line } },
    })),
  );
}
