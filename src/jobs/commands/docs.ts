import { checkDocs, isPublicFunction } from "../../docstrings/check.js";
import type { Reply } from "../../forges/replies.js";
import { renderDocFindings } from "../../render/replies.js";
import { type Call, withReading } from "./context.js";
import { subjectOf } from "./subject.js";

export function docs(call: Call, name: string | undefined): Promise<Reply> {
  return withReading(call, async (reading) => {
    const { changes, headFiles } = reading.comparison;
    const subject = subjectOf(name, call.remark, reading);
    const units = changes
      .filter(({ id, isTest }) => !isTest && (!subject || id === subject.id))
      // A formatter's run is no reason to ask for documentation, but an edit to the documentation is.
      .filter(
        ({ status, before, after }) =>
          subject || status !== "cosmetic" || before?.documentation !== after?.documentation,
      )
      .flatMap(({ after }) => (after && isPublicFunction(after) ? [after] : []));
    return { text: renderDocFindings(await checkDocs(units, headFiles), units.length, reading.links) };
  });
}
