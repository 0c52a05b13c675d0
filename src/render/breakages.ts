import type { Report } from "../review/report.js";
import { code } from "../text.js";
import { factLines, nameOf } from "./wording.js";

export function breakagesOf(report: Report): string[] {
  const files = report.skipped
    .filter((file) => file.broken)
    .map((file) => `${code(file.path)} does not parse: ${file.reason}`);
  const calls = report.changes.flatMap((change) => {
    const cause = `${change.status === "removed" ? "Removing" : "The change to"} ${code(nameOf({ ...change, ...change.before }))}`;
    const callers = change.facts.filter((fact) => fact.kind === "caller");
    return factLines(callers, 3).map((text) => text.replace(/^Breaks/, () => `${cause} breaks`));
  });
  return [...files, ...calls];
}
