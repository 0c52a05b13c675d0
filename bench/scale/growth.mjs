// Times ten times the mends, the changed files and a script's length, in each language.
// Usage: node bench/scale/growth.mjs [--rounds N] [--build FOLDER]
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cliOf, commit, inTurns, reviewing, timed, workFolder } from "./cpu.mjs";

const { values } = parseArgs({ options: { rounds: { type: "string", default: "3" }, build: { type: "string" } } });
const work = workFolder();
const cache = join(work, "cache");
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const LANGUAGES = {
  py: {
    stale: (n) =>
      `def scale_${n}(x):\n    """Scale a value.\n\n    Args:\n        x: The value.\n        gone: No more.\n    """\n    return x * ${n}\n\n\n`,
    helper: (n, limit) => `def keep_${n}(d):\n    return d[d["x${n}"] > ${limit}]\n`,
    start: 'import pandas as pd\n\nd = pd.read_csv("in.csv")\n\n',
    step: (n, limit) => `d["y${n}"] = d["x"] * ${n}\nd = d[d["y${n}"] > ${limit}]\n\n`,
    end: 'd.to_csv("out.csv")\n',
  },
  R: {
    stale: (n) =>
      `#' Scale a value\n#'\n#' @param x The value.\n#' @param gone No more.\nscale_${n} <- function(x) x * ${n}\n\n`,
    helper: (n, limit) => `keep_${n} <- function(d) {\n  d[d$x${n} > ${limit}, ]\n}\n`,
    start: 'library(dplyr)\n\nd <- read.csv("in.csv")\n\n',
    step: (n, limit) => `d <- mutate(d, y${n} = x * ${n})\nd <- filter(d, y${n} > ${limit})\n\n`,
    end: 'write.csv(d, "out.csv")\n',
  },
};

function run(args, repo) {
  rmSync(cache, { recursive: true, force: true });
  return timed([cliOf(values.build), ...args], repo);
}

function mends(repo, size, extension, { stale }) {
  commit(repo, [[`code.${extension}`, times(size, stale).join("")]]);
  return () => {
    execFileSync("git", ["-C", repo, "checkout", "--quiet", "."]);
    const result = run(["docs", "--write", "--model", "none", "--cache-dir", cache, "--format", "json"], repo);
    const mended = JSON.parse(result.stdout).findings.filter((finding) => finding.mended).length;
    if (mended !== size) throw new Error(`${mended} of ${size} were mended.`);
    return result;
  };
}

function changedFiles(repo, size, extension, { helper }) {
  for (const limit of [1, 2])
    commit(
      repo,
      times(size, (n) => [`file_${n}.${extension}`, helper(n, limit)]),
    );
  return () => run(reviewing(repo, "HEAD", cache));
}

/** Each step is three lines, and the first one changes, so that all the rest depends on it. */
function scriptLines(repo, size, extension, { start, step, end }) {
  const script = (limit) => start + times(size / 3, (n) => step(n, n === 0 ? limit : 0)).join("") + end;
  for (const limit of [1, 2]) commit(repo, [[`script.${extension}`, script(limit)]]);
  return () => run(reviewing(repo, "HEAD", cache));
}

for (const [make, size] of [
  [mends, 60],
  [changedFiles, 30],
  [scriptLines, 300],
]) {
  for (const [extension, language] of Object.entries(LANGUAGES)) {
    const caseOf = (count) => make(join(work, `${make.name}-${extension}-${count}`), count, extension, language);
    const [few, many] = inTurns({ few: caseOf(size), many: caseOf(size * 10) }, Number(values.rounds));
    const seconds = `${few.seconds.toFixed(2)} s for ${size}, ${many.seconds.toFixed(2)} s for ${size * 10}`;
    console.log(`${make.name}, .${extension}: ${seconds}, ${(many.seconds / few.seconds).toFixed(1)} times`);
  }
}
