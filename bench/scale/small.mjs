// Times a warm `review --model none` of real commits against another build's.
// Usage: node bench/scale/small.mjs [--rounds N] [--build FOLDER] OTHER_BUILD CLONE:COMMIT...
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cliOf, inTurns, reviewing, timed, workFolder } from "./cpu.mjs";

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "5" }, build: { type: "string" } },
  allowPositionals: true,
});
const [other, ...commits] = positionals;
const work = workFolder();
for (const given of commits) {
  const [, repo, head] = /^(.*):([^:]+)$/.exec(given);
  const reviewBy = (build, name) => () => timed([cliOf(build), ...reviewing(repo, head, join(work, name))]);
  const cases = { ours: reviewBy(values.build, "ours"), theirs: reviewBy(other, "theirs") };
  for (const warm of Object.values(cases)) warm();
  const [ours, theirs] = inTurns(cases, Number(values.rounds)).map(({ seconds }) => seconds);
  console.log(`${given}: ${ours.toFixed(2)} s against ${theirs.toFixed(2)} s, ${(ours / theirs).toFixed(2)}`);
}
