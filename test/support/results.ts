import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { renderMarkdown } from "../../src/render/markdown.js";
import { renderTerminal } from "../../src/render/terminal.js";
import { reviewOf } from "./changes.js";
import { PYTHON, settings, testIn, versions } from "./examples.js";

const has = (program, ...args) => spawnSync(program, args, { cwd: tmpdir() }).status === 0;

export const testWithR = (...packages) =>
  testIn(
    "R",
    has(
      "Rscript",
      "--default-packages=NULL",
      "-e",
      `for (p in c(${packages.map((name) => `"${name}"`)})) find.package(p)`,
    ),
    `R with ${packages.join(", ") || "its base"}`,
  );

export const testWithPython = (...modules) =>
  testIn(
    "Python",
    has(PYTHON, "-c", `import importlib.util as u; assert all(map(u.find_spec, ${JSON.stringify(modules)}))`),
    `Python with ${modules.join(", ")}`,
  );

export const CANARY = { name: "Canaryson", income: "987654.32" };

/** A survey in which sleep matters only under 21. One person is a canary, and is alone at their site. */
export function survey(rows = 200) {
  let state = 7;
  const next = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const lines = Array.from({ length: rows }, (_, row) => {
    const age = row % 4 === 0 ? 18 + (row % 3) : 21 + Math.floor(next() * 50);
    const sleep = 5 + next() * 4;
    const mood = 5 + (age < 21 ? 1.5 * (sleep - 7) : 0) + (next() - 0.5) * 4;
    const [name, site, income] =
      row === 1
        ? [CANARY.name, "Canarytown", CANARY.income]
        : [`p${row}x`, row % 2 ? "north" : "south", (20000 + next() * 50000).toFixed(2)];
    return [
      name,
      site,
      row === 1 ? 44 : age,
      sleep.toFixed(2),
      mood.toFixed(2),
      income,
      Number(mood > 5),
      row % 10,
    ].join();
  });
  return `name,site,age,sleep,mood,income,happy,ward\n${lines.join("\n")}\n`;
}

/** A report with what tests ask of its results. */
export function withResults(report) {
  const items = report.results?.items ?? [];
  const item = (name, kind?) => items.find((one) => one.name === name && (!kind || one.kind === kind));
  return {
    ...report,
    items,
    item,
    value(name, wanted) {
      const { before, after } = item(name).values.find((value) => value.name === wanted);
      return [before, after];
    },
    changed: items.filter(({ status }) => status !== "same").map(({ name, status }) => `${name}: ${status}`),
    causesOf: (name) => item(name).causes.map((cause) => report.changes.find(({ id }) => id === cause)?.name ?? cause),
    markdown: renderMarkdown(report),
    /** All that could be posted or logged. */
    everything: [
      JSON.stringify(report),
      renderMarkdown(report),
      renderTerminal(report, { colour: false, width: 1000 }),
    ].join("\n"),
  };
}

/** Reviews files in which `«old¦new»` marks each edit, and runs their analysis. */
export async function ranOn(files, { run = undefined, results = {}, config = {}, ...options }: any = {}) {
  const examples = settings({ enabled: false, results: { enabled: true, run, ...results } });
  return withResults(await reviewOf(...versions(files), { examples, config: { results: config }, ...options }));
}

export async function committedIn(before, after, results = {}) {
  return withResults(await reviewOf(before, after, { config: { results } }));
}
