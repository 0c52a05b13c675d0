import { historyOf } from "../../docstrings/check.js";
import { faultsIn, findingOf } from "../../docstrings/faults.js";
import { projectOf } from "../../docstrings/project.js";
import type { DocFinding } from "../../docstrings/report.js";
import type { Reply } from "../../forges/replies.js";
import { renderDocFindings } from "../../render/replies.js";
import { type Invocation, withReading } from "./context.js";
import { subjectOf } from "./subject.js";

export function docs(invocation: Invocation, name: string | undefined): Promise<Reply> {
  return withReading(invocation, async (reading) => {
    const { changes, headFiles, classifier } = reading.comparison;
    const { config } = reading.options;
    const subject = subjectOf(name, invocation.remark, reading);
    const units = changes
      .filter(({ id, isTest }) => !isTest && (!subject || id === subject.id))
      // A formatter's run is no reason to ask for documentation, but an edit to the documentation is.
      .filter(
        ({ status, before, after }) =>
          subject || status !== "cosmetic" || before?.documentation !== after?.documentation,
      )
      .flatMap(({ after }) => (after?.form === "function" ? [after] : []));
    const examination = { config, project: projectOf(headFiles, classifier, config), history: historyOf(changes) };
    const findings: DocFinding[] = [];
    for (const file of new Set(units.map((unit) => unit.file))) {
      findings.push(...(await faultsIn(file, examination)).filter(({ unit }) => units.includes(unit)).map(findingOf));
    }
    return { text: renderDocFindings(findings, units.length, reading.links) };
  });
}
