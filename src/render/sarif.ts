import { packageVersion } from "../package-files.js";
import type { Report } from "../review/report.js";
import { printableJson, prose } from "./escape.js";
import { type Problem, plainText, problemsOf, RULES } from "./problems.js";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

const LEVELS: Record<Problem["rule"], string> = {
  breakage: "error",
  "possible-breakage": "warning",
  hazard: "warning",
  "stale-docs": "note",
};

/** SARIF reads `{0}` as a placeholder, and `[words](address)` as a link even in plain text. */
function messageOf(text: string): { text: string; markdown: string } {
  const doubled = (line: string): string => line.replace(/[{}]/g, "$&$&");
  return { text: doubled(plainText(text)).replaceAll("](", "]\u200B("), markdown: doubled(prose(text)) };
}

/** SARIF 2.1.0, as GitHub's code scanning takes it. */
export function renderSarif(report: Report): string {
  const ids = Object.keys(RULES) as Problem["rule"][];
  const rules = ids.map((id) => ({
    id,
    shortDescription: { text: RULES[id] },
    fullDescription: { text: `${RULES[id]}.` },
    help: { text: `${RULES[id]}. Run codegloss review for the whole report.` },
    defaultConfiguration: { level: LEVELS[id] },
  }));
  const results = problemsOf(report).map(({ rule, text, path, line, fingerprint }) => ({
    ruleId: rule,
    ruleIndex: ids.indexOf(rule),
    level: LEVELS[rule],
    message: messageOf(text),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "%SRCROOT%" },
          region: { startLine: line },
        },
      },
    ],
    partialFingerprints: { "codegloss/v1": fingerprint },
  }));
  const unread = report.skipped.flatMap(({ path, reason, broken, mended }) =>
    broken || mended ? [] : `Skipped ${path}: ${reason}`,
  );
  const toolExecutionNotifications = [...report.warnings, ...unread].map((text) => ({
    level: "warning",
    message: messageOf(text),
  }));
  return printableJson({
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "codegloss", version: packageVersion, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  });
}
