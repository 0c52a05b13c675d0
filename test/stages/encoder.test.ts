import { execFileSync } from "node:child_process";
import { cpSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { openEncoder, SHIPPED_ENCODER } from "../../src/stages/encoder.js";
import { segment } from "../../src/stages/segmenter.js";
import { STAGES } from "../../src/stages/stage.js";
import { wordsOfPieces } from "../../src/stages/words.js";
import { settingsFor } from "../models/support.js";
import { codeglossJson } from "../support/cli.js";
import { testIf } from "../support/needs.js";
import { temporaryFolder } from "../support/repository.js";
import { outline, sample, spelt } from "./support.js";

// .ci/run sets this to a Python with training/requirements.txt.
const python = process.env.CODEGLOSS_TEST_PYTHON;
const withPython = testIf(python, "CODEGLOSS_TEST_PYTHON");

let encoder;
beforeAll(async () => {
  encoder = await openEncoder(SHIPPED_ENCODER, await settingsFor());
});
afterAll(() => encoder.close());

const segmentsOf = async (path, text) => (await segment(await outline(path, text), encoder)).segments;

test.each([
  [
    "growth.R",
    [
      "1-3 comment",
      "5-8 library",
      "10-12 load",
      "14-21 wrangling",
      "23-30 analysis",
      "32-33 comment",
      "35-40 visualization",
      "42-45 saving",
    ],
  ],
  ["churn.py", ["1-5 library", "7-9 load", "12-21 wrangling", "23-30 analysis", "32-35 visualization", "37-38 saving"]],
])("the shipped encoder finds the stages of %s, whatever its line ends", async (name, expected) => {
  expect(spelt(await segmentsOf(name, sample(name)))).toEqual(expected);
  expect(spelt(await segmentsOf(name, sample(name).replaceAll("\n", "\r\n")))).toEqual(expected);
});

test.each([
  ["a huge line", `x <- c(${"1, ".repeat(100_000)}1)`],
  ["a huge comment", `# ${"#".repeat(300_000)}x`],
  ["letters that it has no token for", "变量 <- 函数(数据)"],
  ["only marks", "}}}"],
])("%s gets one segment", async (_, text) => {
  expect(await segmentsOf("a.R", text)).toEqual([{ startLine: 1, endLine: 1, stage: expect.any(String) }]);
});

test("the shipped files fit in 25 MB", () => {
  const sizes = readdirSync(SHIPPED_ENCODER).map((name) => statSync(join(SHIPPED_ENCODER, name)).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(25e6);
});

test("a folder of another version is refused with the remedy", async () => {
  const folder = join(temporaryFolder(), "mine");
  cpSync(SHIPPED_ENCODER, folder, { recursive: true });
  writeFileSync(join(folder, "segmenter.json"), '{"version": 2}');
  await expect(openEncoder(folder, await settingsFor())).rejects.toThrow(
    'The segmenter "mine" does not load (segmenter.json is not of version 1). Give a folder that training/train.py wrote.',
  );
});

test("a damaged network is refused with the remedy when it is first needed", async () => {
  const folder = join(temporaryFolder(), "mine");
  cpSync(SHIPPED_ENCODER, folder, { recursive: true });
  writeFileSync(join(folder, "model.onnx"), "torn");
  const damaged = await openEncoder(folder, await settingsFor());
  await expect(damaged.label(await outline("a.R", "x"))).rejects.toThrow(/^The segmenter "mine" does not load/);
  await damaged.close();
});

withPython("the training code gives each piece the same stage", async () => {
  for (const name of ["growth.R", "churn.py"]) {
    const words = wordsOfPieces(await outline(name, sample(name).repeat(12)));
    const ours = (await encoder.score(words)).map((scores) => STAGES[scores.indexOf(Math.max(...scores))]);
    const theirs = execFileSync(python, [packagePath("training", "predict.py"), SHIPPED_ENCODER], {
      input: JSON.stringify(words),
    });
    expect(JSON.parse(theirs.toString())).toEqual(ours);
  }
});

withPython(
  "one command trains on corrected output of segment, and the config can name the result",
  async () => {
    const dir = temporaryFolder();
    writeFileSync(join(dir, "growth.R"), sample("growth.R"));
    const labels = await codeglossJson(["segment", "growth.R"], dir);
    labels.files[0].segments = [{ startLine: 1, endLine: 45, stage: "saving" }];
    writeFileSync(join(dir, "labels.json"), JSON.stringify(labels));
    const options = ["labels.json", "--out", "mine", "--layers", "1"];
    execFileSync(python, [packagePath("training", "train.py"), ...options], { cwd: dir, stdio: "pipe" });
    writeFileSync(join(dir, ".codegloss.yml"), "stages: { encoder: mine }");
    expect(spelt((await codeglossJson(["segment", "growth.R"], dir)).files[0].segments)).toEqual(["1-45 saving"]);
  },
  300_000,
);

withPython(
  "training goes on from a trained folder, which keeps what it knew if nothing is learnt",
  async () => {
    const dir = temporaryFolder();
    writeFileSync(join(dir, "growth.R"), sample("growth.R"));
    const labels = await codeglossJson(["segment", "growth.R"], dir);
    labels.files[0].segments = [{ startLine: 1, endLine: 45, stage: "saving" }];
    writeFileSync(join(dir, "labels.json"), JSON.stringify(labels));
    const trained = async (out, options, name) => {
      const command = [packagePath("training", "train.py"), "labels.json", "--out", out, ...options];
      execFileSync(python, command, { cwd: dir, stdio: "pipe" });
      const mine = await openEncoder(join(dir, out), await settingsFor());
      const { segments } = await segment(await outline(name, sample(name)), mine);
      await mine.close();
      return segments;
    };
    expect(await trained("same", ["--from", SHIPPED_ENCODER, "--epochs", "0"], "churn.py")).toEqual(
      await segmentsOf("churn.py", sample("churn.py")),
    );
    const changed = await trained("changed", ["--from", "same", "--cells", "1", "--epochs", "20"], "growth.R");
    expect(spelt(changed)).toEqual(["1-45 saving"]);
  },
  600_000,
);

withPython(
  "with --distil unlabelled lines keep their stages, and averaged folders load as one",
  async () => {
    const dir = temporaryFolder();
    writeFileSync(join(dir, "growth.R"), sample("growth.R"));
    const before = await segmentsOf("growth.R", sample("growth.R"));
    const files = [{ path: "growth.R", segments: [{ startLine: 1, endLine: 8, stage: "saving" }] }];
    writeFileSync(join(dir, "labels.json"), JSON.stringify({ version: 1, files }));
    const run = (script, ...options) =>
      execFileSync(python, [packagePath("training", script), ...options], { cwd: dir, stdio: "pipe" });
    run("train.py", "labels.json", "--from", SHIPPED_ENCODER, "--distil", "--epochs", "20", "--out", "held");
    run("average.py", "held", "held", "--out", "both");
    const both = await openEncoder(join(dir, "both"), await settingsFor());
    const { segments } = await segment(await outline("growth.R", sample("growth.R")), both);
    await both.close();
    expect(segments[0].stage).toBe("saving");
    expect(segments.slice(-3)).toEqual(before.slice(-3));
  },
  600_000,
);
