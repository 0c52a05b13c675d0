// Measures the search on the commits in search.json, with their tests hidden, and on the written pairs in pairs/.
// node bench/examples/search.mjs --repos DIR --out FILE [--only PATTERN]
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { flagsWith, commits as listed, reviewed, rowsOf, withCheckout, withTestsHidden } from "./commits.mjs";

const flags = flagsWith({ out: { type: "string" }, only: { type: "string" } });
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

/** `=== label: title` starts a pair, and `«old¦new»` marks each edit. */
function pairsIn(file) {
  const [language, part = "development"] = file.replace(".txt", "").split(".");
  return [...read(`pairs/${file}`).matchAll(/^=== (\w+): (.*)\n((?:(?!===).*\n)*)/gm)].map(
    ([, label, title, text]) => ({ kind: "pair", language, part, label, title, text }),
  );
}

function committed(git, { language, text }, side, parents) {
  const blob = git(["hash-object", "-w", "--stdin"], text.replace(/«(.*?)¦(.*?)»/gs, side)).trim();
  const tree = git(["mktree"], `100644 blob ${blob}\tlab.${language === "r" ? "R" : "py"}\n`).trim();
  return git(["commit-tree", tree, ...parents, "-m", "Pair"]).trim();
}

/** A sandbox is killed, and its time is then added to no parent's. So each process is read from /proc while it lives. */
function processorClock() {
  const start = process.cpuUsage();
  const ticks = new Map();
  const visit = (pid) => {
    try {
      const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
      if (pid !== process.pid) ticks.set(pid, Number(fields[11]) + Number(fields[12]));
      for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []) visit(child);
    } catch {
      // It has just ended.
    }
  };
  const timer = setInterval(visit, 25, process.pid);
  return () => {
    clearInterval(timer);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6 + [...ticks.values()].reduce((sum, own) => sum + own, 0) / 100;
  };
}

async function measured(entry, { dir, git, ...checkout }) {
  const base = checkout.base ?? committed(git, entry, "$1", []);
  const head = entry.commit ? withTestsHidden(git, base, entry.commit) : committed(git, entry, "$2", ["-p", base]);
  const stop = processorClock();
  const { changes, warnings } = await reviewed({ dir, base }, head, flags, {});
  const units = changes.flatMap(({ name, examples, trial }) => (trial ? [{ name, examples, trial }] : []));
  return {
    shows: units.some(({ examples }) => examples.some(({ verdict }) => /^(fails|differs|works)$/.test(verdict))),
    calls: units.reduce((sum, { trial }) => sum + trial.tried, 0),
    seconds: stop(),
    units,
    warnings,
  };
}

// The test part of commits.json is only ever scored, by replay.mjs.
const earlier = listed.filter(({ part }) => part !== "test").map((entry) => ({ ...entry, part: "earlier" }));
const commits = [...JSON.parse(read("search.json")).commits, ...earlier].map((entry) => ({
  ...entry,
  kind: "commit",
  title: `${entry.repository} ${entry.commit.slice(0, 8)}`,
}));
const groupOf = ({ part, kind, label }) => `${part} ${kind} ${label}`;
const rows = () => (existsSync(flags.out) ? rowsOf(flags.out) : []);
const done = rows().map(({ id }) => id);
for (const entry of [...readdirSync(new URL("pairs", import.meta.url)).flatMap(pairsIn), ...commits]) {
  const id = `${groupOf(entry)} ${entry.language} ${entry.title}`;
  if (done.includes(id) || !new RegExp(flags.only ?? "").test(id)) continue;
  await withCheckout(entry, flags, async (checkout) => {
    const row = { id, group: groupOf(entry), ...(await measured(entry, checkout)) };
    appendFileSync(flags.out, `${JSON.stringify(row)}\n`);
    console.error(row.shows ? "shown" : "  -  ", id, `${row.calls} calls, ${row.seconds.toFixed(1)} s`);
  });
}
for (const group of new Set(rows().map((row) => row.group))) {
  const own = rows().filter((row) => row.group === group);
  const total = (key) => Math.round(own.reduce((sum, row) => sum + row[key], 0));
  console.log(`${group}: ${total("shows")} of ${own.length} shown, ${total("calls")} calls, ${total("seconds")} s`);
}
