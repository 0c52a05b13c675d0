import { type Batch, openRunner } from "../examples/runner.js";
import type { ParsedFile } from "../languages/language.js";
import type { Progress } from "../progress.js";
import { code, count, list, shorten } from "../text.js";
import type { Edge } from "./graph.js";

/** Other files among the tests are helpers, which the test runner loads itself. */
const RUNS_TESTS = /(^|\/)(test[-_][^/]*|[^/]*_test)\.(py|r)$/i;
const MOST_MINUTES = 20;

/** Runs the batch's tests in the sandbox. Gives the calls between its subjects that they caused. */
export async function traceTests(
  batch: Batch,
  tests: ParsedFile[],
  { warnings, progress }: { warnings: string[]; progress?: Progress },
): Promise<Edge[]> {
  const { language, subjects } = batch;
  // Where code is imported, a test can get at a subject through any other module.
  const isOwn = (file: ParsedFile): boolean =>
    !language.program.sharesWorkspace || subjects.some(({ unit }) => language.sees(file, unit));
  const paths = tests
    .filter((file) => file.language === language && RUNS_TESTS.test(file.path) && isOwn(file))
    .map(({ path }) => path);
  const units = new Map(subjects.map(({ index, unit }) => [index, unit]));
  const deadline = Date.now() + MOST_MINUTES * 60_000;
  const edges: Edge[] = [];
  const lost = new Map<string, string>();

  const runner = await openRunner({ ...batch, sources: paths }, "after", "trace");
  try {
    for (const [index, path] of paths.entries()) {
      const reply = Date.now() < deadline ? await runner.trace(path) : undefined;
      for (const [from, to] of reply?.calls ?? []) {
        const [caller, callee] = [units.get(from), units.get(to)];
        if (caller && callee && caller !== callee) edges.push([caller, callee]);
      }
      if (!reply) lost.set(path, `tracing stops after ${MOST_MINUTES} minutes`);
      else if (reply.stopped) lost.set(path, `it was stopped: ${reply.stopped}`);
      else if (reply.error) lost.set(path, code(shorten(reply.error, 120)));
      else if (reply.calls.length === 0) lost.set(path, "it reached none of the project's functions");
      progress?.({ task: `Tracing the ${language.title} tests`, done: index + 1, total: paths.length });
    }
  } finally {
    await runner.close();
  }
  if (lost.size > 0) {
    const named = [...lost].map(([path, cause]) => `${code(path)} (${cause})`);
    warnings.push(`No trace of ${count(lost.size, "test file")}: ${list(named, 2)}.`);
  }
  return edges;
}
