// Runs codegloss and PR-Agent on the same ten commits, through one Ollama. A run that is stopped goes on from --out.
// Usage: npm run bench -- --repos CLONES --model OLLAMA_MODEL [--pr-agent PROGRAM] --out RUN.jsonl
import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { groupBy } from "../../dist/src/sets.js";
import { startMeter } from "./meter.mjs";
import { chosenChanges, openRequest } from "./requests.mjs";
import { stepsFor } from "./tools.mjs";

const names = ["repos", "model", "pr-agent", "out"];
const { values: flags } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
const missing = names.filter((name) => name !== "pr-agent" && !flags[name]);
if (missing.length > 0) throw new Error(`Give --${missing.join(", --")}.`);

const meter = await startMeter(modelSettingsFrom(process.env, "").ollamaUrl);
const steps = Object.entries(stepsFor({ model: flags.model, url: meter.url, program: flags["pr-agent"] }));
const rows = readFileSync(flags.out, { encoding: "utf8", flag: "a+" }).split("\n").filter(Boolean).map(JSON.parse);

for (const change of chosenChanges(flags.repos)) {
  for (const [tool, own] of groupBy(steps, ([name]) => name.split(" ")[0])) {
    if (rows.some((row) => row.key === change.key && row.step.startsWith(tool))) continue;
    const home = mkdtempSync(join(tmpdir(), "codegloss-bench-"));
    const repo = join(home, "repo");
    const push = openRequest(change, repo);
    const made = [];
    for (const event of ["first review", "push"]) {
      if (event === "push") await push();
      for (const [step, run] of own) {
        made.push({ key: change.key, event, step, ...(await run(repo, home)), ...meter.take() });
      }
    }
    // A tool that never asked the model has failed to start, and its time would mean nothing.
    if (made.every(({ calls }) => calls === 0)) throw new Error(`${tool} asked nothing. ${made[0].log ?? ""}`);
    appendFileSync(flags.out, made.map((row) => `${JSON.stringify(row)}\n`).join(""));
    rows.push(...made);
    rmSync(home, { recursive: true });
  }
}
meter.close();

const table = [...groupBy(rows, ({ event, step }) => `${event}, ${step}`)].map(([name, own]) => {
  const total = (field) => own.reduce((sum, row) => sum + row[field], 0);
  const mean = (field) => Number((total(field) / own.length).toFixed(1));
  const means = ["seconds", "serverSeconds", "calls", "promptTokens", "answerTokens"].map((key) => [key, mean(key)]);
  const megabytes = Math.round(Math.max(...own.map((row) => row.megabytes)));
  const answers = `${own.flatMap((row) => row.answers).length} of ${total("wanted")}`;
  return [name, { n: own.length, ...Object.fromEntries(means), megabytes, answers }];
});
console.table(Object.fromEntries(table));
