// Puts the last commits of real repositories through the facts and the mends that need no model, and writes what a
// reader must judge: OUT/edits.diff with every edit, OUT/questions.txt, and OUT/masks.txt with every masked fact.
// Usage: node bench/real/replay-safety.mjs --out DIR [--commits 200] [--skip 0] REPOSITORY...
import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { defaultConfig } from "../../dist/src/config/schema.js";
import { MASK } from "../../dist/src/credentials/names.js";
import { introducedBy } from "../../dist/src/docstrings/introduced.js";
import { compare } from "../../dist/src/review/comparison.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    out: { type: "string" },
    commits: { type: "string", default: "200" },
    skip: { type: "string", default: "0" },
  },
});
mkdirSync(flags.out, { recursive: true });
const [edits, questions, masks] = ["edits.diff", "questions.txt", "masks.txt"].map((name) => {
  writeFileSync(join(flags.out, name), "");
  return (text) => appendFileSync(join(flags.out, name), `${text}\n`);
});

const cache = { get: async () => undefined, set: async () => {} };

/** Those that modify R or Python, without merges. */
function commitsOf(repo) {
  const code = ["*.R", "*.r", "*.py", "*.Rmd", "*.qmd", "*.ipynb"];
  const range = [
    `--max-count=${Number(flags.commits) + Number(flags.skip)}`,
    "--no-merges",
    "--full-history",
    "--diff-filter=M",
  ];
  const log = execFileSync("git", ["-C", repo, "log", "--format=%H", "--no-patch", ...range, "HEAD", "--", ...code]);
  return String(log).split("\n").filter(Boolean).slice(Number(flags.skip));
}

console.log(
  "| Repository | Commits | Facts | Masked | Edits | Left to a person | Questions |\n|---|---|---|---|---|---|---|",
);
for (const repo of positionals.map((path) => resolve(path))) {
  const name = repo
    .replace(/\/repo$/, "")
    .split("/")
    .at(-1);
  const counts = { commits: 0, facts: 0, masked: 0, edits: 0, left: 0, questions: 0 };
  for (const head of commitsOf(repo)) {
    const place = `${name} ${head.slice(0, 8)}`;
    const comparison = await compare({ repo, base: `${head}^`, head, config: defaultConfig });
    const facts = comparison.changes.flatMap(({ facts, unit }) =>
      facts.map(({ text }) => `${unit.file.path}: ${text}`),
    );
    const masked = [...facts, ...comparison.warnings].filter(
      (text) => text.includes(MASK) || /(a credential|credentials) ?[(,.]/.test(text),
    );
    for (const text of masked) masks(`${place} ${text}`);

    const sides = { ...comparison, changes: comparison.changes.filter(({ isTest }) => !isTest) };
    const { findings, files } = await introducedBy(sides, defaultConfig, { openModel: null, cache });
    for (const { path, patch } of files) {
      const reasons = findings.filter((finding) => finding.mended && finding.path === path);
      edits(`# ${place}\n${reasons.map(({ name, text }) => `# ${name}: ${text}\n`).join("")}${patch}`);
    }
    const asked = findings.filter(({ kind }) => kind === "question");
    for (const { path, line, text } of asked) questions(`${place} ${path}:${line} ${text}`);
    const mended = findings.filter((finding) => finding.mended).length;
    const own = {
      commits: 1,
      facts: facts.length,
      masked: masked.length,
      edits: mended,
      left: findings.length - mended - asked.length,
      questions: asked.length,
    };
    for (const key of Object.keys(counts)) counts[key] += own[key];
  }
  console.log(`| ${[name, ...Object.values(counts)].join(" | ")} |`);
}
