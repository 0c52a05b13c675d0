// Reviews the commits in commits.json with examples on, and appends one line for each to a JSONL file.
// node bench/examples/replay.mjs --repos DIR --out FILE [--part test] [--label behaviour] [--hide-tests] [--model M]
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { exampleSettingsOf, servicesFor } from "../../dist/src/cli/options.js";
import { configSchema } from "../../dist/src/config/schema.js";
import { completeReview } from "../../dist/src/review/pipeline.js";
import { borrow, withTestsHidden } from "./commits.mjs";

const text = { type: "string" };
const { values: flags } = parseArgs({
  options: {
    repos: text,
    out: text,
    part: { ...text, default: "test" },
    label: text,
    only: text,
    model: { ...text, default: "none" },
    "hide-tests": { type: "boolean" },
    python: text,
    rscript: text,
  },
});
const done = existsSync(flags.out) ? readFileSync(flags.out, "utf8") : "";
const commits = JSON.parse(readFileSync(new URL("commits.json", import.meta.url), "utf8")).commits.filter(
  ({ part, label, commit, repository }) =>
    part === flags.part &&
    label === (flags.label ?? label) &&
    new RegExp(flags.only ?? "").test(`${repository} ${commit}`) &&
    !done.includes(commit),
);

for (const entry of commits) {
  const folder = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
  const { dir: repo, git } = borrow(join(flags.repos, basename(entry.repository)), folder);
  const base = git(["rev-parse", `${entry.commit}^`]).trim();
  const head = flags["hide-tests"] ? withTestsHidden(git, base, entry.commit) : entry.commit;
  const examples = { tests: !flags["hide-tests"], maxUnits: 100 };
  const config = configSchema.parse({ maxExplanations: 0, shots: { k: 0 }, examples });
  const { openModel } = servicesFor({ model: flags.model }, repo, config);
  const runs = {};
  const start = performance.now();
  const report = await completeReview({
    repo,
    base,
    head,
    config,
    openModel,
    cache: { get: async () => undefined, set: async () => {} },
    examples: exampleSettingsOf({ ...flags, examples: true }),
    observe(subject, judged) {
      runs[subject.id] = judged.map(({ candidate, after, verdict }) => [candidate.origin, after.inputs, verdict]);
    },
  });
  const units = report.changes
    .filter(
      ({ kind, status, placement }) => kind === "function" && /^(modified|added)$/.test(status) && placement !== "test",
    )
    .map(({ id, path, name, status, placement, examples, trial }) => ({
      path,
      name,
      status,
      placement,
      examples,
      trial,
      runs: runs[id] ?? [],
    }));
  const seconds = (performance.now() - start) / 1000;
  appendFileSync(
    flags.out,
    `${JSON.stringify({ ...entry, seconds, units, tests: report.tests, warnings: report.warnings })}\n`,
  );
  console.error(entry.repository, entry.commit.slice(0, 8), `${seconds.toFixed(1)} s`);
  rmSync(folder, { recursive: true });
}
