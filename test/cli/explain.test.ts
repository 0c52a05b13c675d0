import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { placeOf } from "../../src/api/place.js";
import { openCache } from "../../src/cache/store.js";
import { defaultConfig } from "../../src/config/schema.js";
import { INTENTS } from "../../src/explain/question.js";
import { explainStanding } from "../../src/review/standing.js";
import { scriptedModel } from "../support/changes.js";
import { ANSWER, startOllama } from "../support/counting-ollama.js";
import { codegloss, codeglossJson } from "../support/in-process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const TEXT =
  'import os\n\ndef make(p):\n    """Makes a new folder."""\n    os.mkdir(p)\n\nclass A:\n    def run(self):\n        """Lists the files here."""\n        return os.listdir()\n';

function project() {
  const repository = temporaryRepository();
  repository.commit({ "lib/a.py": TEXT, "lib/bad.R": "x <- (", ".gitignore": "ignored.py" });
  return repository;
}

/** What the command does, in this process and without stages. */
async function explained(operand, cwd, options = {}) {
  const cache = openCache({ root: temporaryFolder(), repository: cwd });
  const settings = { config: defaultConfig, intent: INTENTS[0], openModel: null, cache, ...options };
  return explainStanding({ ...(await placeOf([operand], cwd)), ...settings });
}

const names = (report) => report.units.map((unit) => unit.name);

test("takes a folder, a file or one name, and never shows a unit itself", async () => {
  const { dir } = project();
  const all = await explained("lib", dir);
  expect([names(all), all.skipped.map((file) => file.path)]).toEqual([["import", "make", "A", "A.run"], ["lib/bad.R"]]);
  expect(await codeglossJson(["explain", "a.py:A.run"], join(dir, "lib"))).toMatchObject({
    version: 1,
    units: [
      { id: "lib/a.py::A.run", kind: "function", startLine: 8, endLine: 10, shots: [{ name: "make", shared: ["os"] }] },
    ],
  });
});

test("reads a file that git ignores, and one outside any repository", async () => {
  const { dir, write } = project();
  write({ "ignored.py": TEXT });
  const folder = temporaryFolder();
  writeFileSync(join(folder, "loose.py"), TEXT);
  expect(names(await explained("ignored.py:make", dir))).toEqual(["make"]);
  expect(names(await explained(".:make", folder))).toEqual(["make"]);
  expect(names(await explained(`${join(folder, "loose.py")}:make`, dir))).toEqual(["make"]);
});

test("fails, with the reason, when nothing could be read", async () => {
  expect(await codegloss(["explain", "lib/bad.R"], project().dir)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("syntax error"),
  });
});

test("asks another question for each intent, and the flag picks it", async () => {
  const { dir } = project();
  const model = scriptedModel([ANSWER]);
  for (const intent of INTENTS) await explained("lib/a.py:make", dir, { intent, openModel: async () => model });
  const questions = model.prompts
    .map((messages) => messages.at(-1).content)
    .filter((text) => text.includes("def make"));
  expect(new Set(questions).size).toBe(5);

  const ollama = await startOllama();
  const args = ["explain", "lib/a.py:make", "--prose", "free", "--intent", INTENTS.at(-1), "--model", "ollama:test"];
  expect((await codegloss(args, dir, { OLLAMA_HOST: ollama.host })).stdout).toContain(ANSWER);
  expect(JSON.parse(ollama.chats[0]).messages.at(-1).content.split("\n").at(-1)).toBe(
    questions.at(-1).split("\n").at(-1),
  );
});

test("a file that is named is explained even if its header says not to edit it", async () => {
  const { dir, write } = project();
  write({ "made/b.R": "# Do not edit\nb <- 1" });
  expect([names(await explained("made/b.R", dir)), names(await explained("made", dir))]).toEqual([["b"], []]);
});

test("with no model it describes the code by rule", async () => {
  const { units } = await codeglossJson(["explain", "lib/a.py:make", "--model", "none"], project().dir);
  expect(units).toMatchObject([
    { sentence: "Documented as “Makes a new folder”. Calls `os.mkdir(p)`.", explanation: null },
  ]);
});
