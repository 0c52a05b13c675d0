// What --results costs beside bare runs, and what a large table costs in memory. README.md has the method.
// Usage: node bench/results/speed.mjs [--python PATH] [--rscript PATH] [--repeats N]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { sandboxSettingsOf } from "../../dist/src/api/options.js";
import { defaultConfig } from "../../dist/src/config/schema.js";
import { commitSnapshot } from "../../dist/src/git/snapshot.js";
import { languages } from "../../dist/src/languages/index.js";
import { runAnalysis } from "../../dist/src/results/run/index.js";
import { launcherFor } from "../../dist/src/sandbox/index.js";
import { interpreterFor } from "../../dist/src/sandbox/interpreter.js";
import { ANALYSIS_LIMITS } from "../../dist/src/sandbox/limits.js";
import { classifierFor } from "../../dist/src/sources/classify.js";

const text = (fallback) => ({ type: "string", default: fallback });
const { python, rscript, repeats } = parseArgs({
  options: { python: text("python3"), rscript: text("Rscript"), repeats: text("3") },
}).values;
const HERE = dirname(fileURLToPath(import.meta.url));
const CLI = join(HERE, "../../dist/src/cli/main.js");
const ONE_THREAD = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MPLBACKEND: "agg" };
const work = mkdtempSync(join(tmpdir(), "results-speed-"));
const fresh = () => mkdtempSync(join(work, "folder-"));

function rows(count, shift = 0) {
  const noise = (row, salt) => (Math.sin(row * 12.9898 + salt) * 43758.5453) % 1;
  const line = (row) => {
    const measures = [1, 2, 3, 4, 5, 6].map((salt) =>
      (noise(row, salt) + (salt === 1 && row % 10 === 0 ? shift : 0)).toFixed(5),
    );
    return [`p${row}`, `site${row % 40}`, 16 + (row % 60), row % 2, ...measures].join();
  };
  return `id,site,age,arm,y,a,b,c,d,e\n${Array.from({ length: count }, (_, row) => line(row)).join("\n")}\n`;
}

function committer() {
  const repo = fresh();
  const git = (...args) =>
    execFileSync("git", ["-C", repo, "-c", "user.name=bench", "-c", "user.email=bench@example.org", ...args])
      .toString()
      .trim();
  git("init", "--quiet");
  const commit = (files) => {
    for (const [path, content] of Object.entries(files)) writeFileSync(join(repo, path), content);
    git("add", ...Object.keys(files));
    git("commit", "--quiet", "--message", "A version");
    return git("rev-parse", "HEAD");
  };
  return { repo, commit };
}

async function seconds(task) {
  const start = performance.now();
  await task();
  return (performance.now() - start) / 1000;
}

function review(repo, base, head, ...flags) {
  const args = [
    CLI,
    "review",
    "--repo",
    repo,
    "--base",
    base,
    "--head",
    head,
    "--model",
    "none",
    "--format",
    "json",
    ...flags,
  ];
  const peak = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";
  const { stdout, stderr } = spawnSync(process.execPath, ["--import", peak, ...args], {
    encoding: "utf8",
    maxBuffer: 1e8,
  });
  return { ...JSON.parse(stdout).results, megabytes: Number(/peak (\d+)/.exec(stderr)[1]) / 1000 };
}

async function measure(file, program, command) {
  const marked = readFileSync(join(HERE, "speed", `${file}.txt`), "utf8");
  const version = (side, more = "") => ({ [file]: marked.replace(/«(.*?)¦(.*?)»/g, side) + more });
  const { repo, commit } = committer();
  const base = commit({ ...version("$1"), "d.csv": rows(100_000) });
  const [later, head] = [commit(version("$2", "unused = 1\n")), commit(version("$2"))];
  const settings = sandboxSettingsOf({ python, rscript });
  const interpreters = new Map(
    await Promise.all(languages.map(async (one) => [one, await interpreterFor(one, settings, [])])),
  );
  const machine = {
    launcher: await launcherFor(settings),
    interpreters,
    data: [],
    moment: 1.8e9,
    locale: "C.UTF-8",
    seconds: 600,
    limits: ANALYSIS_LIMITS,
  };
  const classifier = await classifierFor(await commitSnapshot(repo, head), defaultConfig);
  const steps = [{ title: command, versions: [{ command, needs: file }] }];
  const times = { bare: [], observed: [], review: [], "a later push": [] };
  for (let repeat = 0; repeat < Number(repeats); repeat++) {
    const [folder, flags] = [fresh(), ["--results", "--python", python, "--rscript", rscript, "--cache-dir", fresh()]];
    const reviewed = (one) => {
      const { items } = review(repo, base, one, ...flags);
      if (items[0].causes.length !== 1 || items.some(({ status }) => status === "failed"))
        throw new Error(`${file} was not reviewed as meant.`);
    };
    mkdirSync(join(folder, "store"));
    times.bare.push(
      await seconds(() => execFileSync(program, [file], { cwd: repo, env: ONE_THREAD, stdio: "ignore" })),
    );
    times.observed.push(
      await seconds(async () => runAnalysis(await commitSnapshot(repo, head), { machine, steps, classifier, folder })),
    );
    times.review.push(await seconds(() => reviewed(head)));
    times["a later push"].push(await seconds(() => reviewed(later)));
  }
  const median = (all) => all.toSorted((a, b) => a - b)[all.length >> 1];
  const ratios = Object.entries(times)
    .slice(1)
    .map(([name, all]) => `${name} ${(median(all) / median(times.bare)).toFixed(2)}`);
  console.log(`${file}: a bare run takes ${median(times.bare).toFixed(1)} s. In bare runs: ${ratios.join(", ")}`);
}

try {
  await measure("analysis.R", rscript, "Rscript analysis.R");
  await measure("analysis.py", python, "python analysis.py");
  const { repo, commit } = committer();
  const sides = [commit({ "t.csv": rows(1_000_000) }), commit({ "t.csv": rows(1_000_100, 0.5) })];
  let found;
  const taken = await seconds(() => {
    found = review(repo, ...sides, "--cache-dir", fresh());
  });
  console.log(
    `A million rows of ten columns: ${taken.toFixed(0)} s, ${found.megabytes.toFixed(0)} MB.`,
    found.items[0].notes[0],
  );
} finally {
  rmSync(work, { recursive: true, force: true });
}
