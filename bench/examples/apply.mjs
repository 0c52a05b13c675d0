// Applies the tests that a replay was offered, and runs them under pytest or testthat with no codegloss involved.
// node bench/examples/apply.mjs --repos DIR --in FILE [--python PATH] [--rscript PATH]
import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { languages } from "../../dist/src/languages/index.js";
import { interpreterFor } from "../../dist/src/sandbox/interpreter.js";
import { flagsWith, installed, rowsOf, settingsOf, withCheckout } from "./commits.mjs";

const flags = flagsWith({ in: { type: "string" } });
const TESTTHAT = `
ran <- as.data.frame(testthat::test_local(filter = commandArgs(TRUE)[1], reporter = "silent", stop_on_failure = FALSE))
writeLines(paste("PASSED", ran$test[ran$nb > 0 & ran$passed == ran$nb & !ran$error]))`;

function argumentsFor({ path, framework, names }) {
  if (framework === "testthat") return ["-e", TESTTHAT, `^${basename(path).replace(/^test[-_]|\.r$/gi, "")}$`];
  return ["-m", "pytest", "-o", "addopts=", "-q", "-rp", path, "-k", names.join(" or ")];
}

const totals = { r: { offered: 0, passed: 0 }, python: { offered: 0, passed: 0 } };
for (const entry of rowsOf(flags.in).filter(({ tests }) => tests.length > 0)) {
  const language = languages.find(({ name }) => name === entry.language);
  const { program } = await interpreterFor(language, settingsOf(flags), []);
  await withCheckout(entry, flags, (checkout) => {
    const env = installed(checkout, entry, program);
    for (const offer of entry.tests) {
      checkout.git(["apply"], offer.patch);
      const { stdout } = spawnSync(program, argumentsFor(offer), { cwd: checkout.dir, env, encoding: "utf8" });
      const passed = [...stdout.matchAll(/^PASSED (?:.*::)?(.*)/gm)].map(([, name]) => name);
      for (const name of offer.names) {
        totals[entry.language].offered++;
        if (passed.includes(name)) totals[entry.language].passed++;
        else console.log(`Failed: ${entry.repository} ${entry.commit} ${name}`);
      }
    }
  });
}
console.table(totals);
