// Times 50 examples on both sides of a commit, beside one bare start of the interpreter with the package loaded.
// node bench/examples/speed.mjs --repos DIR [--python PATH] [--rscript PATH]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { shortlistOf } from "../../dist/src/examples/choose.js";
import { confirm } from "../../dist/src/examples/confirm.js";
import { withRunners } from "../../dist/src/examples/runner.js";
import { launcherFor } from "../../dist/src/sandbox/index.js";
import { interpreterFor } from "../../dist/src/sandbox/interpreter.js";
import { copyTree } from "../../dist/src/sandbox/tree.js";
import { commits, flagsWith, installed, reviewed, settingsOf, withCheckout } from "./commits.mjs";

const CHOSEN = ["05f519b5", "bd24dfb0", "823ad609", "d64a7d69", "4f288d16"];
const [EXAMPLES, REPEATS] = [50, 5];
const flags = flagsWith({});
const settings = settingsOf(flags);

async function median(work) {
  const times = [];
  for (let turn = 0; turn < REPEATS; turn++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[REPEATS >> 1];
}

/** All that a review does to run these calls, from nothing. */
async function runAll({ subject, runs, batch: given }, confirming) {
  const folder = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
  const copied = async (side) => ({
    ...given[side],
    tree: await copyTree(given[side].snapshot, join(folder, side), [given.language], []),
  });
  const batch = {
    ...given,
    launcher: await launcherFor(settings),
    interpreter: await interpreterFor(given.language, settings, []),
    before: await copied("before"),
    after: await copied("after"),
  };
  await withRunners(batch, "marks", async ({ before, after }) => {
    for (const { candidate } of runs)
      await Promise.all([before.run(subject, candidate), after.run(subject, candidate)]);
  });
  if (confirming) await confirm(new Map([[subject, shortlistOf(runs, subject, batch)]]), batch);
  rmSync(folder, { recursive: true });
}

console.log("| Package | Bare start | 50 on both sides | Ratio | With the repeat in fresh interpreters | Ratio |");
console.log("|---|---|---|---|---|---|");
for (const entry of commits.filter(({ commit }) => CHOSEN.includes(commit.slice(0, 8)))) {
  await withCheckout(entry, flags, async (checkout) => {
    let found;
    await reviewed(checkout, entry.commit, flags, {
      observe(subject, all, batch) {
        const runs = all.filter(({ verdict }) => verdict).slice(0, EXAMPLES);
        if (runs.length === EXAMPLES) found ??= { subject, runs, batch };
      },
    });
    const { program } = found.batch.interpreter;
    const env = installed(checkout, entry, program);
    const name = found.subject.unit.file.path.replace(/^src\//, "").split("/")[0];
    const args = entry.language === "r" ? ["-e", "pkgload::load_all(quiet = TRUE)"] : ["-B", "-c", `import ${name}`];
    const bare = await median(() => execFileSync(program, args, { cwd: checkout.dir, env, stdio: "pipe" }));
    const ours = [await median(() => runAll(found, false)), await median(() => runAll(found, true))];
    const cells = ours.flatMap((time) => [`${time.toFixed(0)} ms`, (time / bare).toFixed(1)]);
    console.log(`| ${[entry.repository, `${bare.toFixed(0)} ms`, ...cells].join(" | ")} |`);
  });
}
