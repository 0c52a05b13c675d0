import { addTests } from "../../forges/reconcile.js";
import type { Reply } from "../../forges/replies.js";
import { type Delivery, offeredBy } from "../../render/offers.js";
import { renderExamples } from "../../render/replies.js";
import { runExamples } from "../../review/follow-up.js";
import { isTold } from "../../review/placement.js";
import { assertMayRunFork, Declined, type Invocation, MARKER_ROOM, withReading } from "./context.js";
import { subjectOf } from "./subject.js";

/** The command overrules the repository's config, and never the operator. */
export async function examples(invocation: Invocation, name: string | undefined): Promise<Reply> {
  const { job, remark, request } = invocation;
  const { forge, project, examples: settings, dryRun, note } = job;
  if (!settings || settings.enabled === false) {
    throw new Declined("Examples are turned off where codegloss runs. Only its operator can turn them on.");
  }
  assertMayRunFork(invocation);
  return withReading(invocation, async (reading) => {
    const { changes, comparison, options, links } = reading;
    const subject = subjectOf(name, remark, reading);
    const wanted = subject ? [subject] : changes.filter(isTold);
    const report = await runExamples(wanted, comparison, { ...options, examples: { ...settings, enabled: true } });

    const sideBranch = { repo: options.repo, project, number: forge.number };
    const { maxComments } = options.config;
    const delivery: Delivery =
      report.tests.length > 0
        ? await addTests(forge, report, {
            links,
            targetBranch: request.targetBranch,
            maxComments,
            sideBranch,
            dryRun,
            note,
          })
        : { suggested: new Map(), route: { by: "patch" } };
    const text = renderExamples(report, delivery, { links, maxLength: forge.maxBodyLength - MARKER_ROOM });
    return { text, offered: offeredBy(delivery) };
  });
}
