// Runs the built command on inputs at and past each limit, and prints what it cost and what it said.
// Usage: node bench/limits.mjs [PATTERN_OF_CASE_NAMES]. Needs GNU time and prlimit.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const MAIN = fileURLToPath(new URL("../dist/src/cli/main.js", import.meta.url));
const HEAP_MEGABYTES = 2048;
const CPU_SECONDS = Number(process.env.CPU_SECONDS ?? 120);

const COMMANDS = {
  review: ["review", "--base", "HEAD~1", "--head", "HEAD"],
  "review, uncommitted": ["review", "--base", "HEAD~1"],
  explain: ["explain", "."],
  segment: ["segment", "."],
  docs: ["docs", "--check"],
};
const ALL = Object.keys(COMMANDS);
const BOTH = ["review", "docs"];

const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const files = (length, make) => Object.fromEntries(times(length, make));
const notebook = (cells) => JSON.stringify({ nbformat: 4, metadata: {}, cells });
const cell = (source, png = "") => ({ cell_type: "code", source, outputs: [{ data: { "image/png": png } }] });
const functions = (length, n, prefix = "f") => times(length, (i) => `${prefix}${i} <- function(x) x + ${n}\n`).join("");
const filler = (n) => `# ${n}\n`.padEnd(200e6, "# filler\n");

/** For each case: the commands, and the files of version `n`, which is 1 in base and 2 in head. */
const CASES = {
  "one small file": [ALL, (n) => ({ "a.R": functions(1, n) })],
  "a 200 MB script": [ALL, (n) => ({ "a.R": n === 1 ? "x <- 1\n" : filler(n) })],
  "a 200 MB config": [BOTH, (n) => ({ "a.R": functions(1, n), ".codegloss.yml": filler(0) })],
  "a 200 MB DESCRIPTION": [BOTH, (n) => ({ "R/a.R": `library(p${n})\n${functions(1, n)}`, DESCRIPTION: filler(0) })],
  "a 40 MB notebook": [["review"], (n) => ({ "a.ipynb": notebook([cell(`x = ${n}`, "A".repeat(40e6))]) })],
  "a 29 MB notebook": [BOTH, (n) => ({ "a.ipynb": notebook([cell(`x = ${n}`, "A".repeat(29e6))]) })],
  "a notebook of 50,000 cells": [
    ["review"],
    (n) => ({ "a.ipynb": notebook(times(50_000, (i) => cell(`x${i} = ${i ? 1 : n}`))) }),
  ],
  "a 900 kB line of numbers": [
    ["review", "segment"],
    (n) => ({ "a.R": `x <- c(${n}, ${times(115_000, (i) => i).join(", ")})\n` }),
  ],
  "a call that makes 15,000 columns": [
    ["review"],
    (n) => ({ "a.R": `d <- dplyr::mutate(d, a = ${n}, ${times(15_000, (i) => `c${i} = x + ${i}`).join(", ")})\n` }),
  ],
  "2,000 changed steps on one table": [
    ["review"],
    (n) => ({ "a.R": times(2000, (i) => `d$c${i} <- d$x * ${n}\n`).join("") }),
  ],
  "a 900 kB string": [
    ["review", "segment", "docs"],
    (n) => ({ "a.py": `def f(x):\n    """${"word ".repeat(90_000)}"""\n    return "${n}${"a".repeat(450_000)}"\n` }),
  ],
  "100,000 levels of nesting": [
    ["review", "segment"],
    (n) => files(2, (i) => [["a.R", "a.py"][i], `x = ${"f(".repeat(1e5)}${n}${")".repeat(1e5)}\n`]),
  ],
  "990 levels of nesting": [
    ["review", "explain", "segment", "docs"],
    (n) => ({
      "a.R": `f <- function(x) ${n}${" + x".repeat(990)}\n`,
      "a.py": `x = ${"[".repeat(990)}${n}${"]".repeat(990)}\n`,
    }),
  ],
  "900 kB that is no code": [
    ["review"],
    (n) => ({
      "a.py":
        n === 1
          ? "x = 1\n"
          : times(180_000, (i) => ["(a ", "if: ", "]{ ", "lambda ", "' ,"][((i * i) % 7) % 5]).join(""),
    }),
  ],
  "20,000 changed functions in a file": [["review"], (n) => ({ "a.R": functions(20_000, n) })],
  "20,000 functions replaced by others": [["review"], (n) => ({ "a.R": functions(20_000, n, `f${n}_`) })],
  "60,000 statements in a script": [
    ["review", "segment"],
    (n) => ({ "a.R": times(60_000, (i) => `x${i} <- ${i ? 1 : n}\n`).join("") }),
  ],
  "2,000 defaults that leave their documentation stale": [
    ["review"],
    (n) => ({
      "a.R": times(2000, (i) => `#' It\n#' @param x Defaults to 2.\nf${i} <- function(x = ${n + 1}) x\n`).join(""),
    }),
  ],
  "20,000 changed files": [
    ["review", "docs"],
    (n) => files(20_000, (i) => [`R/${i % 100}/${i}.R`, functions(1, n, `f${i}_`)]),
  ],
  "5,000 files deleted and 5,000 added": [
    ["review"],
    (n) => files(5000, (i) => [`v${n}/${i}.R`, functions(1, n, `f${n}_${i}_`)]),
  ],
  "7 MB of dense code, with a line changed in each file": [
    ["review"],
    (n) =>
      files(75, (i) => [
        `${i}.R`,
        `x <- ${n}\n${times(1000, (j) => `f${i}_${j} <- function(data, cut = 1) {\n  kept <- data[data$age > cut, ]\n  mean(kept$score)\n}\n`).join("")}`,
      ]),
  ],
};

function repositoryOf(dir, filesOf) {
  const settings = ["user.name=Bench", "user.email=bench@example.org", "core.compression=1", "gc.auto=0"];
  const git = (...args) => execFileSync("git", [...settings.flatMap((one) => ["-c", one]), ...args], { cwd: dir });
  mkdirSync(dir);
  git("init", "--quiet");
  let earlier = {};
  for (const n of [1, 2]) {
    const current = filesOf(n);
    for (const path of Object.keys(earlier)) if (!(path in current)) rmSync(join(dir, path));
    for (const [path, text] of Object.entries(current)) {
      if (earlier[path] === text) continue;
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
    git("add", "--all");
    git("commit", "--quiet", "--message", `Version ${n}`);
    earlier = current;
  }
  return git;
}

function said({ status, stdout, stderr }) {
  if (!stdout)
    return `exit ${status}: ${stderr.match(/^(codegloss|FATAL).*/m)?.[0] ?? stderr.trim().split("\n").at(-1)}`;
  const { skipped, warnings = [], changes, units, files, findings } = JSON.parse(stdout);
  const reasons = new Set([...skipped.map(({ reason }) => reason), ...warnings]);
  return [`${(changes ?? units ?? files ?? findings).length} listed`, ...[...reasons].slice(0, 3)].join("; ");
}

const pattern = new RegExp(process.argv[2] ?? "");
for (const [name, [commands, filesOf]] of Object.entries(CASES)) {
  const wanted = commands.filter((command) => pattern.test(`${name}: ${command}`));
  if (wanted.length === 0) continue;
  const work = mkdtempSync(join(tmpdir(), "codegloss-limits-"));
  const [repo, cache, usage] = ["repo", "cache", "usage"].map((part) => join(work, part));
  const git = repositoryOf(repo, filesOf);
  for (const command of wanted) {
    const args = [...COMMANDS[command]];
    if (command.endsWith("uncommitted")) {
      git("reset", "--quiet", "HEAD~1");
      args[2] = "HEAD";
    }
    const capped = ["prlimit", `--cpu=${CPU_SECONDS}`, "--core=0", "node", `--max-old-space-size=${HEAP_MEGABYTES}`];
    const flags = ["--model", "none", "--format", "json", "--cache-dir", cache];
    const run = spawnSync("time", ["-o", usage, "-f", "%U %S %M", ...capped, MAIN, ...args, ...flags], {
      cwd: repo,
      env: { ...process.env, CODEGLOSS_THREADS: "1" },
      encoding: "utf8",
      maxBuffer: Infinity,
    });
    const [user, system, kilobytes] = readFileSync(usage, "utf8").trim().split("\n").at(-1).split(" ").map(Number);
    console.log(
      `${name}: ${command}: ${(user + system).toFixed(1)} s of CPU, ${Math.round(kilobytes / 1000)} MB. ${said(run)}`,
    );
    rmSync(cache, { recursive: true, force: true });
  }
  rmSync(work, { recursive: true });
}
