// Times a job of the starter workflow under act, from a release's tag and from source, each time on a new runner with an
// empty tool cache. npm's own cache is left as it is, which favours the source. Neither is downloaded.
// Usage: npm run bench:action
import { readFileSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { packageVersion } from "../../src/package-files.js";
import { pathWithoutNpm, starterRun } from "../../test/support/act.js";
import { startGitHub } from "../../test/support/github/double.js";
import { BASE, HEAD } from "../../test/support/github/samples.js";
import { downloaded, projectToRelease } from "../../test/support/release.js";
import { median } from "../measure.mjs";

const ROUNDS = Number(process.env.ROUNDS ?? 3);

/** Linux's count for all the child processes that have ended, in hundredths of a second. */
function childrenCpu() {
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13);
  return (Number(user) + Number(system)) / 100;
}

async function secondsOf(action) {
  const github = await startGitHub({ ...BASE, ".codegloss.yml": "model: none\n" }, HEAD);
  const run = await starterRun(github, action);
  const [start, used] = [performance.now(), childrenCpu()];
  await run();
  expect(github.conversation).toHaveLength(1);
  return { wall: (performance.now() - start) / 1000, CPU: childrenCpu() - used };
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
  for (const clock of ["wall", "CPU"]) {
    const [source, release] = times.map((own) => own.map((time) => time[clock]));
    const list = (seconds) => seconds.map((each) => each.toFixed(1)).join(", ");
    const ratio = (median(release) / median(source)).toFixed(2);
    process.stdout.write(`${clock}: source ${list(source)} s; release ${list(release)} s; ratio of medians ${ratio}\n`);
  }
}, 1_800_000);
