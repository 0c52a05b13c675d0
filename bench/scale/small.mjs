// Times a warm `review --model none` of real commits against another build's.
// Usage: node bench/scale/small.mjs [--rounds N] [--build FOLDER] OTHER_BUILD CLONE:COMMIT...
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median } from "../measure.mjs";
import { cliOf, inTurns, reviewing, timed, workFolder } from "./cpu.mjs";

const TARGET = 0.4;

const { values, positionals } = parseArgs({
  options: { rounds: { type: "string", default: "5" }, build: { type: "string" } },
  allowPositionals: true,
});
const [other, ...commits] = positionals;
const work = workFolder();
const ratios = [];
for (const given of commits) {
  const [, repo, head] = /^(.*):([^:]+)$/.exec(given);
  const reviewBy = (build, name) => () => timed([cliOf(build), ...reviewing(repo, head, join(work, name))]);
  const cases = { ours: reviewBy(values.build, "ours"), theirs: reviewBy(other, "theirs") };
  for (const warm of Object.values(cases)) warm();
  const [ours, theirs] = inTurns(cases, Number(values.rounds)).map(({ seconds }) => seconds);
  console.log(`${given}: ${ours.toFixed(2)} s against ${theirs.toFixed(2)} s, ${(ours / theirs).toFixed(2)}`);
  ratios.push(ours / theirs);
}
const met = ratios.filter((ratio) => ratio <= TARGET).length;
const spread = [Math.min(...ratios), median(ratios), Math.max(...ratios)].map((ratio) => ratio.toFixed(2));
console.log(`${met} of ${ratios.length} within ${TARGET}. Least, median and most: ${spread.join(", ")}`);
