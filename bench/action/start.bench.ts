// Times a job of the starter workflow under act, from a release's tag and from source, each time on a new runner with an
// empty tool cache. npm's own cache is left as it is, which favours the source. Neither is downloaded.
// Usage: npm run bench:action
import { expect, test } from "@jest/globals";
import { packageVersion } from "../../src/package-files.js";
import { pathWithoutNpm, starterRun } from "../../test/support/act.js";
import { startGitHub } from "../../test/support/github/double.js";
import { BASE, HEAD } from "../../test/support/github/samples.js";
import { downloaded, projectToRelease } from "../../test/support/release.js";
import { median } from "../measure.mjs";

const ROUNDS = Number(process.env.ROUNDS ?? 3);

async function secondsOf(action) {
  const github = await startGitHub({ ...BASE, ".codegloss.yml": "model: none\n" }, HEAD);
  const run = await starterRun(github, action);
  const start = performance.now();
  await run();
  expect(github.conversation).toHaveLength(1);
  return (performance.now() - start) / 1000;
}

test("the Action's start", async () => {
  const project = projectToRelease();
  expect(await project.release("--only", "tag")).toMatchObject({ code: 0 });
  const at = (ref) => ({ ref, folder: downloaded(project.dir, ref) });
  const ways = [at("main"), { ...at(`v${packageVersion}`), variables: { PATH: pathWithoutNpm() } }];
  const times = ways.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, way] of ways.entries()) times[index].push(await secondsOf(way));
  }
  const lines = ways.map(({ ref }, index) => `${ref}: ${times[index].map((time) => time.toFixed(1)).join(", ")} s`);
  const [source, release] = times.map(median);
  process.stdout.write(`${lines.join("\n")}\nRatio of the medians: ${(release / source).toFixed(2)}\n`);
}, 1_800_000);
