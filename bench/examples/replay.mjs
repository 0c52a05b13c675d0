// Reviews the commits in commits.json with examples on, and appends one line for each to a JSONL file.
// node bench/examples/replay.mjs --repos DIR --out FILE [--part test] [--label behaviour] [--hide-tests] [--model M]
import { appendFileSync, existsSync } from "node:fs";
import { commits, flagsWith, reviewed, rowsOf, withCheckout, withTestsHidden } from "./commits.mjs";

const text = { type: "string" };
const flags = flagsWith({
  out: text,
  part: { ...text, default: "test" },
  label: text,
  only: text,
  model: text,
  "hide-tests": { type: "boolean" },
});
const done = existsSync(flags.out) ? rowsOf(flags.out).map(({ commit }) => commit) : [];
const isWanted = ({ part, label, commit, repository }) =>
  part === flags.part &&
  label === (flags.label ?? label) &&
  new RegExp(flags.only ?? "").test(`${repository} ${commit}`) &&
  !done.includes(commit);

for (const entry of commits.filter(isWanted)) {
  await withCheckout(entry, flags, async (checkout) => {
    const head = flags["hide-tests"] ? withTestsHidden(checkout.git, checkout.base, entry.commit) : entry.commit;
    const runs = {};
    const start = performance.now();
    const { changes, tests, warnings } = await reviewed(checkout, head, flags, {
      tests: !flags["hide-tests"],
      observe(subject, judged) {
        runs[subject.id] = judged.map(({ candidate, after, verdict }) => [candidate.origin, after.inputs, verdict]);
      },
    });
    const seconds = (performance.now() - start) / 1000;
    const units = changes
      .filter(
        ({ kind, status, placement }) =>
          kind === "function" && /^(modified|added)$/.test(status) && placement !== "test",
      )
      .map(({ id, path, name, status, examples, trial }) => ({
        path,
        name,
        status,
        examples,
        trial,
        runs: runs[id] ?? [],
      }));
    appendFileSync(flags.out, `${JSON.stringify({ ...entry, seconds, units, tests, warnings })}\n`);
    console.error(entry.repository, entry.commit.slice(0, 8), `${seconds.toFixed(1)} s`);
  });
}
