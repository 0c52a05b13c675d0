import { readdirSync } from "node:fs";
import { expect, test } from "@jest/globals";
import { settings, testIn } from "../../support/examples.js";
import { CANARY, cleaning, STUDY } from "../../support/study.js";
import { startBot } from "./support.js";

const operator = (more = {}) => ({ examples: settings({ enabled: undefined, ...more }) });

async function botOn(head, options?) {
  return Object.assign(await startBot({ ...STUDY, ".codegloss.yml": "results: false\n" }, head, options), {
    model: null,
  });
}

testIn("R")("/gloss results overrules the config, and replies with the headline and the table", async () => {
  const bot = await botOn(cleaning(21));
  const reply = await bot.say("/gloss results", operator());
  expect(reply.split("\n")[0]).toMatch(/`sleep`.*no longer significant/);
  expect(reply).toMatch(/\| Result \| Before \| After \| Because of \|.*\| 120 \| 80.*`drop_minors\(\)`/s);
  expect(reply).not.toMatch(new RegExp(Object.values(CANARY).join("|")));
});

test("it never overrules the operator", async () => {
  const bot = await botOn(cleaning(21), { fork: true });
  expect(await bot.say("/gloss results")).toContain("Only its operator");
  expect(await bot.say("/gloss results", operator({ results: { enabled: false } }))).toContain("Only its operator");
  expect(await bot.say("/gloss results", operator())).toContain("`run-forks`");
  const { report } = await bot.review(operator({ results: { enabled: true } }));
  expect([report.results, report.warnings]).toEqual([null, [expect.stringContaining("run-forks")]]);
  expect(bot.github.inline).toHaveLength(1);
});

test("it says when there is nothing to run, and takes no name", async () => {
  const bot = await botOn({ "README.md": "Words\n" });
  expect(await bot.say("/gloss results", operator())).toContain("none was run");
  expect(await bot.say("/gloss results fit", operator())).toContain("- `/gloss results`: runs the analysis");
});

testIn("R")("a fork's run, where the operator allows it, writes nothing to the cache", async () => {
  const bot = await botOn(cleaning(21), { fork: true });
  const { report } = await bot.review(operator({ runForks: true, results: { enabled: true } }));
  expect([report.results.verdict, readdirSync(bot.jobOf().cacheRoot)]).toEqual(["changed", []]);
});
