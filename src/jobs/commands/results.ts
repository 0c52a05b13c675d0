import type { Reply } from "../../forges/replies.js";
import { renderResultsReply } from "../../render/replies.js";
import { resultsOf } from "../../results/rank.js";
import { analysisLayer, committedLayer } from "../../review/results.js";
import { assertMayRunFork, Declined, type Invocation, MARKER_ROOM, withReading } from "./context.js";

/** The command overrules the repository's config, and never the operator. */
export async function results(invocation: Invocation): Promise<Reply> {
  const { job } = invocation;
  const settings = job.examples;
  if (!settings || settings.results?.enabled === false) {
    throw new Declined("Running the analysis is turned off where codegloss runs. Only its operator can turn it on.");
  }
  assertMayRunFork(invocation);
  // A run can take minutes, which must not keep other requests from their facts.
  await job.afterFacts?.();
  return withReading(invocation, async ({ changes, comparison, options }) => {
    const asked = { ...options, examples: { ...settings, results: { ...settings.results, enabled: true } } };
    const warnings: string[] = [];
    const ran = await analysisLayer(asked)?.(comparison, warnings);
    const found = resultsOf(await committedLayer(comparison, asked), ran);
    return { text: renderResultsReply({ results: found, changes, warnings }, job.forge.maxBodyLength - MARKER_ROOM) };
  });
}
